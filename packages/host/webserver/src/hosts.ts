import type { IncomingHttpHeaders } from 'node:http'
import { isIPv6 } from 'node:net'
import { networkInterfaces } from 'node:os'

/** `ctx.webRuntime`: the host names that the server accepts, in addition to loopback. */
export interface WebRuntime {
  readonly lanAddresses: readonly string[]
  readonly trustedHosts: readonly string[]
}

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']

export const isWildcard = (host: string): boolean => host === '0.0.0.0' || host === '::'
export const isLoopback = (host: string): boolean => LOOPBACK.includes(formatUrlHost(host))
export const formatUrlHost = (host: string): string => (isIPv6(host) ? `[${host}]` : host)

/** Returns the addresses at which remote clients can reach a server that listens on `host`. */
export function listLanAddresses(host: string): string[] {
  if (!isWildcard(host)) return isLoopback(host) ? [] : [host]
  const addresses = Object.values(networkInterfaces()).flatMap((list) => list ?? [])
  return addresses
    .filter(({ internal, family, scopeid }) => !internal && (family === 'IPv4' || (host === '::' && !scopeid)))
    .map(({ address }) => address)
}

/** Parses and normalises `name` or `name:port`: lower case, with no default port, which a proxy may add or drop. */
export function parseHost(text: string): { name: string; port: string } | undefined {
  if (!/^[^\s/\\@?#*]+$/.test(text) || !URL.canParse(`http://${text}`)) return undefined
  const { hostname, port } = new URL(`http://${text}`)
  return { name: hostname.replace(/\.$/, ''), port: port === '443' ? '' : port }
}

/**
 * Returns the reason to reject a request, if any. The Host check prevents DNS rebinding, and the Origin check prevents
 * cross-site requests. `allowNavigation` permits top-level navigation from another site.
 */
export function getRejectionReason(
  headers: IncomingHttpHeaders,
  runtime: WebRuntime,
  allowNavigation: boolean,
): string | undefined {
  const host = parseHost(headers.host ?? '')
  if (!host) return 'The request has no valid Host header.'
  const trusted = runtime.trustedHosts.flatMap((text) => parseHost(text) ?? [])
  // The port is ignored for local names, because a tunnel may use any port.
  const isTrusted =
    [...LOOPBACK, ...runtime.lanAddresses].some((name) => parseHost(formatUrlHost(name))?.name === host.name) ||
    trusted.some(({ name, port }) => name === host.name && (!port || port === host.port))
  if (!isTrusted)
    return `The host ${host.name} is not trusted. If you control it, start dsh with --trusted-host ${host.name}.`

  if (headers.origin !== undefined) {
    const origin = parseHost(/^https?:\/\/(.*)$/i.exec(headers.origin)?.[1] ?? '')
    // A proxy may have rewritten Host. The same name with another port is a different origin.
    if ([host, ...trusted].some(({ name, port }) => name === origin?.name && port === origin.port)) return undefined
    return `The origin ${headers.origin} is not trusted. If it is your proxy, pass its name to --trusted-host.`
  }
  // A browser sends no Origin for an image or a script, but it does send the cookie from another port.
  const isCrossOrigin = headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site'
  const isAllowedNavigation = allowNavigation && headers['sec-fetch-dest'] === 'document'
  return isCrossOrigin && !isAllowedNavigation ? 'Cross-site requests are not allowed.' : undefined
}
