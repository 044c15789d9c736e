import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, startModelServer } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { startSearchServer } from './servers.ts'
import { KEY, PAGE, startVendorServer, VENDORS } from './vendors.ts'

const SEARCH_STEP = { calls: [{ name: 'web_search', args: { query: 'node streams' } }] }

const createPatch = (id) =>
  `- { id: web, config: { searchProvider: ${id} } }\n- { id: tool-web, config: { maxResults: 50 } }`

function readEvents({ dshHome }, type) {
  const lines = readFileSync(globSync(join(dshHome, 'sessions/**/*.jsonl'))[0], 'utf8')
    .trim()
    .split('\n')
  return lines.map((line) => JSON.parse(line)).flatMap((event) => (event.type === type ? event.data : []))
}

/** Runs one search with the vendor `id` in a DeepSeek session. */
async function runSelectedSearch(id, reply?) {
  const testEnvironment = new Machine({ 'patch.yml': createPatch(id) })
  await testEnvironment.play([SEARCH_STEP])
  Object.assign(testEnvironment.env, (await startVendorServer(id, reply)).env)
  await testEnvironment.headless('--patch', 'patch.yml', 'Search.')
  return testEnvironment
}

/** Runs `steps` on a local model, which has no search of its own and no prices. */
async function runLocalModel(testEnvironment, steps, ...flags) {
  const model = await startModelServer(steps, { dialect: 'local' })
  onTestFinished(() => model.close())
  testEnvironment.env.VLLM_BASE_URL = model.url
  const result = await testEnvironment.headless(...flags, '--model', 'vllm/qwen', 'Search.')
  const isOffered = model.requests.map(({ tools }) => tools.some((tool) => tool.function.name === 'web_search'))
  return { ...result, isOffered }
}

test.each([
  ['anthropic', 0.0101, 0.03],
  ['openai', 0.0101, 0.03],
  ['openrouter', 0.5, 0.5],
  ['gemini', 0.0281, 0.04],
  ['searxng', 0, 0],
  ['brave', 0.005, 0.005],
  ['tavily', 0.008, 0.008],
])('a search with %s logs its sources and its cost', async (id, minCost, maxCost) => {
  const testEnvironment = await runSelectedSearch(id)
  expect(testEnvironment.results).toEqual([expect.stringMatching(/^(Summary\.\n\n)?1\. One\nhttps:\/\/one\.test\//)])
  expect(readEvents(testEnvironment, 'tool/result')).toMatchObject([{ meta: { sources: [PAGE] } }])
  const { usage } = readEvents(testEnvironment, 'usage/spent').find(({ purpose }) => purpose === 'web-search')
  expect(usage.costUsd).toBeGreaterThanOrEqual(minCost)
  expect(usage.costUsd).toBeLessThanOrEqual(maxCost)
})

test.each([
  [
    'anthropic',
    { content: [{ type: 'web_search_tool_result', content: { error_code: 'unavailable' } }] },
    'unavailable',
  ],
  ['openai', { output: [{ type: 'message', content: [{ text: 'From memory.' }] }] }, 'completed no search'],
  ['searxng', { results: [], unresponsive_engines: [['google', 'CAPTCHA']] }, 'google: CAPTCHA'],
])('a failure of %s with status 200 is an error', async (id, reply, expectedMessage) => {
  const testEnvironment = await runSelectedSearch(id, { ...VENDORS[id].reply, ...reply })
  expect(testEnvironment.results).toEqual([expect.stringContaining(expectedMessage)])
})

test('a session searches with its own provider even if a search API has a key', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([SEARCH_STEP])
  const searches = await startSearchServer(testEnvironment, [PAGE])
  const brave = await startVendorServer('brave')
  Object.assign(testEnvironment.env, brave.env)
  await testEnvironment.headless('Search.')
  expect([searches, brave.receivedRequests]).toEqual([['node streams'], []])
})

test.each([
  ['gpt-4.1', true],
  ['qwen', false],
])('the model %s at the OpenAI base URL is offered web_search: %s', async (modelId, expected) => {
  const testEnvironment = new Machine()
  const model = await startModelServer([{ text: 'Done.' }], { dialect: 'openai' })
  onTestFinished(() => model.close())
  Object.assign(testEnvironment.env, { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: KEY })
  await testEnvironment.headless('--model', `openai/${modelId}`, 'Search.')
  expect(model.requests[0].tools.some((tool) => tool.function.name === 'web_search')).toBe(expected)
})

test('a session without its own search uses a search API that has a key', async () => {
  const testEnvironment = new Machine()
  const tavily = await startVendorServer('tavily')
  Object.assign(testEnvironment.env, tavily.env)
  const { isOffered } = await runLocalModel(testEnvironment, [SEARCH_STEP])
  expect([isOffered, tavily.receivedRequests.length]).toEqual([[true, true], 1])
})

test('a workspace .env supplies a search key only to the provider that searchProvider selects', async () => {
  const [brave, searxng] = [await startVendorServer('brave'), await startVendorServer('searxng')]
  const testEnvironment = new Machine({
    '.env': `BRAVE_API_KEY=${KEY}\nSEARXNG_URL=${searxng.env.SEARXNG_URL}`,
    'patch.yml': createPatch('brave'),
  })
  testEnvironment.env.BRAVE_BASE_URL = brave.env.BRAVE_BASE_URL
  expect((await runLocalModel(testEnvironment, [SEARCH_STEP])).isOffered).toEqual([false, false])
  expect([brave.receivedRequests, searxng.receivedRequests]).toEqual([[], []])
  const { stderr } = await runLocalModel(testEnvironment, [SEARCH_STEP], '--patch', 'patch.yml')
  expect([stderr, brave.receivedRequests.length]).toEqual([expect.stringContaining('Using BRAVE_API_KEY from'), 1])
})

test('a searchProvider without a key disables the tool with a warning', async () => {
  const testEnvironment = new Machine({ 'patch.yml': createPatch('tavily') })
  const { stderr, isOffered } = await runLocalModel(testEnvironment, [{ text: 'Done.' }], '--patch', 'patch.yml')
  expect([stderr, isOffered]).toEqual([expect.stringContaining('web_search is disabled'), [false]])
})

test('the price of a search counts towards --max-cost', async () => {
  const patch = '- { id: web-providers, config: { searchPrices: { deepseek-official: 2 } } }'
  const testEnvironment = new Machine({ 'patch.yml': patch })
  await testEnvironment.play([SEARCH_STEP, SEARCH_STEP])
  const searches = await startSearchServer(testEnvironment, [PAGE])
  const { code } = await testEnvironment.headless('--patch', 'patch.yml', '--max-cost', '1', 'Search.')
  expect([code, searches.length]).toEqual([3, 1])
})

test('the price of a search does not hide that the model has no prices', async () => {
  const testEnvironment = new Machine()
  Object.assign(testEnvironment.env, (await startVendorServer('brave')).env)
  const { stderr } = await runLocalModel(testEnvironment, [SEARCH_STEP], '--max-cost', '1')
  expect(stderr).toContain('cannot be enforced')
})
