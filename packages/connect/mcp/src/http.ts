import { request as http, type IncomingMessage } from 'node:http'
import { request as https } from 'node:https'
import { createProxyAgent, resolveProxy } from '@dsh/llm'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream'
import { attachResultText } from './results.ts'
import { MAX_MESSAGE_BYTES, MESSAGE_SIZE_ERROR } from './stdio.ts'

const CLOSE_TIMEOUT_MS = 1000
const NULL_BODY_STATUSES = [204, 205, 304]

/** Streamable HTTP. The SDK follows only same-origin redirects, so `headers` never reach another origin. */
export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(url: URL, headers: Record<string, string>) {
    super(url, { fetch: sendRequest, requestInit: { headers } })
  }

  override async close(): Promise<void> {
    const timer = setTimeout(() => void super.close(), CLOSE_TIMEOUT_MS)
    await this.terminateSession().catch(() => {})
    clearTimeout(timer)
    await super.close()
  }
}

/** Replaces `fetch`, which ignores the user's proxy and times out on an idle stream. */
async function sendRequest(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const url = new URL(address)
  const signal = init.signal ?? undefined
  const proxy = await resolveProxy(url)
  const agent = proxy && (await createProxyAgent(proxy, url, { signal }))
  const headers = { 'user-agent': 'dsh', ...Object.fromEntries(new Headers(init.headers)) }
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http)(
      url,
      { method: init.method, headers, agent, signal },
      resolve,
    )
    request.on('error', reject).end(init.body ?? undefined)
  })
  const { statusCode: status = 0, statusMessage: statusText } = response
  const fields = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)])
  if (NULL_BODY_STATUSES.includes(status)) response.resume()
  return new Response(NULL_BODY_STATUSES.includes(status) ? null : await readMessages(response), {
    status,
    statusText,
    headers: fields,
  })
}

/** The response body, with `attachResultText` applied to each message. */
async function readMessages(response: IncomingMessage): Promise<ReadableStream<Uint8Array> | string> {
  const contentType = response.headers['content-type']?.toLowerCase() ?? ''
  const body = createBodyStream(response)
  if (contentType.startsWith('application/json')) return attachResultText(await new Response(body).text())
  return contentType.startsWith('text/event-stream') ? rewriteEvents(body) : body
}

function rewriteEvents(body: ReadableStream<Uint8Array<ArrayBuffer>>): ReadableStream<Uint8Array> {
  let output: TransformStreamDefaultController<string>
  const serializer = new TransformStream<EventSourceMessage, string>({
    start: (controller) => void (output = controller),
    transform({ id, event, data }) {
      if (id !== undefined) output.enqueue(`id: ${id}\n`)
      if (event !== undefined) output.enqueue(`event: ${event}\n`)
      output.enqueue(`data: ${attachResultText(data).replaceAll('\n', '\ndata: ')}\n\n`)
    },
  })
  return body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream({ onRetry: (delayMs) => output.enqueue(`retry: ${delayMs}\n`) }))
    .pipeThrough(serializer)
    .pipeThrough(new TextEncoderStream())
}

function createBodyStream(response: IncomingMessage): ReadableStream<Uint8Array<ArrayBuffer>> {
  const chunks: AsyncIterator<Buffer<ArrayBuffer>> = response[Symbol.asyncIterator]()
  let bytes = 0
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next()
      if (done) return controller.close()
      bytes += value.length
      if (bytes > MAX_MESSAGE_BYTES) response.destroy(new Error(MESSAGE_SIZE_ERROR))
      controller.enqueue(value)
    },
    cancel: () => void response.destroy(),
  })
}
