import { createTextBlock } from '@dsh/llm'
import { formatMessagesSse, createTextMessage } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { READ, mockProvider, startProviders, TOOLS } from './setup.ts'

const ADAPTIVE_MODEL = 'anthropic/claude-opus-4-7'
const BUDGETED_MODEL = 'anthropic/claude-sonnet-4-5-20250929'
const SUMMARIZED = { type: 'adaptive', display: 'summarized' }
const createThinkingReply = () => ({ reasoning: 'Hm.', calls: [READ] })
/** For each assistant message in a request, whether it starts with a thinking block. */
const getThinkingFlags = ({ messages }) =>
  messages.filter(({ role }) => role === 'assistant').map(({ content }) => content[0].type === 'thinking')

test('thinking blocks are resent unchanged and in order, also after a JSON round trip', async () => {
  const server = await mockProvider('anthropic', [
    { reasoning: '好', text: ['a', 'b'], redacted: true, calls: [READ, { name: 'read' }], bytewise: true },
    { reasoning: '', text: 'ok' },
  ])
  const { runStep, sendRequest, messages } = await startProviders()
  await runStep(ADAPTIVE_MODEL)
  await runStep(ADAPTIVE_MODEL)
  await sendRequest(ADAPTIVE_MODEL, { system: 'Be brief.', messages: JSON.parse(JSON.stringify(messages)) })
  expect(server.rejections).toEqual([])
  expect(getThinkingFlags(server.requests[2])).toEqual([true, true])
  expect(server.requests[2].messages[1].content).toMatchObject([
    { type: 'thinking', thinking: '好' },
    { type: 'text', text: 'ab' },
    { type: 'redacted_thinking' },
    { type: 'tool_use', input: READ.args },
    { type: 'tool_use', input: {} },
  ])
})

test.each([
  ['the system prompt', ADAPTIVE_MODEL, { system: 'Be long.' }],
  ['the tool list', ADAPTIVE_MODEL, { tools: Object.freeze([...TOOLS, { ...TOOLS[0], name: 'write' }]) }],
  ['the model', 'anthropic/claude-opus-4-6', {}],
])('a change of %s omits only the earlier thinking blocks', async (_what, model, change) => {
  const server = await mockProvider('anthropic', createThinkingReply)
  const { runStep } = await startProviders()
  await runStep(ADAPTIVE_MODEL)
  await runStep(model, change)
  await runStep(model, change)
  expect([server.rejections, getThinkingFlags(server.requests[2])]).toEqual([[], [false, true]])
})

test('rewriting a message omits only the thinking blocks after it', async () => {
  const server = await mockProvider('anthropic', createThinkingReply)
  const { runStep, messages } = await startProviders()
  await runStep(ADAPTIVE_MODEL)
  await runStep(ADAPTIVE_MODEL)
  messages[2] = { ...messages[2], content: [{ ...messages[2].content[0], content: [createTextBlock('pruned')] }] }
  await runStep(ADAPTIVE_MODEL)
  await runStep(ADAPTIVE_MODEL)
  expect([server.rejections, getThinkingFlags(server.requests[3])]).toEqual([[], [true, false, true]])
})

test('signatures are omitted after the server rejects one', async () => {
  const server = await mockProvider('anthropic', createThinkingReply)
  const { runStep, messages } = await startProviders()
  await runStep(ADAPTIVE_MODEL)
  messages[1] = structuredClone(messages[1])
  messages[1].source.replayState.seals[0].signature = 'of another account'
  expect([
    (await runStep(ADAPTIVE_MODEL)).kind,
    (await runStep(ADAPTIVE_MODEL)).kind,
    server.rejections.length,
  ]).toEqual(['tool-calls', 'tool-calls', 1])
})

