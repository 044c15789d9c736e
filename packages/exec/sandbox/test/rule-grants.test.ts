import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { BACKENDS, startSandboxFixture } from './fixture.ts'

const UNCONFINED = { sandbox_permissions: 'danger-full-access' }
const formatUserRules = (...allow) => ({ 'home/.dsh/settings.yaml': JSON.stringify({ permissions: { allow } }) })

describe.each(BACKENDS.slice(0, 1))('lasting grants with %s', (backend) => {
  test('a session grant of full access covers one command pattern, not the session', async () => {
    const { ctx, agent, runBash, approvalOutcomes, approvalReasons, hasFile } = await startSandboxFixture({ backend })
    approvalOutcomes.push('allowed-session')
    await runBash('git init ../home/first', UNCONFINED)
    await runBash('git init ../home/second', UNCONFINED)
    expect([approvalReasons.length, hasFile('home/first'), hasFile('home/second')]).toEqual([1, true, true])
    await runBash('git init ../home/unrequested')
    await runBash('git init ../home/compound && touch ../home/other', UNCONFINED)
    expect(['home/unrequested', 'home/compound', 'home/other'].map(hasFile)).toEqual([false, false, false])
    expect(ctx.sandboxPolicy.of(agent.session).mode).toBe('workspace-write')
    expect(await ctx.permissionRules.list(agent.session)).toMatchObject([
      { rule: 'Bash(git init:*)', scope: 'session' },
    ])
  })

  test('"always" stores the edited rule, and an invalid rule repeats the request', async () => {
    const { ctx, root, runBash, approvalOutcomes, approvalReasons } = await startSandboxFixture({ backend })
    approvalOutcomes.push({ alwaysAllow: ['Bash(git'] }, { alwaysAllow: ['Bash(git status)'] })
    await runBash('git status', UNCONFINED)
    expect(approvalReasons).toHaveLength(2)
    expect(ctx.permissionRules.listStoredGrants()).toEqual([{ project: join(root, 'work'), rule: 'Bash(git status)' }])
  })

  test('revoking a rule makes its directory read-only again', async () => {
    const { ctx, agent, runBash, writeFile, approvalOutcomes, hasFile } = await startSandboxFixture({ backend })
    approvalOutcomes.push('allowed-session')
    await writeFile('~/first')
    await runBash('touch ~/second')
    await ctx.permissionRules.revoke(agent.session, (await ctx.permissionRules.list(agent.session))[0])
    await runBash('touch ~/third')
    expect(['home/first', 'home/second', 'home/third'].map(hasFile)).toEqual([true, true, false])
  })

  test('a rule for one file does not grant its directory', async () => {
    const files = formatUserRules('Edit(~/notes.md)')
    const { runBash, writeFile, approvalReasons, hasFile } = await startSandboxFixture({ backend, files })
    await writeFile('~/notes.md')
    await runBash('touch ~/other')
    expect([approvalReasons, hasFile('home/notes.md'), hasFile('home/other')]).toEqual([[], true, false])
  })

  test("a rule in Claude Code's settings does not lift the sandbox, but applies where there is none", async () => {
    const files = { 'home/.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(touch:*)'] } }) }
    const confined = await startSandboxFixture({ backend, files })
    expect(await confined.runBash('touch new', UNCONFINED)).toContain('no user is available')
    const unconfined = await startSandboxFixture({ files })
    expect(await unconfined.runBash('touch new')).toBe('(no output)')
    expect(await unconfined.runBash('rm new')).toContain('no user is available')
  })

  test.each([
    ['in read-only mode', { mode: 'read-only' }, {}],
    ['outside the workspace', {}, { workdir: '../home' }],
  ])('an allow rule answers no request %s', async (_, config, args) => {
    const files = formatUserRules('Bash(touch:*)')
    const { runBash } = await startSandboxFixture({ backend, files, config })
    expect(await runBash('touch new', { ...UNCONFINED, ...args })).toContain('no user is available')
  })
})
