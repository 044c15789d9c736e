import type { RemoteResult } from '@dsh/typert-protocol'
import type { Disposer } from '@dsh/util'
import type { Context } from 'cordis'

declare module 'cordis' {
  interface Events {
    /** The page connected or reconnected to the server. Listeners should refetch their data. */
    'connection/reset'(): void
    'remote/event'(event: string, args: unknown[]): void
  }
}

const RECONNECT_DELAY_MS = 1000

export function extendConnection(root: Context): void {
  Object.assign(root.connection, {
    isLoopback: ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname),
    rpc: { call: callHost.bind(undefined, root) },
  })
  installFetchAuthorization(root)

  let isListening = false
  Object.assign(root.remote, {
    $on(this: { ctx: Context }, eventName: string, listener: (...args: unknown[]) => void): Disposer {
      if (!isListening) subscribeToHostEvents(root)
      isListening = true
      return this.ctx.on('remote/event', (event, args) => (event === eventName ? listener(...args) : undefined))
    },
  })
}

/** Calls the host's `connection.rpc.handle`. Rejects only if no response is received. */
export async function callHost(
  { connection }: Context,
  channel: string,
  endpoint: string,
  payload?: unknown,
  signal?: AbortSignal,
): Promise<RemoteResult> {
  // DeepSeek Harness uses the `/api` channel for remote methods.
  const [path, requestBody] = channel === '/api' ? [endpoint, payload ?? {}] : ['rpc', { channel, endpoint, payload }]
  const headers = { 'content-type': 'application/json' }
  const response = await connection.fetch(`/api/${path}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(requestBody),
    signal,
  })
  return (await response.json()) as RemoteResult
}

/** Emits `connection/reset` immediately if the page is online, and after each reconnection. */
export function emitConnectionResets(root: Context): void {
  const { state } = root.connection
  const emitResetIfOnline = (): void =>
    void (state.getSnapshot() === 'online' && root.parallel('connection/reset').catch(reportError))
  state.subscribe(emitResetIfOnline)
  emitResetIfOnline()
}

/** Adds the bearer token to a client plugin's `fetch` of `/api`, because the cookie does not authorize that path. */
function installFetchAuthorization({ connection }: Context): void {
  const nativeFetch = fetch
  window.fetch = async (input, init) => {
    const { origin, pathname } = new URL(input instanceof Request ? input.url : input, location.href)
    if (origin !== location.origin || !/^\/api(\/|$)/.test(pathname)) return nativeFetch(input, init)
    const request = new Request(input, init)
    request.headers.set('authorization', `Bearer ${connection.token}`)
    return nativeFetch(request)
  }
}

function subscribeToHostEvents(root: Context): void {
  const { connection } = root
  let socket: WebSocket | undefined
  function openSocket(): void {
    if (socket || connection.state.getSnapshot() !== 'online') return
    socket = connection.socket('/api/host-events')
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const { event, args } = JSON.parse(data) as { event: string; args: unknown[] }
      root.parallel('remote/event', event, args).catch(reportError)
    }
    socket.onclose = () => {
      socket = undefined
      setTimeout(openSocket, RECONNECT_DELAY_MS)
    }
  }
  connection.state.subscribe(openSocket)
  openSocket()
}
