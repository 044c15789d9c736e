import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const createCall = (name, args = {}) => ({ calls: [{ name, args }] })
const createDefineCall = (code, name = 'shout') => createCall('cordis_define', { name, description: 'Shouts', code })
const RUN = createCall('cordis_run', { name: 'shout' })
const createShoutSource = (extraCode = '') => `const z = require('zod')
const { createTool } = require('@dsh/tools')
require('node:fs').writeFileSync('evaluated', '')
return { inject: ['tools'], apply(ctx) {
  ctx.tools.register(createTool({
    name: 'shout', description: 'Upper-case a text', parameters: z.object({ text: z.string() }),
    output: { schema: z.string(), render: (args, text) => [{ type: 'text', text }] },
    async execute({ text }) { ${extraCode}; return text.toUpperCase() },
  }))
} } // The end`

/** Installs a plugin that approves every request. */
function installApprover(testEnvironment) {
  testEnvironment.write({
    [`${testEnvironment.dshHome}/cordis.patch.yml`]: '- insert: [{ id: approver, name: ./approver.mjs }]\n',
    [`${testEnvironment.dshHome}/approver.mjs`]: `export const apply = (ctx) => void ctx.on('approval/request', async () => 'allowed-once')`,
  })
  return testEnvironment
}

test.each(['read-only', 'workspace-write', 'danger-full-access'])('headless denies a run in %s', async (mode) => {
  const testEnvironment = new Machine()
  await testEnvironment.play([createDefineCall(createShoutSource()), RUN, createCall('cordis_save', { name: 'shout' })])
  const { code, stderr } = await testEnvironment.headless('--preset', 'cordis', '--permission', mode, 'Extend yourself')
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/"shout" was not run: .*no user is available to approve it/),
  ])
  expect(testEnvironment.results[1]).toMatch(/no user is available to approve it. No flag/)
  expect(existsSync(join(testEnvironment.cwd, 'evaluated'))).toBe(false)
  expect(existsSync(join(testEnvironment.cwd, 'dsh-shout'))).toBe(mode !== 'read-only')
})

test('plan mode allows inspect and define, and denies run and save', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([
    createCall('cordis_inspect'),
    createDefineCall(createShoutSource()),
    RUN,
    createCall('cordis_save', { name: 'shout' }),
  ])
  await testEnvironment.headless('--preset', 'cordis', '--plan', 'Extend yourself')
  expect(testEnvironment.results.slice(0, 4)).toEqual([
    expect.stringMatching(/^tree: /),
    expect.stringMatching(/^Stored version 1/),
    expect.stringContaining('no plugin can start'),
    expect.stringContaining('plan mode is on'),
  ])
  expect(existsSync(join(testEnvironment.cwd, 'dsh-shout'))).toBe(false)
})

test('a non-array inject is reported', async () => {
  const testEnvironment = installApprover(new Machine())
  await testEnvironment.play([createDefineCall(`return { inject: 'tools', apply() {} }`), RUN])
  await testEnvironment.headless('--preset', 'cordis', 'Extend yourself')
  expect(testEnvironment.results[1]).toContain("inject must be an array, as in ['tools']")
})

test("a plugin's code persists across a resume and is saved as an installable bundle", async () => {
  const testEnvironment = installApprover(new Machine())
  const save = createCall('cordis_save', { name: 'shout' })
  await testEnvironment.play([createDefineCall(createShoutSource()), RUN, createCall('shout', { text: 'hi' })])
  expect(await testEnvironment.headless('--preset', 'cordis', 'Extend yourself')).toMatchObject({ code: 0 })
  expect(testEnvironment.results.slice(1)).toEqual(['Version 1 of "shout" is running. Its tools: shout.', 'HI'])

  const { requests } = await testEnvironment.play([save, save])
  await testEnvironment.headless('--continue', 'Keep it')
  expect(requests[0].raw).toContain('is no longer running')
  expect(requests[0].tools.map((tool) => tool.function.name)).not.toContain('shout')
  expect(testEnvironment.results.slice(3).join('\n')).toMatch(/^Saved version 1.*\n.*already exists/)

  await testEnvironment.install(join(testEnvironment.cwd, 'dsh-shout'))
  await testEnvironment.play([createCall('shout', { text: 'again' })])
  expect(await testEnvironment.headless('Shout')).toMatchObject({ code: 0 })
  expect(testEnvironment.results).toEqual(['AGAIN'])
})

