import type { IncomingMessage } from 'node:http'
import { getErrorCode, errorChain } from '@dsh/util'
import { createParser } from 'eventsource-parser'
import { Connections, type PendingRequest } from './connections.ts'
import { LlmError } from './error.ts'
import { isLoopback } from './proxy.ts'
import {
  type Endpoint,
  hasErrorPayload,
  redactSecrets,
  sanitizeServerText,
  createProviderError,
} from './provider-error.ts'
import type { Chunk } from './stream.ts'

/** How long a finished reply may take to deliver its usage and close. */
const GRACE_MS = 1000
const MAX_EVENT_LENGTH = 32 * 1024 * 1024
/** Ten times any model's output limit. Reached only by a looping model on a server without an output limit. */
const MAX_REPLY_LENGTH = 16_000_000
const MAX_ERROR_LENGTH = 64 * 1024
/** OpenSSL's codes for a certificate chain that ends in no trusted authority. */
const UNTRUSTED_CERTIFICATE_PATTERN = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)|^CERT_UNTRUSTED/
/** The codes for a certificate that is expired, revoked or issued for another host. */
const INVALID_CERTIFICATE_PATTERN = /^(ERR_TLS_)?CERT_/

export interface Timeouts {
  /** The maximum interval between received bytes, including keep-alives. */
  idleTimeoutMs: number
  /** The maximum interval between reply deltas. */
  payloadTimeoutMs: number
}

/** Decodes one wire format. `push` is called for every event of a network read, then `take` is called once. */
export interface ReplyDecoder {
  /** With `ndjson`, each line of the body is an event. The default is server-sent events. */
  readonly framing?: 'ndjson'
  /** `finished`: the reply is complete, though its usage may follow. `closed`: the terminal event was received. */
  readonly state: { finished: boolean; closed: boolean }
  /** Throws a `StreamError` for an error event or a malformed event. */
  push(data: string): void
  /** Returns the content received since the last call, as at most one delta per block. */
  take(): Chunk[]
  /** The last chunks of a finished reply. */
  end(): Iterable<Chunk>
}

/** `message` is the server's error payload, or describes the malformed event. */
export class StreamError extends Error {}

export interface StreamCall extends Timeouts {
  endpoint: Endpoint
  body: readonly Buffer[]
  signal?: AbortSignal
}

/** Posts JSON and reads the reply from server-sent events. It makes one attempt, and fails with an `LlmError`. */
export class Transport {
  private readonly connections = new Connections()

  async *stream(call: StreamCall, decoder: ReplyDecoder): AsyncIterable<Chunk> {
    const { endpoint, signal } = call
    const route = await this.connections.resolveRoute(endpoint.url)
    signal?.throwIfAborted()
    const post = this.connections.send(route, endpoint, call.body)
    const watchdog = new RequestWatchdog(call, post)
    let response: IncomingMessage | undefined
    try {
      response = (await post.response).setEncoding('utf8')
      watchdog.resetIdleTimer()
      if (response.statusCode !== 200) throw await readHttpError(endpoint, response)
      yield* readEvents(endpoint, response, decoder, watchdog)
    } catch (error) {
      signal?.throwIfAborted()
      // Connection errors after the reply is complete are ignored.
      if (!decoder.state.finished) throw toLlmError(endpoint, error, response, route.proxy)
    } finally {
      watchdog.stop()
      if (response) releaseResponse(response, decoder.state.closed)
    }
    yield* decoder.take()
    for (const chunk of decoder.end()) yield redactFailure(endpoint, chunk)
  }

  close(): void {
    this.connections.close()
  }
}

