import { computeCost } from '@dsh/llm'
import { expect, test } from 'vitest'
import { loadCatalog } from '../src/catalog.ts'
import { getGatewayProtocol } from '../src/models.ts'
import { createRoute } from '../src/route.ts'
import { WELL_KNOWN } from '../src/well-known.ts'
import { mockProvider, startProviders, stubEnv } from './setup.ts'

const HOSTED_PROVIDERS = [...WELL_KNOWN].filter(([, { local }]) => !local)

test.each(HOSTED_PROVIDERS)('the catalogue of %s starts with its default model', async (id, { defaultModel }) => {
  expect((await loadCatalog(id, defaultModel))[0].id).toBe(defaultModel)
})

test('the default output limit of every model leaves most of the window for the prompt', async () => {
  const { ctx } = await startProviders()
  const models = (await Promise.all(HOSTED_PROVIDERS.map(([id]) => ctx.llm.listModels(id)))).flat()
  expect(models.length).toBeGreaterThan(100)
  expect(models.filter(({ defaultMaxTokens, context }) => defaultMaxTokens > context?.contextWindow / 3)).toEqual([])
})

test('a price tier applies to the whole request once the prompt, with cached tokens, exceeds it', () => {
  const prices = { input: 1, output: 2, tiers: [{ promptTokensAbove: 1e6, input: 10, output: 20, cacheRead: 5 }] }
  expect(computeCost({ inputTokens: 1e6, outputTokens: 1e6 }, prices)).toBe(3)
  expect(computeCost({ inputTokens: 1e6, cacheReadTokens: 1e6, outputTokens: 1e6 }, prices)).toBe(35)
})

test.each([
  ['gpt-4o', 'openai'],
  ['gpt-35-turbo', 'openai'],
  ['gpt-5.5', 'openai'],
  ['gpt-oss-120b', 'openai'],
  ['qwen3', 'openai'],
  ['gpt-5.3-codex', 'openai-responses'],
  ['gpt-5.10', 'openai-responses'],
  ['gpt-7-sol', 'openai-responses'],
])('%s uses the protocol %s at a gateway', (model, protocol) => {
  expect(getGatewayProtocol(model)).toBe(protocol)
})

test.each([
  [{}, 'openai-responses'],
  [{ baseURL: 'http://127.0.0.1:1/v1' }, 'openai'],
  [{ protocol: 'openai' }, 'openai'],
])('with the settings %j, known and unknown OpenAI models use %s', async (settings, protocol) => {
  stubEnv({ OPENAI_BASE_URL: '' })
  const route = createRoute(undefined, 'openai', { models: [], ...settings })
  const knownModel = (await route.loadModels()).find(({ id }) => id === 'gpt-4.1')
  expect([knownModel.protocol, route.selectProtocol('unknown')]).toEqual([protocol, protocol])
})

test('the effort off selects the lowest effort of a model that always reasons', async () => {
  const server = await mockProvider('gemini')
  const { sendRequest } = await startProviders()
  await sendRequest('gemini/gemini-pro-latest', { reasoningEffort: 'off' })
  expect(server.requests[0].reasoning_effort).toBe('low')
})