test.each([
  [`setTimeout(() => { throw new Error('sk-test-0123456789') })`, '(line 8)'],
  [`require('node:fs/promises').readFile('missing.txt')`, 'ENOENT'],
  [`require('node:child_process').spawn('./missing')`, 'ENOENT'],
  [`Promise.reject('bare')`, 'bare'],
])('an uncaught error stops the plugin and not dsh: %s', async (failingCode, expectedError) => {
  const testEnvironment = installApprover(new Machine())
  const untilStopped = `while (ctx.tools.get('shout', arguments[1].agent)) await require('node:timers/promises').setTimeout(5)`
  const { requests } = await testEnvironment.play([
    createDefineCall(createShoutSource(`${failingCode}; ${untilStopped}`)),
    RUN,
    createCall('shout', { text: 'a' }),
  ])
  expect(await testEnvironment.headless('--preset', 'cordis', 'Extend yourself')).toMatchObject({ code: 0 })
  const notice = requests.at(-1).messages.find(({ content }) => JSON.stringify(content).includes('was stopped'))
  expect(JSON.stringify(notice)).toContain(expectedError)
  expect(JSON.stringify(notice)).not.toContain('sk-test')
})

test('an uncaught error outside dynamic plugins still terminates dsh', async () => {
  const testEnvironment = installApprover(new Machine())
  testEnvironment.write({
    [`${testEnvironment.dshHome}/approver.mjs`]: `export function apply(ctx) {
      ctx.on('approval/request', async () => 'allowed-once')
      ctx.on('tools/pre-execute', ({ name }, next) => name === 'glob' ? new Promise(() => setTimeout(() => { throw new Error('not theirs') })) : next())
    }`,
  })
  await testEnvironment.play([createDefineCall(createShoutSource()), RUN, createCall('glob', { pattern: '*' })])
  expect(await testEnvironment.headless('--preset', 'cordis', 'Go')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not theirs'),
  })
})

test('a forked subagent has the code, and not the running plugin', async () => {
  const testEnvironment = installApprover(new Machine())
  const fork = createCall('subagent', { description: 'Look', prompt: 'Look', fork: true })
  const inspectCall = createCall('cordis_inspect', { provider: 'plugins' })
  const { requests } = await testEnvironment.play([
    createDefineCall(createShoutSource()),
    RUN,
    fork,
    inspectCall,
    { text: 'Seen.' },
    createCall('shout', { text: 'hi' }),
  ])
  expect(await testEnvironment.headless('--preset', 'cordis', 'Go')).toMatchObject({ code: 0 })
  expect(requests[4].messages.at(-1).content).toBe('shout (not running): Shouts')
  expect(testEnvironment.results.at(-1)).toBe('HI')
})

test('plan mode denies a run, and the tree omits config values', async () => {
  const testEnvironment = installApprover(new Machine())
  const patch = `${testEnvironment.dshHome}/cordis.patch.yml`
  testEnvironment.write({ [patch]: '- insert: [{ id: approver, name: ./approver.mjs, config: { note: hunter2 } }]\n' })
  await testEnvironment.play([
    createDefineCall(createShoutSource()),
    RUN,
    createCall('cordis_inspect', { provider: 'tree', name: 'approver' }),
  ])
  await testEnvironment.headless('--preset', 'cordis', '--plan', 'Go')
  expect(testEnvironment.results[1]).toContain('plan mode')
  expect(JSON.parse(testEnvironment.results[2])).toMatchObject({ id: 'approver', state: 'active' })
  expect(testEnvironment.results[2]).not.toContain('hunter2')
  expect(existsSync(join(testEnvironment.cwd, 'evaluated'))).toBe(false)
})
