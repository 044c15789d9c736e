import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { createTextBlock } from '@dsh/llm'
import { createDelta, formatSse, startModelServer } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { startDeepSeek, createUserText } from './setup.ts'

const ANSWER = formatSse(createDelta({ content: 'ok' }, 'stop'), '[DONE]')
const createErrorReply = (message, code) => ({ json: { error: { message, code } } })

async function* repeatChunk(chunk, count, last = '') {
  for (let n = 0; n < count; n++) yield await sleep(20, chunk)
  yield last
}

test.each([
  [400, createErrorReply('Bad field'), 'INVALID_REQUEST'],
  [400, createErrorReply('Content Exists Risk'), 'CONTENT_FILTER'],
  [400, createErrorReply('Input token exceed the limit', 'quota_limit_reached'), 'CONTEXT_WINDOW_EXCEEDED'],
  [400, createErrorReply('Too long', 'context_length_exceeded'), 'CONTEXT_WINDOW_EXCEEDED'],
  [400, { json: [createErrorReply('The input token count (9) exceeds the maximum').json] }, 'CONTEXT_WINDOW_EXCEEDED'],
  [413, { raw: '' }, 'CONTEXT_WINDOW_EXCEEDED'],
  [402, createErrorReply('Insufficient Balance'), 'QUOTA'],
  [403, createErrorReply('Forbidden'), 'AUTH'],
  [408, { raw: '' }, 'TIMEOUT'],
  [422, createErrorReply('Bad parameter'), 'INVALID_REQUEST'],
  [429, createErrorReply('Slow down'), 'RATE_LIMIT'],
  [429, createErrorReply('No more', 'insufficient_quota'), 'QUOTA'],
  [502, { raw: '<html>Bad gateway', cut: true }, 'SERVER'],
])('%d with %j is %s', async (status, reply, code) => {
  const { sendRequest } = await startDeepSeek([{ status, ...reply }])
  expect(await sendRequest()).toMatchObject({ kind: 'error', status, code })
})

test('a prompt plus maxTokens above the context window is an overflow', async () => {
  const { sendRequest } = await startDeepSeek([], {}, { contextWindow: 1000 })
  const request = { messages: [createUserText('x'.repeat(2000))] }
  expect((await sendRequest({ ...request, maxTokens: 500 })).code).toBe('CONTEXT_WINDOW_EXCEEDED')
  expect((await sendRequest({ ...request, maxTokens: 100 })).kind).toBe('stop')
})

test('the failure includes Retry-After and the request id', async () => {
  const { sendRequest } = await startDeepSeek([
    { status: 429, headers: { 'retry-after': '12', 'x-request-id': 'r1' } },
    { status: 503, headers: { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() } },
  ])
  expect(await sendRequest()).toMatchObject({ providerRetryAfterMs: 12_000, requestId: 'r1' })
  expect((await sendRequest()).providerRetryAfterMs).toBeGreaterThan(3_000_000)
})

test('a server error message is truncated and escaped', async () => {
  const { sendRequest } = await startDeepSeek([{ status: 500, raw: `\u001b[2J${'long\n'.repeat(50_000)}` }])
  expect((await sendRequest()).message).toMatch(/^DeepSeek answered 500: \\x1b\[2J[a-z ]{1,400}…$/)
})

test('a redirect is not followed', async () => {
  const other = await startModelServer()
  onTestFinished(() => other.close())
  const { sendRequest } = await startDeepSeek([{ status: 307, headers: { location: `${other.url}/chat/completions` } }])
  expect((await sendRequest()).message).toMatch(/redirected to .* correct the base URL/)
  expect([other.requests, other.rejections]).toEqual([[], []])
})

test('a connection-refused error names the host', async () => {
  const { sendRequest, server } = await startDeepSeek()
  await server.close()
  expect(await sendRequest()).toMatchObject({
    code: 'CONNECTION_REFUSED',
    message: expect.stringContaining(new URL(server.url).host),
  })
})

test('consecutive requests reuse one connection', async () => {
  const { sendRequest, server } = await startDeepSeek()
  for (let step = 0; step < 5; step++) await sendRequest()
  expect(new Set(server.requests.map(({ port }) => port)).size).toBe(1)
})

test('a connection that the server has dropped is replaced', async () => {
  const used = new Set()
  let dropped = 0
  const server = createServer(({ socket }, response) => {
    if (used.has(socket)) return void (dropped++, socket.destroy())
    used.add(socket)
    response.end(ANSWER)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const { sendRequest } = await startDeepSeek([], { baseURL: `http://127.0.0.1:${server.address().port}` })
  expect([(await sendRequest()).kind, (await sendRequest()).kind, dropped]).toEqual(['stop', 'stop', 1])
})

test.each([
  ['no data before the headers', () => new Promise(() => {}), 'idleTimeoutMs'],
  ['no data during the reply', () => ({ text: 'half', hang: true }), 'idleTimeoutMs'],
  ['endless comments', () => ({ raw: repeatChunk(': keep-alive\n\n', Infinity) }), 'payloadTimeoutMs'],
  [
    'endless empty deltas',
    () => ({ raw: repeatChunk(formatSse(createDelta({ content: '' })), Infinity) }),
    'payloadTimeoutMs',
  ],
])('%s is a timeout', async (_case, script, setting) => {
  const { sendRequest } = await startDeepSeek(script, { [setting]: 100 })
  expect(await sendRequest()).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining(setting) })
})

test('SSE comments reset the idle timeout', async () => {
  const { sendRequest } = await startDeepSeek([{ raw: repeatChunk(': keep-alive\n\n', 60, ANSWER) }], {
    idleTimeoutMs: 1000,
  })
  expect((await sendRequest()).kind).toBe('stop')
})

test('cancellation retains the partial reply and does not affect the next request', async () => {
  const { sendRequest } = await startDeepSeek([{ text: 'half', hang: true }])
  const controller = new AbortController()
  const cancelled = await sendRequest({ signal: controller.signal }, () => controller.abort())
  expect(cancelled).toMatchObject({ kind: 'aborted', blocks: [createTextBlock('half')] })
  expect((await sendRequest()).kind).toBe('stop')
})

test('cancelling before the headers does not send the request again', async () => {
  const controller = new AbortController()
  const { sendRequest, server } = await startDeepSeek((_request, step) =>
    step ? new Promise(() => controller.abort()) : undefined,
  )
  await sendRequest()
  expect((await sendRequest({ signal: controller.signal })).kind).toBe('aborted')
  expect(server.requests).toHaveLength(2)
})
