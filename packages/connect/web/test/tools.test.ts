import * as approval from '@dsh/interaction/approval'
import { getText } from '@dsh/llm'
import * as permissionRules from '@dsh/sandbox/permission-rules'
import * as policy from '@dsh/sandbox/policy'
import WorkspaceTrust from '@dsh/sandbox/workspace-trust'
import { Machine, startHarness, startModelServer } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import Web from '../src/index.ts'
import * as providers from '../src/providers.ts'
import * as tools from '../src/tools.ts'
import { startSearchServer, startSiteServer } from './servers.ts'

const RESULTS = [
  { title: 'One', url: 'https://one.test/', snippet: '', summary: 'word '.repeat(999), date: '2026-01-02' },
]
const createSearchCall = (query) => ({ name: 'web_search', args: { query } })
const LOOPBACK = '- { id: web-providers, config: { privateRanges: [127.0.0.1/32] } }\n'

test('a search uses the model provider’s base URL and reports each failure cause', async () => {
  const testEnvironment = new Machine()
  const queries = ['😀'.repeat(128), 'nothing', 'x'.repeat(129), 'busy', 'moved', 'odd']
  await testEnvironment.play([{ calls: queries.map(createSearchCall) }])
  const searches = await startSearchServer(testEnvironment, RESULTS, '/gateway')
  expect((await testEnvironment.headless('Search.')).code).toBe(0)
  expect(testEnvironment.results).toEqual([
    expect.stringMatching(/^1\. One \(2026-01-02\)\nhttps:\/\/one\.test\/\n[word ]{499}…$/),
    'No results.',
    expect.stringContaining('1 to 128 characters'),
    expect.stringMatching(/429: Slow down, \[redacted:\w{8}\]/),
    expect.stringContaining('returned HTTP 307'),
    expect.stringContaining('returned an invalid search response'),
  ])
  expect(searches).toHaveLength(5)
})

test('a session on another provider searches with DeepSeek only if searchProvider is set', async () => {
  const testEnvironment = new Machine({ 'patch.yml': '- { id: web, config: { searchProvider: deepseek-official } }' })
  await testEnvironment.play()
  const searches = await startSearchServer(testEnvironment, RESULTS)
  const other = await startModelServer(
    [{ calls: [createSearchCall('a')] }, { text: 'No.' }, { calls: [createSearchCall('b')] }],
    {
      dialect: 'local',
    },
  )
  onTestFinished(() => other.close())
  testEnvironment.env.VLLM_BASE_URL = other.url
  await testEnvironment.headless('--model', 'vllm/qwen', 'Search.')
  expect(other.requests[0].tools.map((tool) => tool.function.name)).not.toContain('web_search')
  expect(other.requests[1].messages.at(-1).content).toContain('can set searchProvider')
  await testEnvironment.headless('--patch', 'patch.yml', '--model', 'vllm/qwen', 'Search.')
  expect(searches).toEqual(['b'])
})

test('a headless fetch requires --allow-network, which does not allow private addresses', async () => {
  const { url, receivedRequests } = await startSiteServer()
  const testEnvironment = new Machine({ 'patch.yml': LOOPBACK })
  const runFetch = async (...flags) => {
    await testEnvironment.play([{ calls: [{ name: 'web_fetch', args: { url } }] }])
    const { stderr } = await testEnvironment.headless(...flags, 'Fetch.')
    return `${testEnvironment.results.join()}${stderr}`
  }
  expect(await runFetch('--allow-network')).toContain('not a public address')
  expect(await runFetch('--patch', 'patch.yml')).toContain('add --allow-host')
  expect(receivedRequests).toEqual([])
  expect(await runFetch('--patch', 'patch.yml', '--allow-network')).toContain(`${url}/\n\n# Hello`)
})

test('requests approval for each host, and a session-wide approval covers only that host', async () => {
  const [first, second] = [await startSiteServer(), await startSiteServer()]
  const { ctx, createAgent } = await startHarness()
  for (const plugin of [policy, approval, WorkspaceTrust, permissionRules, Web]) await ctx.plugin(plugin)
  await ctx.plugin(providers, { privateRanges: ['127.0.0.1/32'] })
  await ctx.plugin(tools, { hosts: ['LocalHost'] })
  const answers = ['allowed-once', 'allowed-session', 'rejected', 'rejected']
  const requestedPorts = []
  ctx.on('approval/request', async ({ reason }) => (requestedPorts.push(/:(\d+)/.exec(reason)[1]), answers.shift()))
  const agent = await createAgent()
  const { signal } = new AbortController()
  const fetchUrl = async (url, caller = agent) =>
    getText(
      (await ctx.tools.execute({ callId: 'c', name: 'web_fetch', arguments: { url }, signal, agent: caller })).content,
    )

  expect(await fetchUrl(`${first.url}/to?/page`)).toContain('# Hello')
  expect(await fetchUrl(`${first.url}/gone`)).toContain('returned HTTP 404')
  expect(await fetchUrl(`${first.url}/to?${second.url}`)).toContain('the user rejected')
  expect(await fetchUrl(first.url, await createAgent())).toContain('the user rejected')
  const child = await createAgent({ meta: { origin: 'subagent', parentSession: agent.id } })
  expect(await fetchUrl(first.url, child)).toContain('# Hello')
  expect(await fetchUrl(`http://localhost:${first.port}`)).toContain('# Hello')
  expect(requestedPorts).toEqual([first.port, first.port, second.port, first.port])
  expect([second.receivedRequests, ctx.sandboxPolicy.of(agent.session).network]).toEqual([[], false])
})
