import { once } from 'node:events'
import { createTextBlock, getText } from '@dsh/llm'
import { startHarness } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { createTool } from '../src/index.ts'

const renderText = (_, value) => [createTextBlock(String(value))]
const createRawTool = (name, overrides) => ({
  name,
  description: name,
  parameters: { type: 'object' },
  output: { schema: { type: 'string' }, render: renderText },
  execute: async () => name,
  ...overrides,
})
const repeat = createTool({
  name: 'repeat',
  description: 'Repeat',
  parameters: z.object({ text: z.string(), times: z.int().default(2) }),
  output: { schema: z.string(), render: renderText },
  execute: ({ text, times }) => text.repeat(times),
  presentCall: ({ text }) => ({ card: 'generic', title: text }),
})

async function startToolHarness(...tools) {
  const { ctx, createAgent } = await startHarness()
  for (const tool of tools) ctx.tools.register(tool)
  const agent = await createAgent()
  const callTool = (name, args = {}, signal = new AbortController().signal) =>
    ctx.tools.execute({ callId: 'c', name, arguments: args, signal, agent })
  return { ctx, agent, call: callTool, createAgent }
}
const getToolNames = (ctx, agent) => ctx.tools.schemas(agent).map(({ name }) => name)

describe('the registry', () => {
  test('an agent-scoped tool shadows a global tool for that agent only', async () => {
    const { ctx, agent, call: callTool, createAgent } = await startToolHarness(createRawTool('b'), createRawTool('a'))
    agent.ctx.tools.register(createRawTool('a', { execute: () => 'own' }))
    expect((await callTool('a')).value).toBe('own')
    expect(await ctx.tools.get('a', await createAgent()).execute()).toBe('a')
    expect(getToolNames(ctx, agent)).toEqual(['a', 'b'])
    expect(ctx.tools.schemas(agent)[0]).toBe(ctx.tools.schemas(agent)[0])
  })

  test('a tool is unregistered with its plugin, even if the disposer was discarded', async () => {
    const { ctx } = await startToolHarness()
    const fiber = await ctx.inject(['tools'], (inner) => void inner.tools.register(createRawTool('a')))
    expect(getToolNames(ctx)).toEqual(['a'])
    await fiber.dispose()
    expect(getToolNames(ctx)).toEqual([])
  })

  test('restrictions intersect and exempt agent-scoped tools', async () => {
    const {
      ctx,
      agent,
      call: callTool,
    } = await startToolHarness(createRawTool('a'), createRawTool('b'), createRawTool('c'))
    agent.ctx.tools.register(createRawTool('own'))
    agent.ctx.tools.restrict({ allow: ['a', 'b'] })
    agent.ctx.tools.restrict({ deny: ['b'] })
    expect([getToolNames(ctx, agent), getToolNames(ctx)]).toEqual([
      ['a', 'own'],
      ['a', 'b', 'c'],
    ])
    expect((await callTool('b')).error.info.code).toBe('UNKNOWN_TOOL')
    expect(() => agent.ctx.tools.restrict({ deny: ['d'] })).toThrow('no tool "d"')
    expect(() => ctx.tools.restrict({})).toThrow("agent's context")
  })

  test.each([
    [createRawTool('a'), 'already registered'],
    [createRawTool('has space'), 'needs a name'],
    [createRawTool('run_code'), 'reserved'],
    [createRawTool('b', { output: { schema: {} } }), 'output.render'],
    [createRawTool('b', { timeoutMs: 0 }), 'timeoutMs'],
    [createRawTool('b', { output: { schema: { items: { minLength: 1 } }, render: renderText } }), 'minLength'],
  ])('an invalid definition is rejected (%#)', async (tool, message) => {
    const { ctx } = await startToolHarness(createRawTool('a'))
    expect(() => ctx.tools.register(tool)).toThrow(message)
  })

  test('a zod tool has a minimal schema and applies defaults to null parameters', async () => {
    const { call: callTool } = await startToolHarness(repeat)
    expect(repeat.parameters).toEqual({
      type: 'object',
      properties: { text: { type: 'string' }, times: { type: 'integer', default: 2 } },
      required: ['text'],
    })
    expect((await callTool('repeat', { text: 'a', times: null, extra: 1 })).value).toBe('aa')
    expect(repeat.presentCall({})).toBeUndefined()
  })
})

