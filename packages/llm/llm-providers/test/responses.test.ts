import { createTextBlock } from '@dsh/llm'
import { createTextMessage, formatMessagesSse, Machine, startResponsesServer } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { createImageBlock, mockResponses, READ, startProviders } from './setup.ts'

const MODEL = 'openai/gpt-6.2-sol'
const createReasoningReply = () => ({ reasoning: 'Hm.', text: 'Reading.', calls: [READ] })
const getTypes = ({ input }) => input.map(({ type }) => type)
const CALL = { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'read', arguments: '{"a":1}' }
const MESSAGE = { type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text: 'Hi' }] }
const createItemEvent = (state, item) => ({ type: `response.output_item.${state}`, output_index: 0, item })
const createCompletedEvent = (output = []) => ({ type: 'response.completed', response: { output } })

async function decodeEvents(...events) {
  await mockResponses([{ raw: formatMessagesSse(...events) }])
  return (await startProviders()).sendRequest(MODEL)
}

test('output items are replayed unchanged and in order, also after a JSON round trip', async () => {
  const args = '{"id": 1234567890123456789}'
  const server = await mockResponses([
    { reasoning: '好', text: ['a', 'b'], calls: [READ, { name: 'read', args }], bytewise: true },
  ])
  const { runStep, sendRequest, messages } = await startProviders()
  const { reply } = await runStep(MODEL)
  await sendRequest(MODEL, { messages: JSON.parse(JSON.stringify(messages)) })
  expect(reply.content.slice(0, 2)).toEqual([{ type: 'reasoning', text: '好' }, createTextBlock('ab')])
  expect(server.rejections).toEqual([])
  expect(server.requests[1].input.slice(1)).toMatchObject([
    { type: 'reasoning', id: 'rs_0', encrypted_content: expect.any(String) },
    { type: 'message', id: 'msg_0_reasoned', phase: 'commentary' },
    { type: 'function_call', id: 'fc_0_0_reasoned', call_id: 'call_0_0' },
    { type: 'function_call', arguments: args },
    { type: 'function_call_output', call_id: 'call_0_0', output: 'text' },
    { type: 'function_call_output', call_id: 'call_0_1' },
  ])
})

test('each request body extends the previous one', async () => {
  const server = await mockResponses(createReasoningReply)
  const { runStep } = await startProviders()
  for (let step = 0; step < 3; step++) await runStep(MODEL)
  const [first, second, third] = server.requests.map(({ raw }) => raw.slice(0, -2))
  expect([second.startsWith(first), third.startsWith(second)]).toEqual([true, true])
  expect(server.requests[2]).toMatchObject({ store: false, prompt_cache_key: 's', instructions: 'Be brief.' })
})

test("another model's history has no reasoning or item ids, and keeps its call ids", async () => {
  const server = await mockResponses(createReasoningReply)
  const { runStep } = await startProviders()
  await runStep(MODEL)
  await runStep('openai/gpt-7')
  expect(server.rejections).toEqual([])
  expect(server.requests[1].input.slice(1, 3)).toEqual([
    { type: 'message', role: 'assistant', content: 'Reading.' },
    { type: 'function_call', call_id: 'call_0_0', name: 'read', arguments: JSON.stringify(READ.args) },
  ])
})

test('reasoning is omitted after the server rejects its encrypted content', async () => {
  const server = await mockResponses(createReasoningReply)
  const { runStep, messages } = await startProviders()
  await runStep(MODEL)
  messages[1] = structuredClone(messages[1])
  messages[1].source.replayState.items[0].encrypted_content = 'of another account'
  expect([(await runStep(MODEL)).kind, (await runStep(MODEL)).kind]).toEqual(['tool-calls', 'tool-calls'])
  expect(server.rejections).toHaveLength(1)
})

test('a reply that a plugin rewrote is sent as rewritten', async () => {
  const server = await mockResponses([{ reasoning: 'Hm.', text: 'original' }])
  const { runStep, messages } = await startProviders()
  await runStep(MODEL)
  messages[1] = { ...messages[1], content: [createTextBlock('rewritten')] }
  await runStep(MODEL)
  expect(server.requests[1].input[1]).toEqual({ type: 'message', role: 'assistant', content: 'rewritten' })
})

test('reasoning that was cut off at the output limit is not replayed', async () => {
  const server = await mockResponses([{ reasoning: 'Hm.', finish: 'max_output_tokens' }])
  const { runStep } = await startProviders()
  expect((await runStep(MODEL)).kind).toBe('max-tokens')
  await runStep(MODEL)
  expect([server.rejections, getTypes(server.requests[1])]).toEqual([[], ['message', 'message', 'message']])
})

test('images are sent in messages and in tool results', async () => {
  const server = await mockResponses([{ calls: [READ] }])
  const { runStep, messages } = await startProviders()
  messages[0] = { ...createTextMessage('See'), content: [createImageBlock('a')] }
  await runStep(MODEL, {}, [createTextBlock('An image.'), createImageBlock('b')])
  await runStep(MODEL)
  const { input } = server.requests[1]
  expect(input[0].content).toMatchObject([{ type: 'input_image', image_url: `data:image/png;base64,${btoa('a')}` }])
  expect(input[2].output.map(({ type }) => type)).toEqual(['input_text', 'input_image'])
})

