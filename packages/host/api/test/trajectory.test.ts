import * as retry from '@dsh/agent/retry'
import { createTextBlock } from '@dsh/llm'
import { closeTurn, Session } from '@dsh/session'
import { ask, startHarness, createTextMessage } from '@dsh/testkit'
import { createTool } from '@dsh/tools'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { rebuildRequest } from '../src/trajectory-request.ts'
import { loggedSteps } from '../src/trajectory-steps.ts'
import TrajectoryApi from '../src/trajectory.ts'

const createNamedTool = (name, execute = async () => 'ok') =>
  createTool({
    name,
    description: name,
    parameters: z.object({}),
    output: { schema: z.string(), render: (_, text) => [createTextBlock(text)] },
    execute,
  })

async function mountApi(ctx, session) {
  ctx.provide('sessionViews', { getSession: async () => session })
  await ctx.plugin(TrajectoryApi)
  return ctx.get('trajectoryApi')
}

test('the rebuilt request equals the received request, regardless of earlier or later replacements', async () => {
  const attempt = fc.record({
    outcome: fc.constantFrom('text', 'call', 'call', 'busy', 'refused'),
    replace: fc.option(fc.tuple(fc.nat(), fc.nat(3)), { freq: 2 }),
    maxTokens: fc.constantFrom(undefined, 100, 200),
    addsTool: fc.boolean(),
  })
  await fc.assert(
    fc.property(fc.array(attempt, { minLength: 4, maxLength: 14 }), async (attempts) => {
      const received = new Map()
      const { ctx, model, createAgent } = await startHarness(({ signal, sessionId, ...request }, stepIndex) => {
        received.set(session.events.filter(({ type }) => type === 'step/start').length - 1, request)
        const { outcome, addsTool } = attempts[stepIndex] ?? {}
        if (addsTool) ctx.tools.register(createNamedTool(`tool${stepIndex}`))
        if (outcome === 'call') return { calls: [{ name: 'noop' }, { name: 'noop' }] }
        if (outcome === 'busy') return { text: 'half', error: { code: 'SERVER', message: 'busy', status: 503 } }
        return outcome === 'refused' ? { error: { code: 'AUTH', message: 'no' } } : { text: `reply ${stepIndex}` }
      })
      ctx.tools.register(createNamedTool('noop'))
      ctx.on('agent/request-error', async ({ failure }) => (failure.code === 'SERVER' ? { kind: 'retry' } : undefined))
      ctx.on('agent/request', async (_, next) => {
        const { replace, maxTokens } = attempts[model.requests.length] ?? {}
        const { nodes } = session.surface
        if (replace) {
          const span = nodes.slice(replace[0] % nodes.length).slice(0, replace[1] + 1)
          const surfaceOp = { op: 'replace', start: span[0], end: span.at(-1) } as const
          session.append('user/message', createTextMessage(`summary ${session.seq}`), { surfaceOp })
        }
        return { ...(await next()), maxTokens }
      })
      const agent = await createAgent()
      const { session } = agent
      while (model.requests.length < attempts.length) await ask(agent, `task ${session.seq}`)

      const stored = new Session(session.header, JSON.parse(JSON.stringify(session.events)))
      expect(stored.fold(loggedSteps).all).toHaveLength(received.size)
      for (const [index, request] of received) expect(rebuildRequest(stored, index)).toEqual(request)
    }),
    { seed: 5, numRuns: 40 },
  )
})