describe('the pipeline', () => {
  test('stages run in order, on one execution with frozen arguments', async () => {
    const stages = []
    const execs = new Set()
    const recordStage = (stage, exec) => void (stages.push(stage), execs.add(exec))
    const { ctx, call: callTool } = await startToolHarness(
      createRawTool('a', {
        execute: (_, exec) => (recordStage('body', exec), ''),
        finalizeContent: (exec) => recordStage('finalize', exec),
      }),
    )
    ctx.on('tools/result', (exec) => recordStage('result', exec))
    ctx.on('tools/post-execute', (exec, _, next) => (recordStage('post', exec), next()))
    ctx.on('tools/execute', (exec, next) => (recordStage('around', exec), next()))
    ctx.tools.guard((exec) => recordStage('guard', exec))
    ctx.on('tools/pre-execute', (exec, next) => (recordStage('pre', exec), next()))
    await callTool('a', { deep: {} })
    expect(stages).toEqual(['pre', 'guard', 'around', 'body', 'post', 'finalize', 'result'])
    expect(execs.size).toBe(1)
    const [exec] = execs
    expect(() => (exec.arguments.deep.x = 1)).toThrow(TypeError)
    expect(() => (exec.arguments = {})).toThrow(TypeError)
  })

  test.each([[{ text: 1 }], ['{"text":"cut'], [[]]])(
    'invalid arguments %j fail before tools/pre-execute',
    async (args) => {
      const { ctx, call: callTool } = await startToolHarness(repeat)
      ctx.on('tools/pre-execute', () => expect.unreachable())
      const { error, content } = await callTool('repeat', args)
      expect(error.info.code).toBe('INVALID_ARGS')
      expect(getText(content)).toMatch(/^Error: invalid arguments: /)
    },
  )

  test.each([
    ['allowed-once', false],
    ['rejected', true],
    ['unavailable', true],
    [undefined, true],
  ])('an ask decision with the approval outcome %s', async (outcome, isError) => {
    const { ctx, call: callTool } = await startToolHarness(createRawTool('a'))
    if (outcome) ctx.provide('approval', { request: async () => outcome })
    ctx.on('tools/pre-execute', async () => ({ kind: 'ask' }))
    expect((await callTool('a')).isError).toBe(isError)
  })

  test.each([
    ['synchronous', (ctx) => ctx.tools.guard(async () => 'no')],
    ['next()', (ctx) => ctx.on('tools/pre-execute', () => {})],
    ['createUserMessage', (ctx) => ctx.on('tools/execute', (exec, next) => (exec.deferContext('text'), next()))],
  ])('plugin API misuse fails the call with a message containing %s', async (expectedMessage, installFaultyPlugin) => {
    const { ctx, call: callTool } = await startToolHarness(createRawTool('a'))
    installFaultyPlugin(ctx)
    expect((await callTool('a')).error.message).toContain(expectedMessage)
  })

  test('a guard denial or a policy error denies the call', async () => {
    const { ctx, call: callTool } = await startToolHarness(createRawTool('a', { execute: () => expect.unreachable() }))
    const removeGuard = ctx.tools.guard(() => 'not today')
    const removeListener = ctx.on('tools/pre-execute', async () => ({ kind: 'allow' }))
    expect(getText((await callTool('a')).content)).toBe('Error: not today')
    removeGuard()
    removeListener()
    ctx.on('tools/pre-execute', () => Promise.reject(new Error('broken policy')))
    expect(getText((await callTool('a')).content)).toBe('Error: broken policy')
  })

  test.each([
    [{ kind: 'accept', value: 'other' }, 'other', false],
    [{ kind: 'accept', content: [createTextBlock('shown')] }, 'shown', false],
    [{ kind: 'block', feedback: [createTextBlock('no')] }, 'no', true],
    [{ kind: 'accept', value: 1 }, /must be of type string/, true],
    [{ kind: 'accept', content: 'text' }, /not a list of blocks/, true],
  ])('applies the post-execute decision %j', async (decision, text, isError) => {
    const { ctx, call: callTool } = await startToolHarness(createRawTool('a'))
    ctx.on('tools/post-execute', async () => decision)
    const result = await callTool('a')
    expect(getText(result.content)).toMatch(text)
    expect(result.isError).toBe(isError)
  })

  const objectSchema = {
    type: 'object',
    required: ['n'],
    additionalProperties: false,
    properties: { n: { type: 'integer' } },
  }
  test.each([
    [objectSchema, { n: 1 }, undefined],
    [objectSchema, {}, 'value.n is required'],
    [objectSchema, { n: 1, m: 1 }, 'value.m is not allowed'],
    [{ items: objectSchema }, [{ n: 1.5 }], 'value[0].n must be of type integer'],
    [{ enum: ['a'] }, 'b', 'must be one of'],
    [{ oneOf: [{ type: 'number' }, { type: 'integer' }] }, 1, 'exactly one'],
    [{}, undefined, 'cannot be stored as JSON'],
  ])('a value is validated against output.schema (%#)', async (schema, value, errorMessage) => {
    const { call: callTool } = await startToolHarness(
      createRawTool('a', { output: { schema, render: renderText }, execute: () => value }),
    )
    const { error } = await callTool('a')
    expect(error?.message).toEqual(errorMessage && expect.stringContaining(errorMessage))
  })

  test('timeout and cancellation abort the tool even if exec.signal was replaced', async () => {
    const controller = new AbortController()
    const waitForAbort = async (_, { signal }) => {
      if (!signal.aborted) await once(signal, 'abort')
      signal.throwIfAborted()
    }
    const abortAndWait = (args, exec) => (controller.abort(), waitForAbort(args, exec))
    const { ctx, call: callTool } = await startToolHarness(
      createRawTool('slow', { timeoutMs: 1, execute: waitForAbort }),
      createRawTool('cancel', { execute: abortAndWait }),
    )
    ctx.on('tools/execute', (exec, next) => ((exec.signal = new AbortController().signal), next()))
    expect((await callTool('slow')).error.info.code).toBe('TOOL_TIMEOUT')
    expect((await callTool('cancel', {}, controller.signal)).error.info.code).toBe('ABORTED')
    expect((await callTool('cancel', {}, controller.signal)).error.info.code).toBe('ABORTED_BEFORE_DISPATCH')
  })
})
