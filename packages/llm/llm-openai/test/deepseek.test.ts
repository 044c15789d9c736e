import { createToolResultMessage, countPromptTokens, createTextBlock } from '@dsh/llm'
import { afterEach, expect, test, vi } from 'vitest'
import { KEY, startDeepSeek, createUserText } from './setup.ts'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

test('later requests resend reasoning and tool calls and hit the prompt cache', async () => {
  const read = { name: 'read', args: '{ "file_path": "a" }' }
  const { sendRequest, server } = await startDeepSeek([{ reasoning: 'Look first.', calls: [read] }, { calls: [read] }])
  const messages = [createUserText('Read a.')]
  const runStep = () => sendRequest({ system: 'Be brief.', messages, sessionId: 's' })
  const first = await runStep()
  messages.push(first.reply, createToolResultMessage('call_0_0', [createTextBlock('one')], false))
  const second = await runStep()
  messages.push(second.reply, createToolResultMessage('call_1_0', [], false))
  const third = await runStep()

  expect([first.kind, third.kind, third.blocks]).toEqual(['tool-calls', 'stop', [createTextBlock('done')]])
  const createWireCalls = (id) => [{ id, type: 'function', function: { name: 'read', arguments: read.args } }]
  expect(server.requests[2].messages).toEqual([
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Read a.' },
    { role: 'assistant', content: '', reasoning_content: 'Look first.', tool_calls: createWireCalls('call_0_0') },
    { role: 'tool', tool_call_id: 'call_0_0', content: 'one' },
    { role: 'assistant', content: '', reasoning_content: '', tool_calls: createWireCalls('call_1_0') },
    { role: 'tool', tool_call_id: 'call_1_0', content: '(no output)' },
  ])
  expect(server.requests[2].raw.startsWith(server.requests[1].raw.slice(0, -2))).toBe(true)
  expect(third.usage.cacheReadTokens).toBe(countPromptTokens(second.usage))
})

test.each([
  [undefined, 'enabled', 'high'],
  ['off', 'disabled', undefined],
  ['none', 'disabled', undefined],
  ['minimal', 'enabled', 'low'],
  ['medium', 'enabled', 'high'],
  ['xhigh', 'enabled', 'high'],
  ['max', 'enabled', 'max'],
])('the effort %s sends thinking %s with reasoning_effort %s', async (reasoningEffort, type, expectedEffort) => {
  const { sendRequest, server } = await startDeepSeek()
  await sendRequest({ reasoningEffort })
  expect([server.requests[0].thinking.type, server.requests[0].reasoning_effort]).toEqual([type, expectedEffort])
})

test('an invalid effort fails before the request and lists the valid efforts', async () => {
  const { sendRequest, server } = await startDeepSeek()
  expect((await sendRequest({ reasoningEffort: 'hard' })).message).toMatch(/"hard".*off, low, high, max/)
  expect(server.requests).toEqual([])
})

test('a session-title request disables thinking', async () => {
  const { sendRequest, server } = await startDeepSeek()
  await sendRequest({ purpose: 'session-title', tools: [] })
  expect(server.requests[0].thinking).toEqual({ type: 'disabled' })
})

test.each([
  ['2027-01-04T02:00:00Z', 1.506],
  ['2027-01-04T05:00:00Z', 0.753],
  ['2027-01-03T02:00:00Z', 0.753],
])('at %s one million each of uncached, cached and output tokens cost $%d', async (now, cost) => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) })
  const { sendRequest } = await startDeepSeek([
    { text: 'ok', usage: { prompt_tokens: 2e6, prompt_cache_hit_tokens: 1e6, completion_tokens: 1e6 } },
  ])
  expect((await sendRequest()).usage).toMatchObject({
    inputTokens: 1e6,
    cacheReadTokens: 1e6,
    costUsd: expect.closeTo(cost),
  })
})

test('an unknown model id is forwarded without a price or token limit', async () => {
  const { sendRequest, server } = await startDeepSeek()
  const { usage } = await sendRequest({ model: 'deepseek-next' })
  expect([server.requests[0].model, server.requests[0].max_tokens]).toEqual(['deepseek-next', undefined])
  expect(usage).not.toHaveProperty('costUsd')
})

test('config.models adds models and overrides built-in entries', async () => {
  const { ctx } = await startDeepSeek([], {
    models: [{ id: 'deepseek-flash', contextWindow: 500_000 }, { id: 'mine' }],
  })
  expect(await ctx.llm.resolveModelInfo('deepseek-official', 'deepseek-flash')).toMatchObject({
    context: { contextWindow: 500_000 },
    defaultMaxTokens: 131_072,
  })
  expect((await ctx.llm.listModels('deepseek-official')).map(({ id }) => id)).toContain('mine')
})

test.each(['', '/', '/v1', '/v1/', '/v1/chat/completions'])('the base URL may end in "%s"', async (suffix) => {
  const { sendRequest, server } = await startDeepSeek([], { apiKey: undefined, baseURL: undefined })
  vi.stubEnv('DEEPSEEK_BASE_URL', server.url + suffix)
  vi.stubEnv('DEEPSEEK_API_KEY', ` ${KEY}\r\n`)
  expect((await sendRequest()).kind).toBe('stop')
})

test('the missing-key error names the command and the variable', async () => {
  vi.stubEnv('DEEPSEEK_API_KEY', '')
  const { sendRequest } = await startDeepSeek([], { apiKey: undefined })
  expect(await sendRequest()).toMatchObject({
    code: 'MISSING_CREDENTIAL',
    message: expect.stringMatching(/dsh auth set deepseek.*DEEPSEEK_API_KEY/),
  })
})

test('a stored key applies to the next request', async () => {
  vi.stubEnv('DEEPSEEK_API_KEY', '')
  const { ctx, sendRequest } = await startDeepSeek([], { apiKey: undefined })
  await sendRequest()
  await ctx.credentials.set('DEEPSEEK_API_KEY', KEY)
  expect((await sendRequest()).kind).toBe('stop')
})

test.each([
  [
    'an invalid key that the server echoes',
    { apiKey: 'sk-secret-wrong' },
    /401.*\[redacted:\w{8}\].*\nCheck the key in apiKey/,
  ],
  ['a key with a line break', { apiKey: 'sk-secret\nmore' }, /Copy it again/],
  ['a key given as the base URL', { baseURL: 'sk-secret' }, /baseURL .* must be a URL/],
])('%s is reported without revealing the key', async (_case, config, explanation) => {
  const { sendRequest } = await startDeepSeek([], config)
  const { message } = await sendRequest()
  expect(message).toMatch(explanation)
  expect(message).not.toContain('sk-secret')
})

test('unloading removes the provider and aborts its requests', async () => {
  const { ctx, fiber, sendRequest, server } = await startDeepSeek([{ text: 'a' }, { text: 'b', hang: true }])
  await sendRequest()
  expect((await sendRequest({}, () => void fiber.dispose())).code).toBe('TRANSPORT')
  expect([ctx.llm.listProviders(), server.requests.length]).toEqual([[], 2])
})
