import { getProviderVariable } from '@dsh/llm'
import { expect, test } from 'vitest'
import { MISTRAL } from '../src/dialects.ts'
import { mockProvider, READ, startMockServer, startProviders, stubEnv } from './setup.ts'

/** The mock's rules that accept each preset's fields. */
const SERVER_DIALECTS = { moonshot: 'deepseek', zai: 'deepseek', 'azure-openai': 'openai' }

/** Starts a Chat Completions server for the preset `id`. */
async function mockPreset(id, script = []) {
  const server = await startMockServer(SERVER_DIALECTS[id] ?? 'local', script, { apiKey: `key-of-${id}` })
  stubEnv({
    [getProviderVariable(id, 'BASE_URL')]: `${server.url}/v1`,
    [getProviderVariable(id, 'API_KEY')]: `key-of-${id}`,
  })
  return server
}

test.each([
  ['dashscope/qwen4-max', 'low', { enable_thinking: true, reasoning_effort: 'low' }],
  ['dashscope/qwen3.7-max', 'off', { enable_thinking: false }],
  ['moonshot/kimi-k3', 'max', { reasoning_effort: 'max' }],
  ['moonshot/kimi-k2.6', 'high', { thinking: { type: 'enabled' } }],
  ['zai/glm-5.4', 'low', { thinking: { type: 'enabled', clear_thinking: false }, reasoning_effort: 'low' }],
  ['mistral/mistral-small-latest', 'off', { reasoning_effort: 'none' }],
  ['xai/grok-4.7', 'low', { reasoning_effort: 'low' }],
  ['lmstudio/qwen3', 'low', { reasoning_effort: 'low' }],
  ['azure-openai/my-deployment', 'low', { reasoning_effort: 'low' }],
])('%s sends the effort %s as %j', async (target, reasoningEffort, expected) => {
  const server = await mockPreset(target.split('/')[0])
  const { sendRequest } = await startProviders()
  await sendRequest(target, { reasoningEffort })
  const { thinking, enable_thinking, reasoning_effort } = server.requests[0]
  expect({ thinking, enable_thinking, reasoning_effort }).toEqual(expected)
})

test.each([
  ['dashscope', { reasoning_content: 'Look.' }],
  ['moonshot', { reasoning_content: 'Look.' }],
  ['zai', { reasoning_content: 'Look.' }],
  ['groq', { reasoning: 'Look.' }],
])('%s receives earlier reasoning in its own format', async (id, expected) => {
  const server = await mockPreset(id, [{ reasoning: 'Look.', calls: [READ] }])
  const { runStep } = await startProviders()
  await runStep(id)
  await runStep(id)
  expect(server.requests[1].messages[2]).toMatchObject(expected)
})

test('Mistral receives earlier reasoning as a thinking part, and call ids of nine characters', async () => {
  await mockPreset('mistral', [{ reasoning: 'Look.', calls: [READ] }])
  const { ctx, runStep, messages } = await startProviders()
  await runStep('mistral')
  // The mock server rejects thinking parts, so the second body is read from the protocol.
  const protocol = await ctx.llm.openProtocol('openai', 'Mistral', MISTRAL)
  const request = { provider: 'mistral', model: 'model', messages }
  const { body } = await protocol.prepare(request, { signatures: true }, { id: 'model' })
  const [, reply, result] = JSON.parse(Buffer.concat(body)).messages
  expect(reply.content).toEqual([{ type: 'thinking', thinking: [{ type: 'text', text: 'Look.' }] }])
  expect([reply.tool_calls[0].id, result.tool_call_id]).toEqual([result.tool_call_id, expect.stringMatching(/^\w{9}$/)])
})

test('MiniMax uses Anthropic Messages, and receives its signed thinking', async () => {
  const server = await startMockServer('anthropic', [{ reasoning: 'Look.', calls: [READ] }], {
    apiKey: 'key-of-minimax',
  })
  stubEnv({ MINIMAX_BASE_URL: server.url, MINIMAX_API_KEY: 'key-of-minimax' })
  const { runStep } = await startProviders()
  await runStep('minimax/MiniMax-M4')
  await runStep('minimax/MiniMax-M4')
  expect(server.requests[1].messages[1].content[0]).toMatchObject({ type: 'thinking', thinking: 'Look.' })
})

