import type { IncomingMessage, ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { CodedError, getErrorCode, type Disposer, isRecord, getErrorMessage } from '@dsh/util'
import { isLoopback, parseHost } from '@dsh/webserver'
import { type Context, Service } from 'cordis'

declare module 'cordis' {
  interface Context {
    connection: Connection
  }
}

export type RpcReply = { ok: true; value: unknown } | { ok: false; error: unknown }
export type RpcHandler = (endpoint: string, payload: unknown, signal: AbortSignal) => RpcReply | Promise<RpcReply>

export interface RpcOptions {
  /** Which authenticated clients may call: loopback only (the default), or any trusted host. */
  authority?: 'loopback' | 'trusted-host'
}

const MAX_BODY_BYTES = 48 * 2 ** 20

/** `ctx.connection`: untyped calls from a client plugin to its host plugin, as `POST /api/rpc`. */
export default class Connection extends Service {
  static readonly inject = ['webServer']

  private readonly channels = new Map<string, RpcOptions & { handler: RpcHandler }>()

  constructor(ctx: Context) {
    super(ctx, 'connection')
    ctx.webServer.register({
      kind: 'exact',
      path: '/api/rpc',
      handler: (request, response) => this.serveRequest(request, response),
    })
  }

  /** `handle` registers the handler of a channel until the calling plugin unloads. */
  get rpc(): { handle: (channel: string, handler: RpcHandler, options?: RpcOptions) => Disposer } {
    const { ctx, channels } = this
    return {
      handle(channel, handler, options) {
        if (channels.has(channel))
          throw new CodedError('CHANNEL_TAKEN', `Another plugin handles the channel ${channel}.`)
        return ctx.effect(() => {
          channels.set(channel, { ...options, handler })
          return () => void channels.delete(channel)
        })
      },
    }
  }

  private async serveRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const disconnect = new AbortController()
    response.on('close', () => response.writableEnded || disconnect.abort())
    const body = await this.dispatchCall(request, disconnect.signal)
      .then((reply) => JSON.stringify(reply))
      .catch((error: unknown) =>
        JSON.stringify({
          ok: false,
          error: { code: getErrorCode(error) ?? 'internal', message: getErrorMessage(error) },
        }),
      )
    response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' }).end(body)
  }

  private async dispatchCall(request: IncomingMessage, signal: AbortSignal): Promise<RpcReply> {
    const { channel, endpoint, payload } = await readCall(request)
    const registration = this.channels.get(channel)
    if (!registration) throw new CodedError('unknown-channel', `No running plugin handles the channel ${channel}.`)
    if (registration.authority !== 'trusted-host' && !isLocal(request))
      throw new CodedError('forbidden', `The channel ${channel} accepts only loopback clients.`)
    const reply = await registration.handler(endpoint, payload, signal)
    if (typeof reply?.ok !== 'boolean')
      throw new CodedError('invalid-result', `The handler of ${channel} must return {ok, value} or {ok, error}.`)
    return reply
  }
}

async function readCall(request: IncomingMessage): Promise<{ channel: string; endpoint: string; payload: unknown }> {
  const size = Number(request.headers['content-length'])
  if (size > MAX_BODY_BYTES) throw new CodedError('too-large', 'The request body exceeds the 48 MiB limit.')
  const body = request.method === 'POST' && size && (await json(request).catch(() => undefined))
  const { channel, endpoint, payload } = isRecord(body) ? body : {}
  if (typeof channel === 'string' && typeof endpoint === 'string') return { channel, endpoint, payload }
  throw new CodedError('invalid-request', 'Expected a POST of {"channel", "endpoint", "payload"} with Content-Length.')
}

/** A local proxy also connects from loopback, so the Host and Origin headers are checked too. */
function isLocal({ headers: { host = '', origin }, socket }: IncomingMessage): boolean {
  const names = [host, origin?.replace(/^https?:\/\//i, '') ?? host].map((text) => parseHost(text)?.name ?? '')
  return [...names, socket.remoteAddress?.replace(/^::ffff:/, '') ?? ''].every(isLoopback)
}
