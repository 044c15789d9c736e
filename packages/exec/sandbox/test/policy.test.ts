import { constants, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openDirectory, openRealPath } from '../../fs/src/directory-handle.ts'
import { createSeatbeltArgv } from '../src/seatbelt.ts'
import { BACKENDS, startSandboxFixture } from './fixture.ts'

describe.skipIf(!BACKENDS.length)('permission escalation', () => {
  const [backend] = BACKENDS
  const outside = { writable_dir: '~', justification: 'to install it' }

  test('requesting existing permissions needs no approval', async () => {
    const { runBash, approvalReasons } = await startSandboxFixture({ backend })
    for (const sandbox_permissions of ['workspace-write', 'read-only']) {
      expect(await runBash('touch new', { sandbox_permissions, writable_dir: '.', justification: '' })).toBe(
        '(no output)',
      )
    }
    expect(approvalReasons).toEqual([])
  })

  test('a one-time grant and its processes end with the call', async () => {
    const { root, runBash, approvalOutcomes, approvalReasons, hasFile } = await startSandboxFixture({ backend })
    approvalOutcomes.push('allowed-once')
    await runBash('touch ~/first; (sleep 0.2; touch ~/late) &', outside)
    await runBash('sleep 0.4; touch ~/second')
    expect(['home/first', 'home/late', 'home/second'].map(hasFile)).toEqual([true, false, false])
    expect(approvalReasons).toEqual([`Write access requested for ${root}/home. Justification: to install it`])
  })

  test('a session grant applies to later commands and file tools, but not to key stores', async () => {
    const { runBash, writeFile, approvalOutcomes, approvalReasons, hasFile } = await startSandboxFixture({
      backend,
      files: { 'home/.ssh/config': '' },
    })
    approvalOutcomes.push('allowed-session')
    await runBash('true', outside)
    await runBash('touch ~/by-shell ~/.ssh/key', outside)
    await writeFile('~/by-tool')
    expect([approvalReasons.length, ...['home/by-shell', 'home/by-tool', 'home/.ssh/key'].map(hasFile)]).toEqual([
      1,
      true,
      true,
      false,
    ])
  })

  test.each([
    ['rejected', 'the user rejected the network'],
    [undefined, '--allow-network'],
  ])('when the answer is %s, the command does not run', async (outcome, expectedMessage) => {
    const { runBash, approvalOutcomes, hasFile } = await startSandboxFixture({ backend })
    approvalOutcomes.push(outcome)
    expect(await runBash('touch ran', { sandbox_permissions: 'network' })).toContain(expectedMessage)
    expect(hasFile('work/ran')).toBe(false)
  })
})

describe('with no sandbox', () => {
  test('every command needs its own approval', async () => {
    const { runBash, approvalOutcomes, approvalReasons, hasFile } = await startSandboxFixture()
    approvalOutcomes.push('allowed-session')
    expect(await runBash('echo ran')).toBe('ran')
    expect(await runBash('touch unasked')).toContain('--permission danger-full-access')
    expect([approvalReasons.length, hasFile('work/unasked')]).toEqual([2, false])
  })

  test('file tools and searches still enforce the policy', async () => {
    const { root, callTool, writeFile } = await startSandboxFixture({
      files: { 'home/.ssh/key': 'needle', 'home/notes': 'needle' },
    })
    expect(await callTool('grep', { pattern: 'needle', path: root })).toBe(`${root}/home/notes:1:needle`)
    expect(await callTool('glob', { pattern: 'key', path: root })).toBe('No files match.')
    expect(await writeFile('../outside')).toContain('no user is available to approve it')
  })

  test('danger-full-access requests no approval', async () => {
    const { runBash, writeFile, approvalReasons, hasFile } = await startSandboxFixture({
      config: { mode: 'danger-full-access' },
    })
    await runBash('touch ../by-shell', { sandbox_permissions: 'network' })
    await writeFile('../by-tool')
    expect([approvalReasons, hasFile('by-shell'), hasFile('by-tool')]).toEqual([[], true, true])
  })
})

