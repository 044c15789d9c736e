import { rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as userQuestions from '@dsh/interaction/questions'
import { describe, expect, test } from 'vitest'
import { BACKENDS, runGit, startSandboxFixture } from './fixture.ts'

const SETTINGS = 'work/.claude/settings.json'
const FULL_ACCESS = { mode: 'danger-full-access' }
const TOUCH = { kind: 'command', command: 'touch b' }

const formatSettings = (permissions) => JSON.stringify({ permissions })
const startWithRules = (permissions, { files, ...options } = {}) =>
  startSandboxFixture({ config: FULL_ACCESS, ...options, files: { [SETTINGS]: formatSettings(permissions), ...files } })

describe('settings files', () => {
  test.each([
    ['home/.dsh/settings.yaml', 'permissions:\n  deny:\n    - Bash(touch:*)\n'],
    ['home/.claude/settings.json', formatSettings({ deny: ['Bash(touch:*)'] })],
    ['work/.dsh/settings.local.json', '\uFEFF{\r\n// comment\r\n"permissions": {"deny": ["Bash(touch *)",],},\r\n}'],
  ])('a deny rule in %s applies with full access', async (path, text) => {
    const { runBash, hasFile } = await startWithRules({}, { files: { [path]: text } })
    expect(await runBash('true && touch b')).toContain('the deny rule Bash(touch')
    expect(hasFile('work/b')).toBe(false)
  })

  test("the repository root's rules apply in a subdirectory", async () => {
    const files = { 'work/.git/HEAD': '', 'work/app/b': '' }
    const { callTool } = await startWithRules({ deny: ['Read(./a.txt)'] }, { files, cwd: 'work/app' })
    expect(await callTool('read', { file_path: '../a.txt' })).toContain('the deny rule')
  })

  test.each([
    ['{"permissions": {"deny": ["Bash(rm)"', 'invalid JSON'],
    [formatSettings({ deny: 'Bash(rm)' }), 'expected a list'],
    [formatSettings({ deny: ['Bash(rm'] }), 'expected Tool or Tool(pattern)'],
    [formatSettings({ deny: ['Bsh(rm)'] }), 'does not exist'],
    [formatSettings({ Deny: ['Bash(rm)'] }), 'unknown key'],
    ['{"permissions": {"deny": ["Bash(rm)"], "deny": []}}', 'duplicate key'],
  ])('%s stops every tool', async (text, expected) => {
    const { runBash, hasFile } = await startWithRules({}, { files: { [SETTINGS]: text } })
    expect(await runBash('touch b')).toContain(expected)
    expect(hasFile('work/b')).toBe(false)
  })

  test('a removed restriction applies until the user confirms its removal', async () => {
    const { ctx, root, runBash } = await startWithRules({ deny: ['Bash(touch:*)'] })
    await runBash('rm -r .claude')
    expect(await runBash('touch b')).toContain('the deny rule')
    const cwd = join(root, 'work')
    await ctx.workspaceTrust.grant(cwd, (await ctx.workspaceTrust.inspect(cwd)).untrusted)
    expect(await runBash('touch b')).not.toContain('the deny rule')
  })
})

describe('enforcement', () => {
  const files = { 'work/notes/private.key': 'private-marker', 'work/notes/public.txt': 'public-marker' }

  test('an ask rule requests approval for each call', async () => {
    const { runBash, approvalOutcomes, hasFile } = await startWithRules({ ask: ['Bash(touch:*)'] })
    approvalOutcomes.push('allowed-once', 'rejected')
    await runBash('touch b')
    await runBash('touch c')
    expect([hasFile('work/b'), hasFile('work/c')]).toEqual([true, false])
  })

  test('a deny rule without a pattern hides the tool from the model', async () => {
    const { ctx, agent } = await startWithRules({ deny: ['Edit'] })
    const names = (await ctx.systemPrompt.assemble({ agent })).tools.map(({ name }) => name)
    expect(names).toEqual(['bash', 'glob', 'grep', 'read'])
  })

  test('a glob that expands to a denied file is denied with full access', async () => {
    const { runBash } = await startWithRules({ deny: ['Read(*.key)'] }, { files })
    expect(await runBash('cat notes/*')).toContain('the deny rule')
  })

  test('file tools cannot read, write, list or search a denied file', async () => {
    const { root, callTool, writeFile } = await startWithRules({ deny: ['Read(*.key)'] }, { files })
    symlinkSync('notes/private.key', join(root, 'work/link'))
    expect(await callTool('read', { file_path: 'link' })).toContain('the deny rule')
    expect(await writeFile('new.key')).toContain('the deny rule')
    for (const [name, pattern] of Object.entries({ grep: 'marker', glob: 'notes/*' })) {
      const output = await callTool(name, { pattern })
      expect([output.includes('public'), output.includes('private')]).toEqual([true, false])
    }
  })

  test.each(BACKENDS)('with %s, git does not stage a denied directory as deleted', async (backend) => {
    const { root, runBash } = await startWithRules({ deny: ['Read(./notes/**)'] }, { files, backend, config: {} })
    const cwd = join(root, 'work')
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Initial']]) runGit(cwd, ...args)
    await runBash('echo b > a.txt; git add -A')
    expect(runGit(cwd, 'diff', '--cached', '--name-status')).toBe('M\ta.txt\n')
  })

  test.each(BACKENDS)('%s hides denied files, including new ones, and locks denied directories', async (backend) => {
    const permissions = { deny: ['Read(*.key)', 'Edit(./notes/**)'] }
    const { root, runBash, readFile } = await startWithRules(permissions, { files, backend, config: {} })
    await runBash('true')
    writeFileSync(join(root, 'work/new.key'), 'private-marker')
    const output = await runBash('grep -r marker .; f=notes/public.txt; echo x > $f')
    expect([output.includes('public-marker'), output.includes('private-marker')]).toEqual([true, false])
    expect(readFile('work/notes/public.txt')).toBe('public-marker')
  })
})

describe('grants', () => {
  test.each(['session', 'always'])('a grant for %s applies until it is revoked', async (duration) => {
    const { ctx, agent } = await startWithRules({})
    await ctx.permissionRules.allow(agent.session, await ctx.permissionRules.suggest(TOUCH), duration)
    const rule = await ctx.permissionRules.match(agent.session, TOUCH)
    expect(rule.effect).toBe('allow')
    await ctx.permissionRules.revoke(agent.session, rule)
    expect(await ctx.permissionRules.list(agent.session)).toEqual([])
  })

  test('a grant with invalid syntax is rejected', async () => {
    const { ctx, agent } = await startWithRules({})
    await expect(ctx.permissionRules.allow(agent.session, ['Bash(a'], 'session')).rejects.toThrow('is invalid')
  })
})

describe('workspace trust', () => {
  async function startWithAnswer(label) {
    const fixture = await startWithRules({ allow: ['Bash(touch:*)'] })
    const { ctx, agent } = fixture
    await ctx.plugin(userQuestions)
    const questionTexts = []
    ctx.on('question/request', async ({ questions: [{ id, question }] }) => {
      questionTexts.push(question)
      return { answers: [{ id, selected: [label] }] }
    })
    await ctx.workspaceTrust.confirm(agent)
    await ctx.workspaceTrust.confirm(agent)
    const getEffect = async () => (await ctx.permissionRules.match(agent.session, TOUCH))?.effect
    return { ...fixture, questionTexts, getEffect }
  }

  test.each([
    ['Trust', 'allow'],
    ['Skip', undefined],
  ])('the user is asked once, and after %s the effect is %s', async (label, expected) => {
    const { questionTexts, getEffect } = await startWithAnswer(label)
    expect(questionTexts).toEqual([expect.stringContaining('Bash(touch:*)')])
    expect(await getEffect()).toBe(expected)
  })

  test('changed allow rules need a new confirmation', async () => {
    const { ctx, agent, root, questionTexts, getEffect } = await startWithAnswer('Trust')
    writeFileSync(join(root, SETTINGS), formatSettings({ allow: ['Bash'] }))
    expect(await getEffect()).toBeUndefined()
    await ctx.workspaceTrust.confirm(agent)
    expect(questionTexts).toHaveLength(2)
  })

  test('revoking trust disables the allow rules', async () => {
    const { ctx, root, getEffect } = await startWithAnswer('Trust')
    await ctx.workspaceTrust.revoke(join(root, 'work'))
    expect([await getEffect(), ctx.workspaceTrust.list()]).toEqual([undefined, []])
  })

  test("another plugin's item is included in the question", async () => {
    const { ctx, agent, root, questionTexts } = await startWithAnswer('Trust')
    rmSync(join(root, SETTINGS))
    const item = { title: 'Hooks', entries: ['npm run lint'] }
    ctx.workspaceTrust.register(() => [item])
    await ctx.workspaceTrust.confirm(agent)
    expect(questionTexts[1]).toContain('npm run lint')
    expect(await ctx.workspaceTrust.isTrusted(join(root, 'work'), item)).toBe(true)
  })
})
