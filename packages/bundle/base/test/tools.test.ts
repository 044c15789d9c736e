import { ask, resultsOf } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createRawTool, recordEvents, createUserMessage, startHost, createTextContent } from './host.ts'

const callTool = (ctx, name, overrides) =>
  ctx.tools.execute({ callId: 'c1', name, arguments: {}, signal: new AbortController().signal, ...overrides })

test('a raw schema is sent to the model unchanged, and its arguments are not validated', async () => {
  const { mountPlugin, createAgent, model, cwd } = await startHost({
    script: [{ calls: [{ name: 'raw', args: { n: 'x' } }] }],
  })
  const parameters = { type: 'object', properties: { n: { anyOf: [{ type: 'number', minimum: 1 }] } } }
  const execute = async ({ n }, exec) => `${n} in ${exec.agent.session.header.cwd}`
  await mountPlugin(['tools'], (ctx) =>
    ctx.tools.register(createRawTool('raw', { parameters, execute, timeoutMs: 2 ** 40 })),
  )
  const agent = await createAgent()
  await ask(agent)
  expect(model.requests[0].tools).toContainEqual({ name: 'raw', description: 'The tool raw.', parameters })
  expect(resultsOf(agent.session)).toEqual([`x in ${cwd}`])
})

test.each([
  [createRawTool('read'), 'already registered'],
  [createRawTool('run_code'), 'reserved'],
  [createRawTool('a', { output: { schema: {} } }), 'output.render'],
  [createRawTool('a', { output: { schema: { pattern: 'a' }, render: createTextContent } }), 'pattern'],
  [createRawTool('a', { parameters: { type: String } }), 'JSON Schema'],
  [createRawTool('a', { timeoutMs: 0 }), 'timeoutMs'],
])('an invalid definition is rejected (%#)', async (definition, expectedMessage) => {
  const { ctx } = await (await startHost()).mountPlugin(['tools'])
  expect(() => ctx.tools.register(definition)).toThrow(expectedMessage)
})

test('a tool and a guard are unregistered with their plugin, even through a wrapped register', async () => {
  const { root, mountPlugin } = await startHost()
  const wrapped = []
  await mountPlugin(['tools'], (ctx) => {
    const original = ctx.tools.register
    ctx.tools.register = function (definition) {
      wrapped.push(definition.name)
      return original.call(this, definition)
    }
  })
  const { unloadPlugin } = await mountPlugin(['tools'], (ctx) => {
    ctx.tools.register(createRawTool('mine'))
    ctx.tools.guard(() => 'no')
  })
  expect((await callTool(root, 'mine')).content).toEqual(createTextContent('Error: no'))
  await unloadPlugin()
  root.tools.register(createRawTool('mine'))
  expect([wrapped, (await callTool(root, 'mine')).value]).toEqual([['mine', 'mine'], 'mine'])
})

test("an agent's context shadows and restricts tools only for that agent", async () => {
  const { root, createAgent } = await startHost()
  const [agent, other] = [await createAgent(), await createAgent()]
  const scopedTool = createRawTool('read')
  agent.ctx.tools.register(scopedTool)
  agent.ctx.tools.restrict({ allow: ['write', 'edit'] })
  agent.ctx.tools.restrict({ deny: ['edit'] })
  expect(
    root.tools
      .schemas(agent)
      .reverse()
      .map(({ name }) => name),
  ).toEqual(['write', 'read'])
  expect([root.tools.get('read', agent) === scopedTool, root.tools.get('read', other) === scopedTool]).toEqual([
    true,
    false,
  ])
  expect(() => agent.ctx.tools.restrict({ deny: ['absent'] })).toThrow('absent')
  expect(() => root.tools.restrict({ deny: ['read'] })).toThrow("agent's context")
})

test('one exec object passes through the stages in order, and is frozen in the last stage', async () => {
  const { ctx } = await (await startHost()).mountPlugin(['tools'])
  const stages = new Map()
  const recordStage = (exec, stage) => void stages.set(exec, [...(stages.get(exec) ?? []), stage])
  for (const stage of ['pre-execute', 'execute', 'post-execute'])
    ctx.on(`tools/${stage}`, (exec, ...rest) => recordStage(exec, stage) ?? rest.at(-1)())
  ctx.on('tools/result', () => JSON.parse('a fault'))
  ctx.on('tools/result', (exec) => recordStage(exec, 'result'))
  ctx.tools.guard((exec) => recordStage(exec, 'guard'))
  const context = createUserMessage('later')
  const execute = async (_args, exec) => {
    exec.deferContext(context)
    exec.concludeTurn()
    return 'value'
  }
  ctx.tools.register(
    createRawTool('a', {
      parameters: { type: 'object', properties: { deep: {} } },
      execute,
      finalizeContent: (exec) => recordStage(exec, 'final') ?? createTextContent('last word'),
    }),
  )
  const result = await callTool(ctx, 'a', { arguments: { deep: {} } })
  const [[exec, order], ...others] = stages
  expect([order, others]).toEqual([['pre-execute', 'guard', 'execute', 'post-execute', 'final', 'result'], []])
  expect(exec).toMatchObject({ name: 'a', callId: 'c1', rootCallId: 'c1', token: expect.any(Symbol) })
  expect([exec, exec.arguments.deep, result].map(Object.isFrozen)).toEqual([true, true, true])
  expect(result).toEqual({
    isError: false,
    value: 'value',
    content: createTextContent('last word'),
    additionalContexts: [context],
    concludesTurn: true,
  })
})

test.each([
  [
    'tools/pre-execute',
    { kind: 'deny', reason: 'not now' },
    { isError: true, content: createTextContent('Error: not now') },
  ],
  ['tools/pre-execute', { kind: 'ask' }, { isError: true }],
  [
    'tools/post-execute',
    { kind: 'accept', content: createTextContent('new') },
    { value: 'a', content: createTextContent('new') },
  ],
  ['tools/post-execute', { kind: 'accept', value: 'new' }, { value: 'new', content: createTextContent('new') }],
  ['tools/post-execute', { kind: 'accept', value: 1 }, { error: { info: { code: 'INVALID_TOOL_OUTPUT' } } }],
  [
    'tools/post-execute',
    { kind: 'block', feedback: createTextContent('why') },
    { isError: true, content: createTextContent('why') },
  ],
])('%s may return %j', async (event, decision, result) => {
  const { ctx } = await (await startHost()).mountPlugin(['tools'])
  ctx.tools.register(createRawTool('a'))
  ctx.on(event, () => decision)
  expect(await callTool(ctx, 'a')).toMatchObject(result)
})

test('failures resolve with their codes', async () => {
  const { ctx } = await (await startHost()).mountPlugin(['tools'])
  const receivedEvents = recordEvents(ctx, 'tools/change')
  const controller = new AbortController()
  const execute = async (_args, { signal }) => controller.abort() ?? signal.throwIfAborted()
  ctx.tools.register(createRawTool('slow', { execute }))
  const results = [
    await callTool(ctx, 'absent'),
    await callTool(ctx, 'read'),
    await callTool(ctx, 'slow', { signal: controller.signal }),
    await callTool(ctx, 'slow', { signal: controller.signal }),
  ]
  expect(results.map(({ error }) => error.info.code)).toEqual([
    'UNKNOWN_TOOL',
    'INVALID_ARGS',
    'ABORTED',
    'ABORTED_BEFORE_DISPATCH',
  ])
  expect(receivedEvents).toEqual([['tools/change']])
})
