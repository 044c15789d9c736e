import { ask, eventsOf, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as fallback from '../src/fallback.ts'
import * as retry from '../src/retry.ts'

const createFailingReply = (code, details = {}) => ({ error: { message: `Failed with ${code}.`, code, ...details } })
const OVERLOADED = createFailingReply('SERVER', { status: 529 })

async function startFallbackHarness(script, config: object = { model: 'backup' }) {
  const { ctx, model, createAgent } = await startHarness(script)
  await ctx.plugin(retry, { initialDelayMs: 1, maxRetries: 1 })
  await ctx.plugin(fallback, config)
  const agent = await createAgent()
  const selectedModel = ctx.agentDefaultModel.currentSelection().model
  const listModels = () => model.requests.map(({ model: id }) => (id === selectedModel ? 'selected' : id))
  return { agent, listModels }
}

test('the fallback model is used after the retries, for one turn', async () => {
  const { agent, listModels } = await startFallbackHarness([OVERLOADED, OVERLOADED])
  expect([await ask(agent), await ask(agent)]).toEqual([{ kind: 'completed' }, { kind: 'completed' }])
  expect(listModels()).toEqual(['selected', 'selected', 'backup', 'selected'])
})

test('the log records the switch and the model that replied', async () => {
  const { agent } = await startFallbackHarness([OVERLOADED, OVERLOADED])
  await ask(agent)
  expect(eventsOf(agent.session, 'llm/fallback')).toMatchObject([
    { to: expect.stringMatching(/\/backup$/), failure: { status: 529 } },
  ])
  expect(eventsOf(agent.session, 'request/context').at(-1).model).toBe('backup')
})

test('the fallback model has its own retries, after which the turn fails', async () => {
  const { agent, listModels } = await startFallbackHarness(() => OVERLOADED)
  expect(await ask(agent)).toMatchObject({ kind: 'error' })
  expect(listModels()).toEqual(['selected', 'selected', 'backup', 'backup'])
})

test.each([
  ['RATE_LIMIT', { providerRetryAfterMs: 3_600_000 }, ['selected', 'backup']],
  ['QUOTA', {}, ['selected', 'backup']],
  ['INVALID_REQUEST', { status: 404 }, ['selected', 'backup']],
  ['INVALID_REQUEST', { status: 400 }, ['selected']],
  ['AUTH', {}, ['selected']],
])('%s with %j sends requests to %j', async (code, details, expectedModels) => {
  const { agent, listModels } = await startFallbackHarness([createFailingReply(code, details)])
  await ask(agent)
  expect(listModels()).toEqual(expectedModels)
})

test('the fallbackModel option overrides the config', async () => {
  const { agent, listModels } = await startFallbackHarness([createFailingReply('QUOTA')])
  agent.options.fallbackModel = 'override'
  await ask(agent)
  expect(listModels()).toEqual(['selected', 'override'])
})

test('an unknown fallback provider is reported with the original failure', async () => {
  const { agent } = await startFallbackHarness([createFailingReply('QUOTA')], { provider: 'missing', model: 'backup' })
  expect(JSON.stringify(await ask(agent))).toMatch(/Failed with QUOTA.*fallback model is invalid.*missing/)
})