async function* readEvents(
  endpoint: Endpoint,
  response: IncomingMessage,
  decoder: ReplyDecoder,
  watchdog: RequestWatchdog,
): AsyncIterable<Chunk> {
  const { state } = decoder
  /** The start of the body, retained only until the first event is parsed. */
  let bodyPrefix: string | undefined = ''
  let length = 0
  const parser = createParser({
    maxBufferSize: MAX_EVENT_LENGTH,
    onEvent({ data }) {
      bodyPrefix = undefined
      if (data && !state.closed) decoder.push(data)
    },
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw new StreamError('An event of the stream is over 32 MiB.')
    },
  })

  // Lines are rewritten as events, so that both framings share the parser's buffering and size limit.
  const isNdjson = decoder.framing === 'ndjson'
  if (isNdjson) parser.feed('data:')

  for await (const text of response.iterator({ destroyOnReturn: false }) as AsyncIterable<string>) {
    watchdog.resetIdleTimer()
    parser.feed(isNdjson ? text.replaceAll('\n', '\n\ndata:') : text)
    if (bodyPrefix !== undefined && bodyPrefix.length < MAX_ERROR_LENGTH) bodyPrefix += text
    // A server may keep the connection open after the terminal event.
    if (state.closed && !response.complete) break
    const chunks = decoder.take()
    for (const chunk of chunks) length += getChunkLength(chunk)
    if (length > MAX_REPLY_LENGTH && !state.finished) throw createReplyTooLongError(endpoint)
    if (state.finished) watchdog.startGracePeriod()
    if (chunks.length > 0) watchdog.resetPayloadTimer()
    yield* chunks
  }
  // The last event may lack its blank line. If it is truncated instead, it is reported as an incomplete stream.
  try {
    parser.feed('\n\n')
  } catch (error) {
    if (error instanceof StreamError && hasErrorPayload(error.message)) throw error
  }
  if (!state.finished) throw createIncompleteReplyError(endpoint, bodyPrefix?.replaceAll(/^:.*/gm, '').trim())
}

/** A decoder's failure message may quote server text, such as a finish reason or the explanation of a refusal. */
function redactFailure(endpoint: Endpoint, chunk: Chunk): Chunk {
  if (chunk.type !== 'finish' || !('failure' in chunk.reason)) return chunk
  const { kind, failure } = chunk.reason
  return { ...chunk, reason: { kind, failure: { ...failure, message: redactSecrets(endpoint, failure.message) } } }
}

const getChunkLength = (chunk: Chunk): number =>
  chunk.type === 'tool-call-delta' ? chunk.argumentsDelta.length : 'text' in chunk ? chunk.text.length : 0

const createReplyTooLongError = ({ name }: Endpoint): LlmError =>
  new LlmError(`The reply from ${name} passed 16 million characters. Set maxTokens for the model.`, 'REPLY_TOO_LONG')

/** `body` is defined only if the response contained no events. */
function createIncompleteReplyError(endpoint: Endpoint, body: string | undefined): Error {
  const { name } = endpoint
  if (body === undefined) return new LlmError(`The reply from ${name} ended before it was finished.`, 'TRANSPORT')
  if (body === '') return new LlmError(`${name} sent an empty reply.`, 'EMPTY_RESPONSE')
  if (hasErrorPayload(body)) return new StreamError(body)
  const message = `${name} did not answer with an event stream. Check the base URL. It sent: ${sanitizeServerText(endpoint, body)}`
  return new LlmError(message, 'INVALID_REQUEST')
}

async function readHttpError(endpoint: Endpoint, response: IncomingMessage): Promise<LlmError> {
  const { statusCode: status = 0, headers } = response
  if (status >= 300 && status < 400) {
    const target = sanitizeServerText(endpoint, headers.location ?? 'another address')
    const message = `${endpoint.name} redirected to ${target}. A key never follows a redirect: correct the base URL.`
    return new LlmError(message, 'INVALID_REQUEST', { status })
  }
  let body = ''
  try {
    for await (const text of response as AsyncIterable<string>) {
      body += text
      if (body.length > MAX_ERROR_LENGTH) break
    }
  } catch {
    // `status` is sufficient to classify the error if the body is truncated.
  }
  return createProviderError(endpoint, body, headers, status)
}

