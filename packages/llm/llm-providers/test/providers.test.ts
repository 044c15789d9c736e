import { createTextBlock } from '@dsh/llm'
import { ScriptedModel, createTextMessage } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createImageBlock, READ, startMockServer, mockProvider, startProviders, stubEnv } from './setup.ts'

const getReplies = ({ messages }) => messages.filter(({ role }) => role === 'assistant')

test.each(['openai', 'gemini', 'openrouter', 'anthropic', 'ollama'])('%s needs no settings', async (provider) => {
  const server = await mockProvider(provider, [{ reasoning: 'Look at it.', calls: [READ, READ] }])
  const { runStep } = await startProviders()
  const request = { maxTokens: 4096, reasoningEffort: 'low' }
  expect([(await runStep(provider, request)).kind, (await runStep(provider, request)).kind]).toEqual([
    'tool-calls',
    'stop',
  ])
  expect(server.rejections).toEqual([])
  expect(server.requests[1].raw.startsWith(server.requests[0].raw.slice(0, -2))).toBe(true)
  expect(server.requests[0].raw).toMatch(/effort":"low"/)
})

test('a missing key names the command and the variable, and nothing is sent', async () => {
  const server = await mockProvider('openai')
  stubEnv({ OPENAI_API_KEY: '' })
  const { ctx, sendRequest } = await startProviders()
  const refs = Object.fromEntries(ctx.llm.listProviders().map(({ id, keyRef }) => [id, keyRef]))
  expect(refs).toMatchObject({ openai: 'OPENAI_API_KEY', ollama: undefined })
  expect((await sendRequest('openai')).message).toMatch(/dsh auth set openai.*OPENAI_API_KEY/)
  expect([server.requests, server.rejections]).toEqual([[], []])
})

test('a custom provider is never sent the key of another provider', async () => {
  const server = await startMockServer('local')
  stubEnv({ OPENAI_API_KEY: 'key-of-openai', DEEPSEEK_API_KEY: 'key-of-deepseek' })
  const { ctx, sendRequest } = await startProviders({ 'my-box': { baseURL: server.url } })
  await sendRequest('my-box')
  await ctx.credentials.set('MY_BOX_API_KEY', 'mine')
  await sendRequest('my-box')
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer mine'])
})

test.each([
  [{ mine: {} }, /providers\.mine: it needs a baseURL/],
  [{ mine: { baseURL: 'localhost:1' } }, /must start with http/],
  [{ mine: { baseUrl: 'http://127.0.0.1:1' } }, /Did you mean "baseURL"/],
  [{ OpenAI: {} }, /lower-case/],
  [{ mine: { baseURL: 'http://127.0.0.1:1', apiKeyEnv: 'OPENAI_API_KEY' } }, /only to its own provider/],
  [{ deepseek: { baseURL: 'http://127.0.0.1:1' } }, /DEEPSEEK_API_KEY is sent only/],
  [{ openai: { apiKeyEnv: 'sk-secret' } }, /name of a variable/],
])('the settings %j are rejected', async (settings, cause) => {
  const { message } = await startProviders(settings).catch((error) => error)
  expect(message).toMatch(cause)
  expect(message).not.toContain('sk-secret')
})

test('changed settings apply to the next request', async () => {
  const [first, second] = [await startMockServer('local'), await startMockServer('anthropic')]
  stubEnv({ MINE_API_KEY: 'mine' })
  const { ctx, sendRequest } = await startProviders()
  await ctx.settings.update('providers', { mine: { baseURL: first.url } })
  await sendRequest('mine')
  const models = [{ id: 'model', contextWindow: 9000, efforts: ['low'] }]
  await ctx.settings.update('providers', { mine: { baseURL: `${second.url}/v1`, protocol: 'anthropic', models } })
  await sendRequest('mine')
  expect([first.requests.length, second.requests.length]).toEqual([1, 1])
  expect((await ctx.llm.resolveModelInfo('mine', 'model')).context).toEqual({ contextWindow: 9000 })
  expect((await sendRequest('mine', { reasoningEffort: 'high' })).message).toMatch(/Use one of: low/)
  await ctx.settings.update('providers', { mine: { protocol: 'claude' } })
  expect((await sendRequest('mine')).message).toMatch(/"claude". Known protocols: openai, openai-responses, anthropic/)
  await ctx.settings.replace('providers', {})
  expect((await sendRequest('mine')).code).toBe('NO_ADAPTER')
})

test("a bundle's adapter overrides a well-known provider", async () => {
  const server = await mockProvider('ollama')
  const { ctx, sendRequest } = await startProviders()
  const dispose = ctx.llm.registerAdapter(['ollama'], new ScriptedModel())
  await sendRequest('ollama')
  expect(server.requests).toHaveLength(0)
  await dispose()
  await sendRequest('ollama')
  expect(server.requests).toHaveLength(1)
})

test('Gemini signatures are resent only to the model that produced them', async () => {
  const server = await mockProvider('gemini', [{ calls: [READ], finish: 'stop' }])
  const { runStep } = await startProviders()
  for (const model of ['pro', 'pro', 'flash']) await runStep(`gemini/${model}`)
  const signatures = server.requests
    .slice(1)
    .map((request) => getReplies(request)[0].tool_calls[0].extra_content.google.thought_signature)
  expect(signatures).toEqual(['pro signed read', 'skip_thought_signature_validator'])
})

test("OpenRouter's reasoning details and reported cost are preserved", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5, cost: 0.25 }
  const server = await mockProvider('openrouter', [{ reasoning: 'One two three.', calls: [READ], usage }])
  const { runStep } = await startProviders({ openrouter: { models: [{ id: 'a', prices: { input: 1, output: 1 } }] } })
  expect((await runStep('openrouter/a')).usage.costUsd).toBe(0.25)
  await runStep('openrouter/a')
  await runStep('openrouter/b')
  const details = server.requests.slice(1).map((request) => getReplies(request)[0].reasoning_details)
  expect(details).toMatchObject([[{ text: 'One two three.', signature: 'a signed One two three.' }], undefined])
})

