import { Loader } from '@dsh/boot'
import { ask, eventsOf, startHarness, createTempDirectory, waitUntil } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as approval from '../../interaction/src/approval.ts'
import * as inspect from '../src/inspect.ts'
import * as runnerPlugin from '../src/runner.ts'

const createToolSource = (name, extraCode = '') => `return { inject: ['tools'], async apply(ctx) {
  ctx.tools.register({ name: '${name}', description: '', parameters: {}, execute() {}, output: { schema: {}, render: () => [] } })
  ${extraCode}
} }`

async function createFixture() {
  const { ctx, model } = await startHarness()
  const home = createTempDirectory()
  ctx.provide('loader', new Loader(ctx, { modules: {}, home, profileDir: home }))
  await ctx.plugin(approval, { policy: 'ask' })
  const approver = { requests: [], getOutcome: async () => 'allowed-once' }
  ctx.on('approval/request', (request) => (approver.requests.push(request), approver.getOutcome()))

  async function createSession() {
    let isolatedCtx
    const setUpAgent = async (agentCtx) => {
      isolatedCtx = agentCtx.isolate('dynamicCordisRunner').isolate('cordisInspect')
      await isolatedCtx.plugin(inspect)
      await isolatedCtx.plugin(runnerPlugin)
    }
    const { agent, dispose } = await ctx.agents.create({ setup: setUpAgent })
    const runner = isolatedCtx.get('dynamicCordisRunner')
    const definePlugin = (code, name = 'p') => runner.define({ name, description: 'A plugin', code })
    const runPlugin = (version?) =>
      runner.run('p', version, { name: 'cordis_run', signal: new AbortController().signal })
    const listTools = () => [...ctx.tools.getVisibleTools(agent).keys()]
    return { agent, dispose, runner, definePlugin, runPlugin, listTools, inspector: isolatedCtx.get('cordisInspect') }
  }
  return { ctx, model, approver, createSession, ...(await createSession()) }
}

test('each run requires approval of the full code before evaluation', async () => {
  const { definePlugin, runPlugin, approver } = await createFixture()
  const mark = vi.fn()
  vi.stubGlobal('mark', mark)
  onTestFinished(() => void vi.unstubAllGlobals())
  expect(() => definePlugin('}); mark(); (function () {')).toThrow('does not parse')
  const { code } = definePlugin('\uFEFFmark()\r\nreturn { apply() {} }')
  expect(code).toBe('mark()\nreturn { apply() {} }')
  for (const outcome of ['rejected', 'cancelled', 'unavailable']) {
    approver.getOutcome = async () => outcome
    await expect(runPlugin()).rejects.toMatchObject({ code: 'PLUGIN_DENIED' })
  }
  expect(mark).not.toHaveBeenCalled()

  approver.getOutcome = async () => 'allowed-session'
  await runPlugin()
  await runPlugin()
  expect([mark.mock.calls.length, approver.requests.length]).toEqual([2, 5])
  for (const { program, reason, offerSession } of approver.requests) {
    expect([program, reason.endsWith(code), offerSession]).toEqual([code, true, undefined])
  }
})

test('the approved version runs, regardless of concurrent definitions', async () => {
  const { definePlugin, runPlugin, runner, approver, listTools } = await createFixture()
  definePlugin(createToolSource('shown'))
  approver.getOutcome = async () => (definePlugin(createToolSource('later')), 'allowed-once')
  await runPlugin()
  expect(listTools()).toEqual(['shown'])
  approver.getOutcome = async () => (
    await runner.undefine('p'),
    definePlugin(createToolSource('swapped')),
    'allowed-once'
  )
  await expect(runPlugin(1)).rejects.toThrow('was removed')
  expect(listTools()).toEqual([])
})

test.each([
  ['Bad Name', 'return 1', 'lower-case'],
  ['p', ' \n', 'empty'],
  ['p', '\nconst a: number = 1', /does not parse.*line 2/],
  ['p', 'export function apply() {}', 'use require'],
  ['p', '\n// harmless\u2028mark()', /line 2 .*\\u\{2028\}/],
  ['p', '// a\rb()', 'invisible character'],
  ['p', '"\u202e"', 'invisible character'],
  ['p', ';'.repeat(50_001), 'over 50000'],
])('invalid source is rejected: %#', async (name, code, message) => {
  const { definePlugin, runner } = await createFixture()
  expect(() => definePlugin(code, name)).toThrow(message)
  expect(runner.list()).toEqual([])
})

test.each([
  [createToolSource('b', `throw new Error('no luck')`), 'no luck (line 3)'],
  [createToolSource('b', `ctx.plugin(() => { throw new Error('child') })`), 'child (line 3)'],
  [createToolSource('b', `ctx.plugin(() => { throw new Error('child') }); await new Promise(() => {})`), 'child'],
  [createToolSource('b', 'ctx.llm'), 'without inject'],
  [createToolSource('b', 'for (;;);'), 'timed out'],
  [`return { inject: ['nothing'], apply() {} }`, 'injects nothing'],
  ['return 1', 'must end with'],
  ['throw null', 'null'],
])('an update that fails is rolled back: %#', async (code, expectedError) => {
  const { definePlugin, runPlugin, runner, listTools } = await createFixture()
  definePlugin(createToolSource('a'))
  expect(await runPlugin()).toEqual({ version: 1, tools: ['a'] })
  definePlugin(code)
  const { message } = await runPlugin().catch((error) => error)
  expect(message).toContain(expectedError)
  expect(message).toContain('Version 1 is running again.')
  expect([listTools(), runner.list()[0].running]).toEqual([['a'], 1])
})

