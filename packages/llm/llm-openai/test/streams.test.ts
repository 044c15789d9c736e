import { createTextBlock } from '@dsh/llm'
import { createDelta, formatSse } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { startDeepSeek } from './setup.ts'

const decodeReply = async (reply) => (await startDeepSeek([reply])).sendRequest()
const createCallDelta = (index, id, name, args) =>
  createDelta({ tool_calls: [{ index, id, function: { name, arguments: args } }] })
const TEXT_DELTA = createDelta({ content: 'half' })
const STOP = createDelta({}, 'stop')
const USAGE = { prompt_tokens: 10, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } }
const A = '{"n":1}'
const B = '{"n":2}'

describe('two tool calls are distinguished', () => {
  test.each([
    [
      'when interleaved',
      [
        createCallDelta(0, 'a', 'x', '{"n"'),
        createCallDelta(1, 'b', 'y', '{"n"'),
        createCallDelta(0, '', null, ':1}'),
        createCallDelta(1, null, '', ':2}'),
      ],
    ],
    [
      'with no index',
      [
        createCallDelta(undefined, 'a', 'x', '{"n"'),
        createCallDelta(undefined, '', '', ':1}'),
        createCallDelta(undefined, 'b', 'y', B),
      ],
    ],
    [
      'at the same index',
      [createCallDelta(0, 'a', 'x', A), createCallDelta(0, 'b', 'y', ''), createCallDelta(0, undefined, undefined, B)],
    ],
    ['with no id', [createCallDelta(0, undefined, 'x', A), createCallDelta(1, undefined, 'y', B)]],
    ['with the same id', [createCallDelta(0, 'a', 'x', A), createCallDelta(1, 'a', 'y', B)]],
    ['with neither id nor index', [createCallDelta(undefined, '', 'x', A), createCallDelta(undefined, '', 'y', B)]],
    [
      'when id and name repeat',
      [createCallDelta(0, 'a', 'x', '{"n"'), createCallDelta(0, 'a', 'x', ':1}'), createCallDelta(1, 'b', 'y', B)],
    ],
    [
      'when one is sent twice',
      [createCallDelta(0, 'a', 'x', A), createCallDelta(1, 'b', 'y', B), createCallDelta(0, 'a', 'x', A)],
    ],
    ['with objects for arguments', [createCallDelta(0, 'a', 'x', { n: 1 }), createCallDelta(1, 'b', 'y', { n: 2 })]],
  ])('%s', async (_case, events) => {
    const { kind, blocks } = await decodeReply({ raw: formatSse(...events, STOP, '[DONE]') })
    expect(kind).toBe('tool-calls')
    expect(blocks).toMatchObject([
      { name: 'x', arguments: A },
      { name: 'y', arguments: B },
    ])
    expect(new Set(blocks.map(({ id }) => id).filter(Boolean)).size).toBe(2)
  })
})

test('arguments sent as an object keep a 64-bit integer', async () => {
  const event = createCallDelta(0, 'a', 'x', { id: JSON.rawJSON('1234567890123456789') })
  const { blocks } = await decodeReply({ raw: formatSse(event, STOP, '[DONE]') })
  expect(blocks[0].arguments).toBe('{"id":1234567890123456789}')
})

test.each(['reasoning_content', 'reasoning', 'reasoning_text'])('reasoning is read from %s', async (field) => {
  const { blocks } = await decodeReply({
    raw: formatSse(createDelta({ reasoning_content: '', [field]: 'Hm.' }), TEXT_DELTA, STOP),
  })
  expect(blocks).toEqual([{ type: 'reasoning', text: 'Hm.' }, createTextBlock('half')])
})

test.each([
  ['with the finish reason', [{ ...STOP, usage: USAGE }]],
  ['in the choice', [{ choices: [{ finish_reason: 'stop', usage: USAGE }] }]],
  ['in a later event', [STOP, { choices: [], usage: USAGE }, {}]],
])('usage is read when sent %s', async (_case, events) => {
  const { usage } = await decodeReply({ raw: [TEXT_DELTA, ...events, '[DONE]'].map((event) => formatSse(event)) })
  expect(usage).toMatchObject({ inputTokens: 6, cacheReadTokens: 4, outputTokens: 2 })
})

test.each([
  ['no [DONE]', { raw: formatSse(TEXT_DELTA, STOP) }],
  ['no last blank line', { raw: formatSse(TEXT_DELTA, STOP).trimEnd() }],
  ['CRLF', { raw: formatSse(TEXT_DELTA, STOP, '[DONE]').replaceAll('\n', '\r\n') }],
  ['the socket left open', { raw: formatSse(TEXT_DELTA, STOP), hang: true }],
  ['the socket left open after [DONE]', { raw: formatSse(TEXT_DELTA, STOP, '[DONE]'), hang: true }],
  ['a reset after the finish reason', { raw: formatSse(TEXT_DELTA, STOP), cut: true }],
])('a reply with %s is complete', async (_case, reply) => {
  expect(await decodeReply(reply)).toMatchObject({ kind: 'stop', blocks: [createTextBlock('half')] })
})