test('a step includes its retries, calls and total usage', async () => {
  const { ctx, createAgent } = await startHarness([
    { text: 'ha', usage: { inputTokens: 5, outputTokens: 1 }, error: { code: 'SERVER', message: 'busy', status: 503 } },
    {
      calls: [{ name: 'noop' }, { name: 'missing' }],
      usage: { inputTokens: 5, cacheReadTokens: 30, outputTokens: 2, costUsd: 0.5 },
    },
  ])
  await ctx.plugin(retry)
  ctx.tools.register(createNamedTool('noop'))
  const agent = await createAgent()
  await ask(agent)
  const api = await mountApi(ctx, agent.session)
  const { steps, total } = await api.steps('', 0)
  expect(total).toBe(2)
  expect(steps[0].spent).toEqual({ inputTokens: 40, cachedTokens: 30, outputTokens: 3, costUsd: 0.5 })
  expect(
    steps[0].spans.map(({ activity, label, failed }) => [activity, label, failed && '!'].filter(Boolean).join(' ')),
  ).toEqual(['wait', 'stream !', 'retry busy', 'wait', 'stream', 'tool noop', 'tool missing !'])
  expect((await api.steps('', 1)).steps).toEqual([steps[1]])
  await expect(api.outline('', 2)).rejects.toThrow('no request')
})

test('the time between a crash and its repair is not counted', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const { ctx, createAgent } = await startHarness([{ calls: [{ name: 'noop' }] }])
  ctx.tools.register(createNamedTool('noop'))
  const agent = await createAgent()
  await ask(agent)
  const { header, events } = agent.session
  const crashed = new Session(header, events.slice(0, events.findIndex(({ type }) => type === 'tool/call') + 1))
  vi.setSystemTime(Date.now() + 86_400_000)
  closeTurn(crashed, { kind: 'interrupted' })
  const { steps } = await (await mountApi(ctx, crashed)).steps('', 0)
  expect(steps).toMatchObject([{ ms: 0, status: 'done', spans: [{ to: 0 }, { to: 0 }, { to: 0 }] }])
})

test('steps and messages are paginated', async () => {
  const { ctx, createAgent } = await startHarness((_, stepIndex) =>
    stepIndex < 520 ? { calls: [{ name: 'noop' }] } : undefined,
  )
  ctx.tools.register(createNamedTool('noop'))
  const agent = await createAgent()
  await ask(agent)
  const api = await mountApi(ctx, agent.session)
  expect((await api.steps('', 0)).steps).toHaveLength(500)
  const { messageCount } = await api.outline('', 60)
  const indexes: number[] = []
  while (indexes[0] !== 0)
    indexes.unshift(...(await api.messages('', 60, indexes[0] ?? messageCount)).map(({ index }) => index))
  expect(indexes).toEqual([...Array(121).keys()])
})

test('compaction and approvals are timed, within a step and between turns', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const advanceTime = (ms) => vi.setSystemTime(Date.now() + ms)
  const { ctx, createAgent } = await startHarness([{ calls: [{ name: 'risky' }] }])
  const agent = await createAgent()
  const { session } = agent
  function logCompaction() {
    session.append('compaction/start', { tokens: 9, contextWindow: 10 })
    advanceTime(100)
    session.append('compaction/end', { tokens: 1 })
  }
  ctx.on('agent/request', async ({ step }, next) => {
    if (step === 1) logCompaction()
    return next()
  })
  ctx.tools.register(
    createNamedTool('risky', async () => {
      session.append('approval/asked', { id: 'a', toolName: 'risky' })
      advanceTime(20)
      session.append('approval/decided', { id: 'a', outcome: 'allowed-once' })
      advanceTime(3)
      return 'ok'
    }),
  )
  await ask(agent)
  advanceTime(5000)
  logCompaction()
  const { steps } = await (await mountApi(ctx, session)).steps('', 0)
  const formatNonEmptySpans = ({ spans }) =>
    spans.filter(({ from, to }) => to > from).map(({ activity, from, to }) => `${activity} ${from}-${to}`)
  expect(steps.map(formatNonEmptySpans)).toEqual([
    ['compaction 0-100', 'tool 100-123', 'approval 100-120'],
    [],
    ['compaction 0-100'],
  ])
  expect(steps[2]).toMatchObject({ turn: 1, step: 0, status: 'done' })
})