test('a provider declared under the id of a preset keeps its protocol and needs no key', async () => {
  const server = await startMockServer('local')
  const { sendRequest } = await startProviders({ minimax: { baseURL: server.url } })
  expect((await sendRequest('minimax/MiniMax-M4')).kind).toBe('stop')
})

test("a preset is unavailable while another provider uses its key's variable", async () => {
  const [preset, gateway] = [await mockPreset('groq'), await startMockServer('local')]
  const { sendRequest } = await startProviders({ work: { baseURL: gateway.url, apiKeyEnv: 'GROQ_API_KEY' } })
  expect([(await sendRequest('work')).kind, (await sendRequest('groq')).code]).toEqual(['stop', 'NO_ADAPTER'])
  expect([gateway.requests[0].headers.authorization, preset.requests]).toEqual(['Bearer key-of-groq', []])
})

test.each(['local', 'anthropic'])('extra headers and body fields reach a server of the dialect %s', async (dialect) => {
  const server = await startMockServer(dialect)
  stubEnv({ TEAM: 'team-0123456789', WORK_API_KEY: 'key-of-work' })
  const protocol = dialect === 'local' ? 'openai' : dialect
  const extras = { headers: { 'X-Team': 'id ${TEAM}' }, body: { metadata: { user_id: 'a' }, stream_options: null } }
  const { sendRequest } = await startProviders({ work: { baseURL: server.url, protocol, ...extras } })
  await sendRequest('work')
  expect(server.requests[0]).toMatchObject({ headers: { 'x-team': 'id team-0123456789' }, metadata: { user_id: 'a' } })
  expect(server.requests[0]).not.toHaveProperty('stream_options')
})

test('the value of a header variable is redacted from server errors', async () => {
  const server = await startMockServer('local', [{ status: 400, json: { error: { message: 'Bad team-0123456789' } } }])
  stubEnv({ TEAM: 'team-0123456789' })
  const { sendRequest } = await startProviders({ work: { baseURL: server.url, headers: { 'X-Team': '${TEAM}' } } })
  expect((await sendRequest('work')).message).toMatch(/Bad (?!team-0123456789)/)
})

test('a missing header variable is named, and nothing is sent', async () => {
  const server = await startMockServer('local')
  const { sendRequest } = await startProviders({
    work: { baseURL: server.url, headers: { 'X-Team': '${UNSET_TEAM}' } },
  })
  expect([(await sendRequest('work')).message, server.requests]).toEqual([expect.stringContaining('UNSET_TEAM'), []])
})

test.each([
  [{ body: { messages: [] } }, /cannot set "messages"/],
  [{ headers: { 'X Team': 'a' } }, /valid HTTP names/],
  [{ headers: { 'X-Key': '${OPENAI_API_KEY}' } }, /only to its own provider/],
])('the provider settings %j are rejected', async (settings, cause) => {
  await expect(startProviders({ work: { baseURL: 'http://127.0.0.1:1', ...settings } })).rejects.toThrow(cause)
})

test.each([
  ['anthropic/claude-opus-5.6', { type: 'ephemeral' }],
  ['~anthropic/claude-opus-latest', { type: 'ephemeral' }],
  ['qwen/qwen4-max', { type: 'ephemeral' }],
  ['openai/gpt-6.2-sol', undefined],
])('OpenRouter receives the session id, and for %s the cache_control %j', async (model, expected) => {
  const server = await mockProvider('openrouter')
  const { sendRequest } = await startProviders()
  await sendRequest('openrouter', { model, sessionId: 'abc' })
  expect([server.requests[0].cache_control, server.requests[0].headers['x-session-id']]).toEqual([expected, 'abc'])
})

test('Gemini receives inclusive bounds in tool schemas', async () => {
  const server = await mockProvider('gemini')
  const { sendRequest } = await startProviders()
  const properties = { count: { type: 'integer', exclusiveMinimum: 0 }, exclusiveMinimum: { type: 'number' } }
  await sendRequest('gemini', { tools: [{ name: 'a', description: 'A.', parameters: { type: 'object', properties } }] })
  expect(server.requests[0].tools[0].function.parameters.properties).toEqual({
    count: { type: 'integer', minimum: 1 },
    exclusiveMinimum: { type: 'number' },
  })
})