test('prompt truncation by the server is reported once', async () => {
  const truncatedReply = { text: 'ok', usage: { prompt_tokens: 2048 } }
  await mockProvider('ollama', [{ text: 'ok' }, truncatedReply, truncatedReply])
  const { sendRequest, warnings } = await startProviders()
  const sendLongPrompt = () => sendRequest('ollama', { messages: [createTextMessage('word '.repeat(10_000))] })
  await sendLongPrompt()
  expect(warnings).toEqual([])
  await sendLongPrompt()
  await sendLongPrompt()
  expect(warnings).toEqual([expect.stringMatching(/counted 2048 tokens .* may have truncated/)])
})

test('a result image is read once and encoded per provider, or replaced with a placeholder', async () => {
  const [openai, anthropic, ollama] = [
    await mockProvider('openai', [{ calls: [READ] }]),
    await mockProvider('anthropic'),
    await mockProvider('ollama'),
  ]
  const { runStep, reads } = await startProviders()
  await runStep('openai', {}, [createTextBlock('Two images.'), createImageBlock('pixels'), createImageBlock('lost')])
  for (const provider of ['openai', 'openai', 'anthropic', 'ollama']) await runStep(provider)

  const data = btoa('pixels')
  expect(openai.requests[2].messages.slice(3, 5)).toMatchObject([
    { role: 'tool', content: expect.stringMatching(/^Two images.\n.*no longer be read/) },
    { role: 'user', content: [{ type: 'text' }, { image_url: { url: `data:image/png;base64,${data}` } }] },
  ])
  expect(anthropic.requests[0].messages[2].content[0].content[1].source).toEqual({
    type: 'base64',
    media_type: 'image/png',
    data,
  })
  expect(ollama.requests[0].messages[3].content).toMatch(/cannot be shown/)
  expect(reads).toEqual(['pixels', 'pixels'])
})

test('a request rejected for its images is retried without them', async () => {
  const server = await mockProvider('ollama', [{ calls: [READ] }])
  const { runStep, warnings } = await startProviders({ ollama: { images: true } })
  await runStep('ollama', {}, [createImageBlock('pixels')])
  expect([(await runStep('ollama')).kind, (await runStep('ollama')).kind]).toEqual(['stop', 'stop'])
  expect(server.rejections).toHaveLength(1)
  expect(warnings).toEqual([expect.stringMatching(/retry without images/)])
})

test('a content filter error states that it will recur', async () => {
  await mockProvider('openai', [{ status: 400, json: { error: { message: 'Content Exists Risk' } } }])
  const { sendRequest } = await startProviders()
  expect((await sendRequest('openai')).message).toMatch(
    /Content Exists Risk\n.*again while that text is in the history/,
  )
})