test.each([
  [ADAPTIVE_MODEL, undefined, SUMMARIZED, undefined],
  [ADAPTIVE_MODEL, 'max', SUMMARIZED, { effort: 'max' }],
  ['anthropic/claude-fable-5', 'off', SUMMARIZED, { effort: 'low' }],
  ['anthropic/claude-opus-9', 'off', SUMMARIZED, { effort: 'low' }],
  ['anthropic/another-vendor', undefined, { type: 'adaptive' }, undefined],
  [ADAPTIVE_MODEL, 'off', { type: 'disabled' }, undefined],
  [BUDGETED_MODEL, 'low', { type: 'enabled', budget_tokens: 2048 }, undefined],
  [BUDGETED_MODEL, 'max', { type: 'enabled', budget_tokens: 32_000 }, undefined],
])('%s at effort %s sends thinking %j', async (model, reasoningEffort, ...expected) => {
  const server = await mockProvider('anthropic')
  await (await startProviders()).sendRequest(model, { reasoningEffort, temperature: 0.5 })
  expect([server.requests[0].thinking, server.requests[0].output_config]).toEqual(expected)
})

test('a budgeted model disables thinking only during a tool loop started by another model', async () => {
  const server = await mockProvider('anthropic', [createThinkingReply()])
  const { runStep } = await startProviders()
  for (const model of [ADAPTIVE_MODEL, BUDGETED_MODEL, BUDGETED_MODEL]) await runStep(model)
  expect(server.requests.map((request) => request.thinking?.type)).toEqual(['adaptive', undefined, 'enabled'])
})

test('requests set cache_control, and cache reads and writes are priced', async () => {
  const usage = { input_tokens: 1e6, cache_read_input_tokens: 1e6, cache_creation_input_tokens: 1e6 }
  const server = await mockProvider('anthropic', [{ text: 'ok', usage }])
  const { runStep } = await startProviders()
  expect((await runStep(BUDGETED_MODEL)).usage).toEqual({
    inputTokens: 1e6,
    cacheReadTokens: 1e6,
    cacheWriteTokens: 1e6,
    outputTokens: 20,
    costUsd: expect.closeTo(7.0503, 4),
  })
  const cacheControl = { cache_control: { type: 'ephemeral' } }
  expect(server.requests[0]).toMatchObject({ ...cacheControl, system: [cacheControl] })
})

const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }
const tooLong = { error: { message: 'prompt is too long: 9 tokens > 8 maximum' } }

test.each([
  ['overload inside a 200 stream', { raw: formatMessagesSse({ type: 'ping' }, overloaded) }, { code: 'SERVER' }],
  ['a 529', { status: 529, json: overloaded }, { code: 'SERVER' }],
  ['a cut stream', { text: 'half', cut: true }, { code: 'TRANSPORT' }],
  ['thinking alone', { reasoning: 'Hm.' }, { code: 'EMPTY_RESPONSE' }],
  ['a refusal', { text: 'No', finish: 'refusal' }, { code: 'CONTENT_FILTER' }],
  ['a long prompt', { status: 400, json: tooLong }, { code: 'CONTEXT_WINDOW_EXCEEDED' }],
  ['the output limit', { text: 'half', finish: 'max_tokens' }, { kind: 'max-tokens' }],
])('classifies %s', async (_case, reply, outcome) => {
  await mockProvider('anthropic', [reply])
  expect(
    await (await startProviders()).sendRequest(ADAPTIVE_MODEL, { messages: [createTextMessage('Hi')] }),
  ).toMatchObject(outcome)
})

test.each([
  ['claude-opus-9', 128_000, true],
  ['another-vendor', 32_000, undefined],
])('the unknown model %s gets max_tokens %d and eager_input_streaming %s', async (model, ...expected) => {
  const server = await mockProvider('anthropic')
  await (await startProviders()).sendRequest(`anthropic/${model}`)
  expect([server.requests[0].max_tokens, server.requests[0].tools[0].eager_input_streaming]).toEqual(expected)
})

test('a refusal reports its category and explanation', async () => {
  const delta = { stop_reason: 'refusal', stop_details: { category: 'cyber', explanation: 'Not allowed.' } }
  await mockProvider('anthropic', [
    { raw: formatMessagesSse({ type: 'message_delta', delta }, { type: 'message_stop' }) },
  ])
  expect((await (await startProviders()).sendRequest(ADAPTIVE_MODEL)).message).toContain('(cyber: Not allowed.)')
})
