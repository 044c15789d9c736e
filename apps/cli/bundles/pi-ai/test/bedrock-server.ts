import { once } from 'node:events'
import { createServer } from 'node:http2'
import { json } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import { expect, onTestFinished } from 'vitest'

const STRING_HEADER_TYPE = 7

function encodeUint32(value) {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

const appendChecksum = (bytes) => Buffer.concat([bytes, encodeUint32(crc32(bytes))])

/** Encodes one message of `application/vnd.amazon.eventstream`. */
function encodeEvent([type, payload]) {
  const fields = { ':message-type': 'event', ':event-type': type, ':content-type': 'application/json' }
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) => [
      Buffer.of(name.length),
      Buffer.from(name),
      Buffer.of(STRING_HEADER_TYPE, 0, value.length),
      Buffer.from(value),
    ]),
  )
  const body = Buffer.from(JSON.stringify(payload))
  const lengths = [16 + headers.length + body.length, headers.length].map(encodeUint32)
  return appendChecksum(Buffer.concat([appendChecksum(Buffer.concat(lengths)), headers, body]))
}

/** Returns the events of a reply. Each block is `{ start?, deltas }`. */
export function createReply(stopReason, ...blocks) {
  const events = blocks.flatMap(({ start, deltas }, contentBlockIndex) => [
    ...(start ? [['contentBlockStart', { contentBlockIndex, start }]] : []),
    ...deltas.map((delta) => ['contentBlockDelta', { contentBlockIndex, delta }]),
    ['contentBlockStop', { contentBlockIndex }],
  ])
  const usage = { inputTokens: 10_000, outputTokens: 1000, totalTokens: 11_000 }
  return {
    events: [
      ['messageStart', { role: 'assistant' }],
      ...events,
      ['messageStop', { stopReason }],
      ['metadata', { usage }],
    ],
  }
}

/** Starts a ConverseStream server. A reply is `{ events, staysOpen? }` or `{ status, errorType, message }`. */
export async function startBedrockServer(replies) {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, authorization: request.headers.authorization, ...(await json(request)) })
    expect(request.url).toMatch(/^\/model\/[^/]+\/converse-stream$/)
    const { events, staysOpen, status, errorType, message } = replies.shift()
    if (!events) return response.writeHead(status, { 'x-amzn-errortype': errorType }).end(JSON.stringify({ message }))
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' })
    for (const event of events) response.write(encodeEvent(event))
    if (!staysOpen) response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { requests, url: `http://127.0.0.1:${server.address().port}` }
}
