/** A host name or an IP address, normalized as in a URL, and a TCP port. */
export interface Endpoint {
  host: string
  port: number
}

const HOST_PATTERN = /^(\*\.)?([\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*\.?|\[[\da-f:.]+\])(:(?<port>\d{1,5}))?$/iu
const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]']

export const isLoopbackHost = (host: string): boolean => LOOPBACK_HOSTS.includes(host)
export const formatEndpoint = ({ host, port }: Endpoint): string => `${host}:${port}`
export const removeBrackets = (host: string): string => host.replaceAll(/^\[|\]$/g, '')
export const addBrackets = (address: string): string => (address.includes(':') ? `[${address}]` : address)
export const toHostRule = (pattern: string): string => `WebFetch(domain:${pattern})`

/** Parses `host:port`. The result contains no wildcard or other rule syntax, so it can be offered as a rule. */
export function parseEndpoint(authority: string): Endpoint | undefined {
  const port = Number(HOST_PATTERN.exec(authority)?.groups!.port)
  const host = URL.parse(`http://${authority}`)?.hostname.replace(/\.$/, '')
  return host && port && !host.includes('*') ? { host, port } : undefined
}

/** Why `pattern` is not a valid host grant, if that is the case. */
export function getHostPatternError(pattern: string): string | undefined {
  const url = HOST_PATTERN.test(pattern) && URL.parse(`http://${pattern}`)
  if (!url) return `must be a host such as example.com, *.example.com or localhost:5432, not "${pattern}"`
  if (isLoopbackHost(url.hostname) && !parseEndpoint(pattern))
    return `needs a port for ${pattern}, as in ${pattern}:5432`
  return undefined
}

/** The patterns that grant `endpoint` by naming it. A loopback grant needs the port, under any loopback name. */
export function listExactPatterns({ host, port }: Endpoint): string[] {
  return isLoopbackHost(host) ? LOOPBACK_HOSTS.map((name) => `${name}:${port}`) : [host, `${host}:${port}`]
}