test('a plugin is scoped to its session and disposed with it', async () => {
  const { ctx, createSession } = await createFixture()
  const size = ctx.registry.size
  const [owner, other] = [await createSession(), await createSession()]
  owner.definePlugin(createToolSource('a', `ctx.provide('timer', setInterval(() => {}, 1000))`))
  await owner.runPlugin()
  expect([owner.listTools(), other.listTools(), other.runner.list()]).toEqual([['a'], [], []])
  expect([owner, other].map(({ agent }) => ctx.bail('extension/in-use', agent.id))).toEqual([true, undefined])
  const timer = ctx.get('timer')
  await Promise.all([owner.dispose(), other.dispose()])
  expect([ctx.registry.size, ctx.get('timer'), timer['_destroyed']]).toEqual([size, undefined, true])
})

test.each([
  `ctx.on('agent/pre-step', async () => { throw new Error('no luck') })`,
  `ctx.systemPrompt.variable('x', () => { throw new Error('no luck') }); ctx.systemPrompt.context({ name: 'x', order: 1, text: '{{x}}' })`,
])('a plugin that fails every turn is stopped, and the agent is notified: %#', async (body) => {
  const { agent, definePlugin, runPlugin, runner, model } = await createFixture()
  definePlugin(`return { inject: ['systemPrompt'], apply(ctx) { ${body} } }`)
  await runPlugin()
  await ask(agent)
  await waitUntil(() => expect(JSON.stringify(model.requests)).toMatch(/failed and was stopped.*no luck \(line 1\)/))
  expect(runner.list()[0].running).toBeUndefined()
  expect(await ask(agent)).toEqual({ kind: 'completed' })
})

test("another listener's failure is not attributed to the plugin", async () => {
  const { ctx, agent, definePlugin, runPlugin, runner } = await createFixture()
  definePlugin(
    `return { apply(ctx) { ctx.on('agent/pre-step', async (_, next) => { console.log('step', 1); return next() }) } }`,
  )
  await runPlugin()
  ctx.on('agent/pre-step', () => Promise.reject(new Error('elsewhere')))
  expect(await ask(agent)).toMatchObject({ kind: 'error' })
  expect(runner.list()[0]).toMatchObject({ running: 1, output: ['v1: step 1'] })
})

test('the tools and the log match the running version after any concurrent changes', async () => {
  const { createSession } = await createFixture()
  const changes = fc.array(fc.constantFrom('good', 'bad', 'run', 'stop', 'undefine', 'wait'), { maxLength: 20 })
  const property = fc.property(changes, async (steps) => {
    const { agent, definePlugin, runPlugin, runner, listTools, dispose } = await createSession()
    const getNextVersion = () => (runner.list()[0]?.versions.length ?? 0) + 1
    const pending = []
    for (const step of steps) {
      if (step === 'good' || step === 'bad')
        definePlugin(createToolSource(`v${getNextVersion()}`, step === 'bad' ? 'throw 1' : ''))
      else if (step === 'wait') await Promise.all(pending)
      else pending.push((step === 'run' ? runPlugin() : runner[step]('p')).catch(() => {}))
    }
    await Promise.all(pending)
    const running = runner.list()[0]?.running
    expect(listTools()).toEqual(running ? [`v${running}`] : [])
    const countEvents = (type) => eventsOf(agent.session, type).length
    expect(countEvents('extension/started') - countEvents('extension/stopped')).toBe(running ? 1 : 0)
    await dispose()
  })
  await fc.assert(property, { seed: 7, numRuns: 60 })
})

test('inspection returns signatures and comments, but no values', async () => {
  const { ctx, inspector } = await createFixture()
  ctx.provide('vault', { key: 'hunter2', open() {} })
  expect(await inspector.query('services')).toMatch(
    /^tools The tool registry: resolves the tools visible to each agent/m,
  )
  const tools = await inspector.query('services', 'tools')
  expect(tools).toMatch(/shadows a global one.*\n +register\(definition: ToolDefinition\): Disposer/)
  expect(tools).not.toContain('private')
  expect(await inspector.query('services', 'vault')).toBe('vault has no built-in declaration. Its methods: open')
  expect(await inspector.query('events', 'tools/pre-execute')).toMatch(/Waterfall.*interface ToolExecution/s)
  expect(await inspector.query('types', 'createTool')).toMatch(/^\/\/ @dsh\/tools\n.*function createTool/s)
  expect(await inspector.query('slots', 'tool.call.toolview')).toMatch(/Keyed by tool name.*toolName: string/s)
  await expect(inspector.query('event')).rejects.toThrow('Did you mean "events"?')
})
