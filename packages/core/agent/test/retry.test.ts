import { format } from 'node:util'
import { ask, eventsOf, startHarness, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as retry from '../src/retry.ts'

const createFailingReply = (code, overrides = {}) => ({
  text: 'half',
  error: { message: `It failed (${code}).`, code, ...overrides },
})

async function startRetryHarness(script, policy = {}) {
  const { ctx, model, createAgent } = await startHarness(script)
  const warnings = []
  ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => warnings.push(format(...args)) })
  await ctx.plugin(retry, { initialDelayMs: 1, ...policy })
  const agent = await createAgent()
  return { ctx, agent, model, warnings, getRetryEvents: () => eventsOf(agent.session, 'llm/retry') }
}

test('a transient failure is logged and retried with the same messages', async () => {
  const { agent, model, warnings, getRetryEvents } = await startRetryHarness([
    createFailingReply('SERVER'),
    createFailingReply('TIMEOUT'),
  ])
  expect(await ask(agent)).toEqual({ kind: 'completed' })
  expect(model.requests[2].messages).toEqual(model.requests[0].messages)
  expect(getRetryEvents()).toMatchObject([{ retry: 1, failure: { code: 'SERVER' } }, { retry: 2 }])
  expect(warnings[0]).toMatch(/retry in [\d.]+ s \(1 of 5\): It failed \(SERVER\)/)
})

test('the backoff delay doubles up to maxDelayMs until retries are exhausted', async () => {
  const { agent, getRetryEvents } = await startRetryHarness(() => createFailingReply('TRANSPORT'), {
    maxDelayMs: 6,
    jitterRatio: 0,
  })
  expect(await ask(agent)).toMatchObject({ kind: 'error' })
  expect(getRetryEvents().map(({ delayMs }) => delayMs)).toEqual([1, 2, 4, 6, 6])
})

test.each([
  ['AUTH', 1],
  ['CONTENT_FILTER', 1],
  ['CONNECTION_REFUSED', 3],
])('%s results in %d attempts', async (code, attemptCount) => {
  const { agent, model } = await startRetryHarness(() => createFailingReply(code))
  await ask(agent)
  expect(model.requests).toHaveLength(attemptCount)
})

test('the retry count is per step and excludes retries by other plugins', async () => {
  const script = [
    createFailingReply('SERVER'),
    { text: 'a' },
    createFailingReply('OTHER'),
    createFailingReply('SERVER'),
  ]
  const { ctx, agent } = await startRetryHarness(script, { maxRetries: 1 })
  ctx.on('agent/request-error', async ({ failure }, next) => (failure.code === 'OTHER' ? { kind: 'retry' } : next()))
  expect([await ask(agent), await ask(agent)]).toEqual([{ kind: 'completed' }, { kind: 'completed' }])
})

test('cancellation interrupts a long Retry-After delay', async () => {
  const { agent, model, getRetryEvents } = await startRetryHarness([
    createFailingReply('RATE_LIMIT', { providerRetryAfterMs: 240_000 }),
  ])
  const turn = ask(agent)
  await waitUntil(() => expect(getRetryEvents()).toMatchObject([{ delayMs: 240_000 }]))
  agent.cancel({ kind: 'user' })
  expect([(await turn).kind, model.requests.length]).toEqual(['aborted', 1])
})

test('a Retry-After above maxRetryAfterMs fails immediately with both values', async () => {
  const { agent } = await startRetryHarness([createFailingReply('RATE_LIMIT', { providerRetryAfterMs: 3_600_000 })])
  expect(JSON.stringify(await ask(agent))).toMatch(/Retry-After is 3600 s, over the limit of 300 s/)
})

test.each([
  ['RATE_LIMIT', {}, 11],
  ['SERVER', {}, 5],
  ['RATE_LIMIT', { maxRetries: 0 }, 0],
  ['RATE_LIMIT', { maxRetries: 1, maxRateLimitRetries: 3 }, 3],
])('%s with %j is retried %d times', async (code, policy, retryCount) => {
  const { agent, getRetryEvents } = await startRetryHarness(() => createFailingReply(code), {
    maxDelayMs: 1,
    ...policy,
  })
  await ask(agent)
  expect(getRetryEvents()).toHaveLength(retryCount)
})

test('rate-limit retries do not consume the limit of other failures', async () => {
  const script = [createFailingReply('RATE_LIMIT'), createFailingReply('SERVER')]
  const { agent } = await startRetryHarness(script, { maxRetries: 1 })
  expect(await ask(agent)).toEqual({ kind: 'completed' })
})

test.each([
  ['INVALID_REQUEST', true, 1],
  ['SERVER', false, 0],
  ['CONTEXT_WINDOW_EXCEEDED', true, 0],
])('%s with x-should-retry %s is retried %d times', async (code, providerShouldRetry, retryCount) => {
  const { agent, getRetryEvents } = await startRetryHarness([createFailingReply(code, { providerShouldRetry })])
  await ask(agent)
  expect(getRetryEvents()).toHaveLength(retryCount)
})
