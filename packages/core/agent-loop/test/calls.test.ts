import { setImmediate as tick } from 'node:timers/promises'
import { ask, eventsOf, resultsOf, startHarness, createTextMessage } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTestTool } from './tool.ts'

async function createOverlapRecorder() {
  let calls = []
  const harness = await startHarness(({ messages }) => (messages.length === 1 ? { calls } : undefined))
  const running = new Set()
  const overlaps = []
  const executeWork = async (args) => {
    running.add(args)
    overlaps.push([...running])
    for (let remainingTicks = args.ticks; remainingTicks > 0; remainingTicks--) await tick()
    running.delete(args)
    return String(args.index)
  }
  harness.ctx.tools.register(createTestTool('work', executeWork, { isConcurrencySafe: ({ safe }) => safe }))
  return async (plan) => {
    calls = plan.map((args, index) => ({ name: 'work', args: { ...args, index } }))
    const agent = await harness.createAgent()
    await ask(agent)
    return { results: resultsOf(agent.session), overlaps: overlaps.splice(0) }
  }
}

test('only concurrency-safe calls overlap, and results are in call order', async () => {
  const runPlan = await createOverlapRecorder()
  const plans = fc.array(fc.record({ safe: fc.boolean(), ticks: fc.nat(3) }), { minLength: 1, maxLength: 12 })
  const property = fc.property(plans, async (plan) => {
    const { results, overlaps } = await runPlan(plan)
    expect(results).toEqual(plan.map((_, index) => String(index)))
    for (const concurrentCalls of overlaps)
      expect(concurrentCalls.length === 1 || concurrentCalls.every(({ safe }) => safe)).toBe(true)
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})

test('at most ten concurrency-safe calls run at once', async () => {
  const runPlan = await createOverlapRecorder()
  const { overlaps } = await runPlan(Array.from({ length: 25 }, () => ({ safe: true, ticks: 2 })))
  expect(Math.max(...overlaps.map(({ length }) => length))).toBe(10)
})

test('cancellation awaits the running call and logs error results for the rest', async () => {
  const { ctx, createAgent } = await startHarness([{ calls: [{ name: 'stop' }, { name: 'stop' }] }])
  const agent = await createAgent()
  ctx.tools.register(createTestTool('stop', async () => (agent.cancel({ kind: 'user' }), await tick(), 'finished')))
  expect((await ask(agent)).kind).toBe('aborted')
  expect(eventsOf(agent.session, 'tool/result').map(({ error }) => error?.code)).toEqual([
    undefined,
    'ABORTED_BEFORE_DISPATCH',
  ])
})

test('malformed arguments are rejected, and empty arguments parse as an empty object', async () => {
  const { ctx, createAgent } = await startHarness([
    { calls: ['{"a":"cut', ''].map((args) => ({ name: 'show', args })) },
  ])
  ctx.tools.register(createTestTool('show', (args) => JSON.stringify(args)))
  const agent = await createAgent()
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual([expect.stringContaining('invalid arguments'), '{}'])
})

test('deferred context is appended after all tool results', async () => {
  const { ctx, model, createAgent } = await startHarness([{ calls: [{ name: 'a' }, { name: 'a' }] }])
  ctx.tools.register(createTestTool('a', (_, exec) => (exec.deferContext(createTextMessage('note')), '')))
  await ask(await createAgent())
  expect(model.requests[1].messages.slice(2).map(({ source }) => source.kind)).toEqual(['tool', 'tool', 'user', 'user'])
})

test('concludeTurn ends the turn without another request', async () => {
  const { ctx, model, createAgent } = await startHarness([{ calls: [{ name: 'finish' }] }])
  ctx.tools.register(createTestTool('finish', (_, exec) => (exec.concludeTurn(), '')))
  expect([await ask(await createAgent()), model.requests.length]).toEqual([{ kind: 'completed' }, 1])
})