function toLlmError(endpoint: Endpoint, error: unknown, response?: IncomingMessage, proxy?: URL): LlmError {
  if (error instanceof LlmError) return error
  if (error instanceof StreamError) return createProviderError(endpoint, error.message, response?.headers ?? {})
  const params = { provider: endpoint.name, host: endpoint.url.host }
  if (getErrorCode(error) === 'ECONNREFUSED' && isLoopback(endpoint.url)) {
    const message = `Nothing is listening at ${endpoint.url.host}. Start ${endpoint.name}, or correct its base URL.`
    return new LlmError(message, 'CONNECTION_REFUSED', { cause: error, params })
  }
  const certificateError = toCertificateError(endpoint, error)
  if (certificateError) return certificateError
  const summary = response ? 'Lost the connection to' : 'Could not reach'
  const target = endpoint.url.host + (proxy ? ` through the proxy ${proxy.host}` : '')
  const detail = sanitizeServerText(endpoint, errorChain(error))
  return new LlmError(`${summary} ${endpoint.name} at ${target}: ${detail}`, 'TRANSPORT', {
    params: { ...params, detail, ...(proxy && { proxy: proxy.host }) },
  })
}

/** Certificate errors have their own codes, because no retry can succeed. */
function toCertificateError(endpoint: Endpoint, error: unknown): LlmError | undefined {
  const errorCode = getErrorCode(error) ?? ''
  const isUntrusted = UNTRUSTED_CERTIFICATE_PATTERN.test(errorCode)
  if (!isUntrusted && !INVALID_CERTIFICATE_PATTERN.test(errorCode)) return undefined
  // Node appends its own advice after a semicolon.
  const detail = sanitizeServerText(endpoint, errorChain(error).split(';')[0]!)
  const params = { provider: endpoint.name, host: endpoint.url.host, detail }
  const [code, hint] = isUntrusted
    ? ['CERTIFICATE_UNTRUSTED', 'To trust a private certificate authority, set NODE_EXTRA_CA_CERTS to its PEM file.']
    : ['CERTIFICATE_INVALID', 'Check the base URL and the system clock.']
  const message = `Could not verify the TLS certificate of ${params.provider} at ${params.host}: ${detail}\n${hint}`
  return new LlmError(message, code, { params })
}

/** Drains a cleanly closed stream in the background, so that its connection can be reused. */
function releaseResponse(response: IncomingMessage, closed: boolean): void {
  if (response.readableEnded) return
  if (!closed) return void response.destroy()
  response.resume()
  if (response.complete) return
  response.socket.unref()
  const timer = setTimeout(() => response.destroy(), GRACE_MS).unref()
  response.once('close', () => clearTimeout(timer))
}

/** Aborts a request on cancellation or timeout. */
class RequestWatchdog {
  private readonly idleTimer: NodeJS.Timeout
  private payloadTimer: NodeJS.Timeout
  private inGrace = false
  private readonly post: PendingRequest
  private readonly signal: AbortSignal | undefined
  private readonly cancelRequest = (): void => this.post.abort(new LlmError('Cancelled.', 'ABORTED'))

  constructor({ endpoint: { name }, idleTimeoutMs, payloadTimeoutMs, signal }: StreamCall, post: PendingRequest) {
    const startTimeout = (ms: number, summary: string, setting: string): NodeJS.Timeout =>
      setTimeout(
        () =>
          post.abort(
            new LlmError(`${name} sent ${summary} for ${ms / 1000} s (${setting}).`, 'TIMEOUT', {
              params: { provider: name, seconds: ms / 1000, setting },
            }),
          ),
        ms,
      )
    this.idleTimer = startTimeout(idleTimeoutMs, 'nothing', 'idleTimeoutMs')
    this.payloadTimer = startTimeout(payloadTimeoutMs, 'no part of a reply', 'payloadTimeoutMs')
    this.post = post
    this.signal = signal
    signal?.addEventListener('abort', this.cancelRequest)
  }

  resetIdleTimer(): void {
    this.idleTimer.refresh()
  }

  resetPayloadTimer(): void {
    this.payloadTimer.refresh()
  }

  startGracePeriod(): void {
    if (this.inGrace) return
    this.inGrace = true
    clearTimeout(this.payloadTimer)
    this.payloadTimer = setTimeout(this.cancelRequest, GRACE_MS)
  }

  stop(): void {
    clearTimeout(this.idleTimer)
    clearTimeout(this.payloadTimer)
    this.signal?.removeEventListener('abort', this.cancelRequest)
  }
}