test.each([
  ['a dropped connection', { text: 'half', cut: true }, 'TRANSPORT'],
  ['an end with no finish reason', { raw: formatSse(TEXT_DELTA) }, 'TRANSPORT'],
  ['[DONE] with no finish reason', { raw: formatSse(TEXT_DELTA, '[DONE]') }, 'TRANSPORT'],
  ['an end inside an event', { raw: formatSse(TEXT_DELTA, STOP).slice(0, -12) }, 'TRANSPORT'],
  ['an event that is not JSON', { raw: formatSse(TEXT_DELTA, '{oops', STOP) }, 'SERVER'],
  [
    'an error event',
    { raw: formatSse(TEXT_DELTA, { error: { message: 'Overloaded', code: 503 } }, '[DONE]') },
    'SERVER',
  ],
  [
    'an error in the choice',
    { raw: formatSse({ choices: [{ error: { code: 429 }, finish_reason: 'error' }] }) },
    'RATE_LIMIT',
  ],
  ['an error as a 200', { json: { error: { message: 'Insufficient Balance' } } }, 'QUOTA'],
  ['a web page', { raw: '<html>Sign in</html>' }, 'INVALID_REQUEST'],
  ['only comments', { raw: ': keep-alive\n\n' }, 'EMPTY_RESPONSE'],
  ['only reasoning', { reasoning: 'Let me see.', text: '\n' }, 'EMPTY_RESPONSE'],
  ['a rejected tool call', { text: 'half', finish: 'function_call_filter: MALFORMED_FUNCTION_CALL' }, 'SERVER'],
  ['a lack of resources', { text: 'half', finish: 'insufficient_system_resource' }, 'SERVER'],
  ['a content filter', { text: 'half', finish: 'content_filter' }, 'CONTENT_FILTER'],
  ['an oversized line', { raw: `data: ${'x'.repeat(33 * 1024 * 1024)}`, hang: true }, 'SERVER'],
  [
    'an oversized reply',
    { raw: formatSse({ choices: [{ delta: { content: 'x'.repeat(1e6) } }] }).repeat(17), hang: true },
    'REPLY_TOO_LONG',
  ],
])('%s is a failure', async (_case, reply, code) => {
  expect(await decodeReply(reply)).toMatchObject({ kind: 'error', code })
})

test('finish_reason length yields max-tokens even with tool calls', async () => {
  expect((await decodeReply({ calls: [{ name: 'read', args: '{"fi' }], finish: 'length' })).kind).toBe('max-tokens')
})

test('multi-byte characters are decoded when sent one byte at a time', async () => {
  const text = '你好 😀\u2028é'
  expect((await decodeReply({ text, bytewise: true })).blocks).toEqual([createTextBlock(text)])
})

test('deltas that arrive together are merged', async () => {
  const text = Array.from({ length: 5000 }, (_, n) => `w${n} `)
  const { chunks, blocks } = await decodeReply({ text })
  expect(blocks).toEqual([createTextBlock(text.join(''))])
  expect(chunks.length).toBeLessThan(100)
})

test('the deltas concatenate to the text for any chunk size', async () => {
  let fragments
  const { sendRequest } = await startDeepSeek(() => ({ raw: fragments }))
  const texts = fc.array(fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', ' ', '好', '"}}]', 'content') }))
  await fc.assert(
    fc.property(texts, fc.integer({ min: 7, max: 400 }), async (extraTexts, size) => {
      const text = ['a', ...extraTexts]
      fragments = formatSse(...text.map((content) => createDelta({ content })), STOP).match(
        new RegExp(`[^]{1,${size}}`, 'g'),
      )
      const { chunks, blocks } = await sendRequest()
      expect(chunks.map((chunk) => chunk.text ?? '').join('')).toBe(text.join(''))
      expect(blocks).toEqual([createTextBlock(text.join(''))])
    }),
    { seed: 1, numRuns: 50 },
  )
})

test('content that is a list of text and thinking parts is kept', async () => {
  const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] }
  const deltas = [[thinking, { type: 'text', text: 'Not ' }], 'safe.'].map((content) => createDelta({ content }))
  const { blocks } = await decodeReply({ raw: formatSse(...deltas, createDelta({}, 'stop'), '[DONE]') })
  expect(blocks).toEqual([{ type: 'reasoning', text: 'Hm.' }, createTextBlock('Not safe.')])
})

test('cache writes are subtracted from the input', async () => {
  const usage = { prompt_tokens: 100, prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } }
  const reply = await decodeReply({ raw: formatSse({ ...createDelta({ content: 'a' }, 'stop'), usage }, '[DONE]') })
  expect(reply.usage).toMatchObject({ inputTokens: 10, cacheReadTokens: 60, cacheWriteTokens: 30 })
})
