import type { Agent, IncomingMessage } from 'node:http'
import { getErrorCode } from '@dsh/util'
import { createProxyAgent, resolveProxy, createProxyError } from './proxy.ts'
import type { Endpoint } from './provider-error.ts'

/** `timeout` exceeds the duration of most tool calls, so that a step rarely needs a new TLS handshake. */
const KEEP_ALIVE = { keepAlive: true, timeout: 60_000 }
const STALE_SOCKET_CODES = new Set(['ECONNRESET', 'EPIPE', 'ETIMEDOUT'])

/** The HTTP agent for a URL, and its proxy, if any. */
export interface ConnectionRoute {
  agent: Agent
  proxy?: URL
}

/** A pending request. */
export interface PendingRequest {
  response: Promise<IncomingMessage>
  /** Destroys the connection. Pending reads of the response reject with `reason`. */
  abort(reason: Error): void
}

/** A keep-alive connection pool. Redirects are never followed, so a key is sent only to its configured endpoint. */
export class Connections {
  private readonly agents = new Map<string, Agent>()

  async resolveRoute(url: URL): Promise<ConnectionRoute> {
    const proxy = await resolveProxy(url)
    const key = `${url.protocol} ${proxy?.href}`
    if (!this.agents.has(key)) {
      const agent = proxy ? await createProxyAgent(proxy, url, KEEP_ALIVE) : new (getHttpModule(url).Agent)(KEEP_ALIVE)
      if (!this.agents.has(key)) this.agents.set(key, agent)
    }
    return { agent: this.agents.get(key)!, proxy }
  }

  /** Sends a POST request with a JSON `body`, or a GET request without one. */
  send(
    { agent, proxy }: ConnectionRoute,
    { url, headers }: Pick<Endpoint, 'url' | 'headers'>,
    body?: readonly Buffer[],
  ): PendingRequest {
    const length = body?.reduce((sum, part) => sum + part.length, 0)
    const bodyHeaders = body && { 'content-type': 'application/json', 'content-length': length }
    const allHeaders = { ...bodyHeaders, 'user-agent': 'dsh', ...headers }
    const method = body ? 'POST' : 'GET'

    let current: { destroy(reason: Error): unknown }
    let abort!: PendingRequest['abort']
    const response = new Promise<IncomingMessage>((resolve, reject) => {
      // A request that is still waiting for a proxy has no socket, and would not report being destroyed.
      abort = (reason) => {
        reject(reason)
        current.destroy(reason)
      }
      const sendRequest = (): void => {
        const request = getHttpModule(url).request(url, { method, agent, headers: allHeaders }, (incoming) => {
          if (proxy && incoming.statusCode === 407) return abort(createProxyError(proxy, url, 407))
          current = incoming
          resolve(incoming)
        })
        current = request
        // Only a CONNECT tunnel reports a `statusCode`.
        request.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
          if (statusCode !== 200) abort(createProxyError(proxy!, url, statusCode))
        })
        request.on('error', (error) => {
          // The server closed this idle connection. Each retry consumes one pooled socket, so retries terminate.
          const stale = current === request && request.reusedSocket && STALE_SOCKET_CODES.has(getErrorCode(error) ?? '')
          if (stale && this.agents.size > 0) sendRequest()
          else reject(error)
        })
        for (const part of body ?? []) request.write(part)
        request.end()
      }
      sendRequest()
    })
    return { response, abort }
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy()
    this.agents.clear()
  }
}

/** An `import` of these would evaluate all their lazy exports, and so load all of `fetch`. */
const getHttpModule = ({ protocol }: URL) =>
  protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http')