test.each([
  [
    MODEL,
    { reasoningEffort: 'high' },
    { reasoning: { effort: 'high', summary: 'auto' }, include: ['reasoning.encrypted_content'] },
  ],
  [MODEL, { reasoningEffort: 'off' }, { reasoning: { effort: 'low' } }],
  [MODEL, { purpose: 'session-title', maxTokens: 5 }, { reasoning: { effort: 'low' }, max_output_tokens: 16 }],
  ['openai/gpt-7', { reasoningEffort: 'off' }, { reasoning: { effort: 'none' }, temperature: 0.5 }],
  ['openai/gpt-4.1', {}, { temperature: 0.5 }],
])('%s with %j sends %j', async (model, request, expected) => {
  const server = await mockResponses()
  const { sendRequest } = await startProviders({
    openai: { protocol: 'openai-responses', body: { service_tier: 'flex' } },
  })
  await sendRequest(model, { temperature: 0.5, ...request })
  expect(server.rejections).toEqual([])
  expect(server.requests[0]).toMatchObject({ ...expected, service_tier: 'flex' })
})

test.each([
  ['xai', 'grok-4.7'],
  ['azure-openai', 'gpt-6.2-sol'],
])('%s runs a tool loop', async (provider, model) => {
  const server = await mockResponses(createReasoningReply, provider)
  const { runStep } = await startProviders({ [provider]: { protocol: 'openai-responses' } })
  for (let step = 0; step < 2; step++) await runStep(`${provider}/${model}`)
  expect([server.rejections, getTypes(server.requests[1])[1]]).toEqual([[], 'reasoning'])
})

test('cache reads and writes are subtracted from the input, and priced', async () => {
  const details = { input_tokens_details: { cached_tokens: 600, cache_write_tokens: 300 } }
  await mockResponses([{ text: 'ok', usage: { input_tokens: 1000, output_tokens: 7, ...details } }])
  const { usage } = await (await startProviders()).sendRequest(MODEL)
  expect(usage).toMatchObject({ inputTokens: 100, cacheReadTokens: 600, cacheWriteTokens: 300, outputTokens: 7 })
  expect(usage.costUsd).toBeGreaterThan(0)
})

test.each([
  ['a cut stream', [createItemEvent('done', MESSAGE)], 'TRANSPORT'],
  ['a call without its done event', [createItemEvent('added', CALL), createCompletedEvent([CALL])], 'SERVER'],
  [
    'an incomplete call',
    [createItemEvent('done', { ...CALL, status: 'incomplete' }), createCompletedEvent()],
    'SERVER',
  ],
  ['an empty response', [createCompletedEvent()], 'EMPTY_RESPONSE'],
  [
    'a content filter',
    [{ type: 'response.incomplete', response: { incomplete_details: { reason: 'content_filter' } } }],
    'CONTENT_FILTER',
  ],
  ['an unknown reason', [createItemEvent('done', MESSAGE), { type: 'response.incomplete', response: {} }], 'SERVER'],
  [
    'a failed response',
    [{ type: 'response.failed', response: { error: { code: 'rate_limit_exceeded', message: 'Slow down' } } }],
    'RATE_LIMIT',
  ],
  [
    'an error event',
    [
      {
        type: 'error',
        code: 'context_length_exceeded',
        message: 'Your input exceeds the context window of this model.',
      },
    ],
    'CONTEXT_WINDOW_EXCEEDED',
  ],
])('%s is a failure', async (_, events, code) => {
  expect(await decodeEvents(...events)).toMatchObject({ kind: 'error', code })
})

test.each([
  ['only in its done event', [createItemEvent('done', MESSAGE), createCompletedEvent()]],
  ['only in the completed response', [createCompletedEvent([MESSAGE])]],
  ['as a refusal', [{ type: 'response.refusal.delta', output_index: 0, delta: 'Hi' }, createCompletedEvent()]],
])('text that arrives %s is kept', async (_, events) => {
  expect((await decodeEvents(...events)).reply.content).toEqual([createTextBlock('Hi')])
})

test('encrypted content that arrives only in the completed response is kept', async () => {
  const reasoning = { type: 'reasoning', id: 'rs', summary: [] }
  const { reply } = await decodeEvents(
    createItemEvent('done', reasoning),
    { ...createItemEvent('done', MESSAGE), output_index: 1 },
    createCompletedEvent([{ ...reasoning, encrypted_content: 'late' }, MESSAGE]),
  )
  expect(reply.source.replayState.items[0].encrypted_content).toBe('late')
})

test('the command replays reasoning after --continue', async () => {
  const testEnvironment = new Machine({ a: 'file text' })
  const server = await startResponsesServer([createReasoningReply()])
  onTestFinished(() => server.close())
  Object.assign(testEnvironment.env, { OPENAI_API_KEY: 'sk-openai-0123456789', OPENAI_BASE_URL: server.url })
  expect(await testEnvironment.headless('--model', MODEL, 'Read a')).toMatchObject({ code: 0, stdout: 'done\n' })
  await testEnvironment.headless('--continue', 'Again')
  expect([server.rejections, getTypes(server.requests[2]).includes('reasoning')]).toEqual([[], true])
  expect(server.requests[2].raw.startsWith(server.requests[1].raw.slice(0, -2))).toBe(true)
})
