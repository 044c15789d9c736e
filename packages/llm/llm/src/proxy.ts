import { EventEmitter } from 'node:events'
import type { Agent, AgentOptions } from 'node:http'
import type { Socket } from 'node:net'
import { LlmError } from './error.ts'

const VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap((name) => [name, name.toLowerCase()])
const LOOPBACK = /^(127(\.\d+){3}|\[::1]|0\.0\.0\.0|(.+\.)?localhost\.?)$/

export const isLoopback = ({ hostname }: URL): boolean => LOOPBACK.test(hostname)

/** Returns the proxy that the environment variables configure for `url`, if any. */
export async function resolveProxy(url: URL): Promise<URL | undefined> {
  if (isLoopback(url) || !VARIABLES.some((name) => process.env[name])) return undefined
  const { getProxyForUrl } = await import('proxy-from-env')
  // As in curl, a domain in NO_PROXY includes its subdomains, and a proxy without a scheme uses plain HTTP.
  const domains = /^[\d.]+$/.test(url.hostname) ? [url.host] : listParentDomains(url.host)
  const proxyUrls = domains.map((host) => getProxyForUrl(`${url.protocol}//${host}`))
  if (proxyUrls.includes('')) return undefined
  const hasScheme = VARIABLES.some((name) => process.env[name] === proxyUrls[0])
  const proxy = URL.parse(hasScheme ? proxyUrls[0]! : proxyUrls[0]!.replace(/^https:/, 'http:'))
  if (proxy && /^(https?|socks(4a?|5h?)?):$/.test(proxy.protocol)) return proxy
  // The value is omitted from the message: it may contain a password.
  const variables = `${url.protocol.slice(0, -1).toUpperCase()}_PROXY or ALL_PROXY`
  throw new LlmError(`${variables} must be an http, https or socks URL, with any password percent-encoded.`, 'PROXY')
}

type ProxyOptions = AgentOptions & { signal?: AbortSignal }
type ProxyAgent = Agent & { connect(...args: unknown[]): Promise<Socket> }

/** With `tunnel`, an HTTP proxy is used through CONNECT, which is the default for an HTTPS `target`. */
export async function createProxyAgent(
  proxy: URL,
  target: URL,
  options: ProxyOptions,
  tunnel = target.protocol === 'https:',
): Promise<Agent> {
  const agent = await loadProxyAgent(proxy, tunnel, options)
  const connect = agent.connect.bind(agent)
  agent.connect = async (...args) => allowHandshakeBytes(await connect(...args))
  // Without `protocol`, the agent infers it from a stack trace, which may be truncated.
  return Object.assign(agent, { protocol: target.protocol })
}

/** Opens a TCP connection to the host and port of `target` through `proxy`, without TLS. */
export async function openProxyTunnel(proxy: URL, target: URL): Promise<Socket> {
  const agent = await loadProxyAgent(proxy, true, {})
  // An agent reports the proxy's response as an event of the request. Only an HTTP proxy has one.
  let status = 200
  const request = new EventEmitter().on(
    'proxyConnect',
    ({ statusCode }: { statusCode: number }) => (status = statusCode),
  )
  const port = Number(target.port || (target.protocol === 'https:' ? 443 : 80))
  const socket = await agent.connect(request, {
    host: target.hostname.replaceAll(/[[\]]/g, ''),
    port,
    secureEndpoint: false,
  })
  if (status !== 200) throw createProxyError(proxy, target, status)
  return socket
}

/**
 * Node destroys a socket that has unread bytes when a request takes it. Through a tunnel, the TLS handshake has already
 * started by then, so a fast server's reply would fail the request with "socket hang up". Suspends that check until
 * the handshake ends; it still guards reused sockets.
 */
function allowHandshakeBytes(socket: Socket): Socket {
  const { encrypted, _handle: handle } = socket as Socket & {
    encrypted?: boolean
    _handle?: { hasPendingRead?: unknown }
  }
  if (!encrypted || !handle) return socket
  handle.hasPendingRead = undefined
  return socket.once('secureConnect', () => delete handle.hasPendingRead)
}

async function loadProxyAgent(proxy: URL, tunnel: boolean, options: AgentOptions): Promise<ProxyAgent> {
  if (proxy.protocol.startsWith('socks')) return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy, options)
  if (tunnel) return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options)
  return new (await import('http-proxy-agent')).HttpProxyAgent(proxy, options)
}

/** Creates the error for a `status` sent by the proxy. The response body is omitted: it may echo the password. */
export function createProxyError(proxy: URL, target: URL, status: number): LlmError {
  const hint = status === 407 ? ' Check the user and password in its URL.' : ''
  const message = `The proxy ${proxy.host} answered ${status} for ${target.host}.${hint}`
  return new LlmError(message, status >= 500 ? 'TRANSPORT' : 'PROXY')
}

const listParentDomains = (host: string): string[] =>
  host.split('.').map((_, index, labels) => labels.slice(index).join('.'))
