import type { Server, Socket } from 'node:net'
import type { NetworkActivity } from './activity.ts'
import type { SocketRelay } from './relay.ts'
import { listListeners } from './socket-table.ts'

const REFUSED_CONNECTION = /^.*(ECONNREFUSED|refused|(failed to|could not|couldn't|can't|cannot) connect).*$/gim

/** Makes ports of the host's loopback interface listen in a sandbox, for programs that use no proxy for localhost. */
export class HostPorts {
  private readonly onConnection: (client: Socket, port: number) => void
  private readonly servers = new Map<number, Promise<Server[]>>()
  /** The host ports to which a command failed to connect, keyed by its command line. */
  private readonly refusedPorts = new Map<string, number[]>()

  constructor(onConnection: (client: Socket, port: number) => void) {
    this.onConnection = onConnection
  }

  has(port: number): boolean {
    return this.servers.has(port)
  }

  /** The ports that `command` may request when it runs again. */
  getRefusedPorts(command: string): number[] {
    return this.refusedPorts.get(command) ?? []
  }

  /** Listens on exactly `ports`, except those that a command already listens on. */
  async update(relay: SocketRelay, ports: number[]): Promise<void> {
    const closing = this.close(ports)
    for (const port of ports) if (!this.servers.has(port)) this.servers.set(port, this.listen(relay, port))
    await Promise.all([closing, ...this.servers.values()])
  }

  async close(retainedPorts: number[] = []): Promise<void> {
    const closing = [...this.servers].filter(([port]) => !retainedPorts.includes(port))
    for (const [port] of closing) this.servers.delete(port)
    for (const [, servers] of closing) for (const server of await servers) server.close()
  }

  /** A direct connection never reaches the proxy, so only the command's `output` shows that it was refused. */
  async reportRefusedPorts(activity: NetworkActivity, output: string): Promise<void> {
    const numbers = output
      .match(REFUSED_CONNECTION)
      ?.join(' ')
      .match(/(?<=:|port )\d{2,5}\b/g)
    if (!numbers) return
    const hostPorts = new Set((await listListeners(process.pid)).map(({ port }) => port))
    const ports = [...new Set(numbers.map(Number))].filter((port) => hostPorts.has(port) && !this.has(port))
    if (ports.length) this.refusedPorts.set(activity.command, ports)
    for (const port of ports)
      activity.addNotice(
        `localhost:${port} is a server on the user's machine, outside the sandbox. If the task needs it, run the same command again to request access.`,
      )
  }

  private async listen(relay: SocketRelay, port: number): Promise<Server[]> {
    const listenOn = (host: string): Promise<Server[]> =>
      relay
        .listen(host, port, (client) => this.onConnection(client, port))
        .then(
          (server) => [server],
          () => [],
        )
    const ipv4Servers = await listenOn('127.0.0.1')
    if (ipv4Servers.length) return [...ipv4Servers, ...(await listenOn('::1'))]
    this.servers.delete(port)
    return []
  }
}