test('a narrowed subagent gains no permissions when its parent is narrowed', async () => {
  const { ctx, root, agent } = await startSandboxFixture({ config: { network: true } })
  const meta = { cwd: join(root, 'work'), origin: 'subagent', parentSession: agent.id }
  const { session } = (await ctx.agents.create({ meta })).agent
  ctx.sandboxPolicy.set(session, { mode: 'read-only' })
  ctx.sandboxPolicy.set(agent.session, { network: false })
  expect(ctx.sandboxPolicy.of(session)).toMatchObject({ mode: 'read-only', network: false })
})

test('a subagent inherits from a reloaded parent', async () => {
  const { ctx, root, agent, dispose } = await startSandboxFixture()
  const meta = { cwd: join(root, 'work'), origin: 'subagent', parentSession: agent.id }
  const { session } = (await ctx.agents.create({ meta })).agent
  expect(ctx.sandboxPolicy.of(session).mode).toBe('workspace-write')
  await dispose()
  const reloaded = await ctx.agents.create({ sessionId: agent.id, meta: { cwd: meta.cwd } })
  ctx.sandboxPolicy.set(reloaded.agent.session, { mode: 'read-only' })
  expect(ctx.sandboxPolicy.of(session).mode).toBe('read-only')
})

test('hidden and visible override the default key stores', async () => {
  const files = { 'home/.npmrc': 'registry', 'home/diary': 'dear' }
  const { callTool } = await startSandboxFixture({ files, config: { hidden: ['~/diary'], visible: ['~/.npmrc'] } })
  expect(await callTool('read', { file_path: '~/.npmrc' })).toBe('1\tregistry')
  expect(await callTool('read', { file_path: '~/diary' })).toContain('hidden')
})

test.skipIf(process.platform !== 'linux')(
  'a symlink that is inserted into a checked path is not followed',
  async () => {
    const { root, hasFile } = await startSandboxFixture({ files: { 'work/dir/key': '', 'home/key': '' } })
    renameSync(join(root, 'work/dir'), join(root, 'work/old'))
    symlinkSync(join(root, 'home'), join(root, 'work/dir'))
    expect(() => openRealPath(join(root, 'work/dir/key'), constants.O_RDONLY)).toThrow('was moved')
    expect(() => openDirectory(join(root, 'work/dir/new'))).toThrow('was moved')
    expect(hasFile('home/new')).toBe(false)
  },
)

test("Seatbelt's profile takes paths as parameters, and lists deny rules last", async () => {
  const { ctx, root, agent } = await startSandboxFixture({
    cwd: 'a") (allow default',
    files: { 'a") (allow default/b': '' },
  })
  const [, , profile, ...parameters] = createSeatbeltArgv(ctx.sandboxPolicy.of(agent.session), '/tmp/scratch')
  const findRuleIndex = (path) =>
    profile.split('\n').findIndex((line) => line.includes(`"P${parameters.findIndex((p) => p.endsWith(`=${path}`))}"`))
  expect(profile).not.toMatch(/allow default|remote ip\)/)
  expect(findRuleIndex(join(root, 'a") (allow default'))).toBeGreaterThan(0)
  expect(findRuleIndex(join(root, 'home/.ssh'))).toBeGreaterThan(findRuleIndex(join(root, 'a") (allow default')))
})

test.each([
  ['work', ['work', 'scratch']],
  ['home', ['scratch']],
])('with the workspace %s, Seatbelt allows Unix sockets only in %j', async (cwd, expected) => {
  const { ctx, root, agent } = await startSandboxFixture({ cwd })
  const [, , profile, ...parameters] = createSeatbeltArgv(ctx.sandboxPolicy.of(agent.session), join(root, 'scratch'))
  const rules = profile.matchAll(/allow network-outbound \(remote unix-socket \(subpath \(param "P(\d+)"/g)
  const directories = [...rules].map(([, index]) => parameters[Number(index)].split('=')[1])
  expect(directories).toEqual(expected.map((name) => join(root, name)))
})
