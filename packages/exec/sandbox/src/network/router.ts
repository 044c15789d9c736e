import { once } from 'node:events'
import type { ClientRequestArgs } from 'node:http'
import { connect, isIP, type Socket } from 'node:net'
import { createProxyAgent, openProxyTunnel, resolveProxy } from '@dsh/llm'
import { getErrorCode, getErrorMessage, waitWithTimeout } from '@dsh/util'
import { isReachable, resolveHostname } from './addresses.ts'
import type { ActiveCommand, HostAuthorizer } from './authorizer.ts'
import { addBrackets, formatEndpoint, isLoopbackHost, removeBrackets, type Endpoint } from './endpoint.ts'
import type { ForwardingSource } from './port-forwarder.ts'
import type { Connector } from './proxy-server.ts'
import { listListeners } from './socket-table.ts'

/** Behind a proxy, the local resolver may never answer for an external name. */
const PROXIED_LOOKUP_TIMEOUT_MS = 500

interface RouterOptions {
  authorizer: HostAuthorizer
  sandbox: ForwardingSource
  findCommand(client: Socket): Promise<ActiveCommand | undefined>
}

/** The user's proxy, or a function that opens a direct connection. */
type Route = URL | (() => Promise<Socket>)

/** Authorizes and opens the outgoing connections of a sandbox, and reports each failure to its command. */
export class Router implements Connector {
  private readonly options: RouterOptions

  constructor(options: RouterOptions) {
    this.options = options
  }

  async openTunnel(client: Socket, endpoint: Endpoint): Promise<Socket> {
    try {
      const url = new URL(`${endpoint.port === 80 ? 'http' : 'https'}://${formatEndpoint(endpoint)}`)
      const route = await this.findRoute(client, endpoint, url)
      return await (route instanceof URL ? openProxyTunnel(route, url) : route())
    } catch (error) {
      throw await this.reportFailure(client, endpoint, error)
    }
  }

  async getRequestOptions(client: Socket, endpoint: Endpoint): Promise<ClientRequestArgs> {
    try {
      const url = new URL(`http://${formatEndpoint(endpoint)}`)
      const route = await this.findRoute(client, endpoint, url)
      if (route instanceof URL) return { agent: await createProxyAgent(route, url, {}) }
      const socket = await route()
      return { createConnection: () => socket }
    } catch (error) {
      throw await this.reportFailure(client, endpoint, error)
    }
  }

  async reportFailure(client: Socket, endpoint: Endpoint, error: unknown): Promise<Error> {
    const code = getErrorCode(error)
    const cause = code?.startsWith('E') ? code : getErrorMessage(error)
    const message = `${formatEndpoint(endpoint)} is unreachable (${cause}). The sandbox did not block it: check the address, the server and the user's network.`
    const failure = code === 'SANDBOX_DENIED' ? (error as Error) : new Error(message)
    const command = await this.options.findCommand(client)
    command?.activity.addNotice(failure.message)
    return failure
  }

  private async findRoute(client: Socket, endpoint: Endpoint, url: URL): Promise<Route> {
    const { authorizer, sandbox } = this.options
    const { host, port } = endpoint
    const findCommand = (): Promise<ActiveCommand | undefined> => this.options.findCommand(client)
    if (isLoopbackHost(host)) {
      const listener = (await sandbox.listListeners()).find((candidate) => candidate.port === port)
      if (listener) return () => sandbox.connect(listener.loopbackAddress, port)
      if (!(await listListeners(process.pid)).some((candidate) => candidate.port === port))
        throw new Error('no server listens on that port')
      await authorizer.authorize({ endpoint, isPrivate: true, findCommand })
      return () => connectToAddresses(['127.0.0.1', '::1'], port)
    }

    const literal = isIP(removeBrackets(host)) ? removeBrackets(host) : undefined
    // This precedes the DNS lookup, so that a denial is immediate and a name cannot leak data.
    await authorizer.authorize({ endpoint, isPrivate: !!literal && !isReachable(literal, []), findCommand })
    const proxy = await resolveProxy(url)
    if (literal) return proxy ?? (() => connectToAddresses([literal], port))

    const addresses = proxy ? await resolveIfPossible(host) : await resolveHostname(host)
    const publicAddresses = addresses.filter((address) => isReachable(address, []))
    const privateAddresses = addresses.filter((address) => !publicAddresses.includes(address))
    if (!privateAddresses.length) return proxy ?? (() => connectToAddresses(publicAddresses, port))
    if (publicAddresses.length && !proxy) return () => connectToAddresses(publicAddresses, port)
    // Sorting selects the same address when a resolver rotates its answers.
    const address = privateAddresses.toSorted(
      (left, right) => isIP(left) - isIP(right) || left.localeCompare(right),
    )[0]!
    const privateEndpoint = { host: addBrackets(address), port }
    await authorizer.authorize({ endpoint: privateEndpoint, isPrivate: true, resolvedFrom: host, findCommand })
    return proxy ?? (() => connectToAddresses([address], port))
  }
}

async function resolveIfPossible(host: string): Promise<string[]> {
  let addresses: string[] = []
  const lookup = resolveHostname(host).then(
    (result) => void (addresses = result),
    () => {},
  )
  await waitWithTimeout(PROXIED_LOOKUP_TIMEOUT_MS, lookup)
  return addresses
}

/** Connects to the first of `addresses` that answers. No name is resolved again, which prevents DNS rebinding. */
async function connectToAddresses(addresses: string[], port: number): Promise<Socket> {
  const entries = addresses.map((address) => ({ address, family: isIP(address) }))
  const socket = connect({
    host: 'resolved.invalid',
    port,
    noDelay: true,
    autoSelectFamily: true,
    lookup: (_, __, done) => process.nextTick(done, null, entries),
  })
  await once(socket, 'connect')
  return socket
}
