import type { Context } from 'cordis'
import { createPreference } from './preference.ts'
import { createSnapshotStore, type SnapshotStore } from './store.ts'

declare module 'cordis' {
  interface Context {
    connection: Connection
  }
}

export type ConnectionState = 'connecting' | 'online' | 'offline' | 'signed-out'

export interface Connection {
  readonly token: string
  /** The event socket sets `online` and `offline`. An HTTP 401 response sets `signed-out`. */
  state: SnapshotStore<ConnectionState>
  /** `fetch` for a path on the host, with the token. */
  fetch: (path: string, init?: RequestInit) => Promise<Response>
  /** Opens a socket to a path on the host, with the token. */
  socket: (path: string) => WebSocket
}

export function connection(ctx: Context): void {
  const token = createPreference('token')
  // The sign-in link carries the token in the URL fragment, which the browser does not send.
  const fragmentToken = /^#token=([\w-]+)$/.exec(location.hash)?.[1]
  if (fragmentToken) {
    token.set(fragmentToken)
    history.replaceState(null, '', location.pathname + location.search)
  }
  const state = createSnapshotStore<ConnectionState>(token.getSnapshot() ? 'connecting' : 'signed-out')
  // Reload when another tab stores a new token.
  ctx.effect(() => token.subscribe(() => state.getSnapshot() === 'signed-out' && location.reload()))

  async function fetchWithToken(path: string, init?: RequestInit): Promise<Response> {
    const headers = new Headers(init?.headers)
    headers.set('authorization', `Bearer ${token.getSnapshot()}`)
    const response = await fetch(resolveHostUrl(path), { ...init, headers })
    if (response.status === 401) state.set('signed-out')
    return response
  }

  function openSocket(path: string): WebSocket {
    const webSocket = new WebSocket(resolveHostUrl(path).replace(/^http/, 'ws'), [
      'dsh',
      `token.${token.getSnapshot()}`,
    ])
    // WebSocket errors hide the HTTP status, so probe for a 401. If the probe fails too, the server is unreachable.
    webSocket.addEventListener('error', () => void fetchWithToken('/api', { method: 'HEAD' }).catch(() => {}))
    return webSocket
  }

  ctx.provide('connection', {
    get token() {
      return token.getSnapshot()
    },
    state,
    fetch: fetchWithToken,
    socket: openSocket,
  } satisfies Connection)
}

function resolveHostUrl(path: string): string {
  const url = new URL(path, location.origin)
  if (url.origin !== location.origin) throw new Error(`The token is only for this host, not for ${url.origin}.`)
  return url.href
}
