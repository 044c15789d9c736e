import { request as http, type IncomingMessage } from 'node:http'
import { request as https, type RequestOptions } from 'node:https'
import { isIP } from 'node:net'
import { createProxyAgent, createProxyError } from '@dsh/llm'
import { getLiteralAddress } from './addresses.ts'

const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.5',
  'accept-encoding': 'gzip, deflate, br',
  'user-agent': 'dsh',
}

export interface Route {
  proxy?: URL
  /** The only IP addresses to connect to. If undefined, the proxy resolves the host name. */
  addresses?: string[]
}

/** Sends a GET on a new connection. The host name is not resolved again, which prevents DNS rebinding. */
export async function sendGetRequest(url: URL, route: Route, signal: AbortSignal): Promise<IncomingMessage> {
  const { proxy } = route
  const options = {
    ...(await getConnectionOptions(url, route, signal)),
    headers: { ...HEADERS, host: url.host },
    signal,
  }
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http)(url, options, resolve)
    // Only a tunnel has a status.
    request.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
      if (statusCode === 200) return
      reject(createProxyError(proxy!, url, statusCode))
      request.destroy()
    })
    request.on('error', reject).end()
  })
}

async function getConnectionOptions(
  url: URL,
  { proxy, addresses = [] }: Route,
  signal: AbortSignal,
): Promise<RequestOptions> {
  if (!proxy) {
    const all = addresses.map((address) => ({ address, family: isIP(address) }))
    return {
      agent: false,
      lookup: (_, options, done) =>
        process.nextTick(() => (options.all ? done(null, all) : done(null, all[0]!.address, all[0]!.family))),
    }
  }
  const hostname = addresses.find((address) => isIP(address) === 4) ?? addresses[0]
  if (!hostname) return { agent: await createProxyAgent(proxy, url, { signal }) }
  // Plain HTTP is tunnelled too, because a proxy would replace the Host header with the IP address in the request.
  const agent = await createProxyAgent(proxy, url, { signal }, true)
  return { agent, hostname, servername: getLiteralAddress(url) ? undefined : url.hostname }
}
