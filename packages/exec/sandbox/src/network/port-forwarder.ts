import { once } from 'node:events'
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import type { ForwardedPort } from './activity.ts'
import type { ActiveCommand } from './authorizer.ts'
import { pipeSockets } from './pipe.ts'
import { listListeners, listSocketInodes, type TcpSocket } from './socket-table.ts'

const POLL_INTERVAL_MS = 300

/** The sandbox's side of a forwarded port. */
export interface ForwardingSource {
  /** The listening sockets of commands. */
  listListeners(): Promise<TcpSocket[]>
  connect(host: string, port: number): Promise<Socket>
}

interface WatchedJob {
  usesHostNetwork: boolean
  /** The listeners at the last scan of the job's processes. */
  listenersKey: string
  portsKey: string
}

/** Forwards ports in a sandbox to the host's loopback interface, for as long as they are open. */
export class PortForwarder {
  private readonly source: ForwardingSource
  private readonly onError: (error: unknown) => void
  private readonly jobs = new Map<ActiveCommand, WatchedJob>()
  /** Keyed by the port in the sandbox. */
  private readonly forwards = new Map<number, { server: Server; listener: TcpSocket }>()
  private lastUpdate = Promise.resolve()
  private timer: NodeJS.Timeout | undefined
  private isClosed = false

  constructor(source: ForwardingSource, onError: (error: unknown) => void) {
    this.source = source
    this.onError = onError
  }

  watchJob(command: ActiveCommand, usesHostNetwork: boolean): void {
    if (command.signal.aborted) return
    this.jobs.set(command, { usesHostNetwork, listenersKey: '', portsKey: '[]' })
    command.signal.addEventListener('abort', () => {
      this.jobs.delete(command)
      void this.update()
    })
    this.scheduleUpdate()
  }

  /** With `forwardAll`, ports that belong to no job are forwarded too. Never rejects. */
  update(forwardAll = false): Promise<void> {
    this.lastUpdate = this.lastUpdate
      .then(() => (this.isClosed ? undefined : this.synchronize(forwardAll)))
      .catch(this.onError)
      .finally(() => this.scheduleUpdate())
    return this.lastUpdate
  }

  async close(): Promise<void> {
    this.isClosed = true
    clearTimeout(this.timer)
    await this.lastUpdate
    for (const { server } of this.forwards.values()) server.close()
  }

  private scheduleUpdate(): void {
    clearTimeout(this.timer)
    if (!this.isClosed && (this.jobs.size || this.forwards.size))
      this.timer = setTimeout(() => void this.update(), POLL_INTERVAL_MS).unref()
  }

  private async synchronize(forwardAll: boolean): Promise<void> {
    const listeners = await this.source.listListeners()
    for (const [port, { server }] of this.forwards) {
      if (listeners.some((listener) => listener.port === port)) continue
      server.close()
      this.forwards.delete(port)
    }
    if (forwardAll) for (const listener of listeners) await this.forwardPort(listener)
    for (const [command, job] of this.jobs)
      await this.updateJob(command, job, job.usesHostNetwork ? await listListeners(process.pid) : listeners)
  }

  private async updateJob({ pid, activity }: ActiveCommand, job: WatchedJob, listeners: TcpSocket[]): Promise<void> {
    const listenersKey = listeners.map(({ inode }) => inode).join()
    if (listenersKey === job.listenersKey) return
    job.listenersKey = listenersKey
    const inodes = await listSocketInodes(pid)
    const ports: ForwardedPort[] = []
    for (const listener of listeners.toSorted((left, right) => left.port - right.port)) {
      if (!inodes.has(listener.inode) || ports.at(-1)?.port === listener.port) continue
      const hostPort = job.usesHostNetwork ? listener.port : await this.forwardPort(listener)
      ports.push({ port: listener.port, url: `http://localhost:${hostPort}` })
    }
    if (JSON.stringify(ports) === job.portsKey) return
    job.portsKey = JSON.stringify(ports)
    activity.onPortsChange?.(ports)
  }

  /** Resolves to the port on the host. */
  private async forwardPort(listener: TcpSocket): Promise<number> {
    const { port } = listener
    const server = this.forwards.get(port)?.server ?? (await this.startServer(port))
    this.forwards.set(port, { server, listener })
    return (server.address() as AddressInfo).port
  }

  private async startServer(port: number): Promise<Server> {
    const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (client) => {
      client.on('error', () => client.destroy()).unref()
      this.source.connect(this.forwards.get(port)?.listener.loopbackAddress ?? '127.0.0.1', port).then(
        (upstream) => pipeSockets(client, upstream),
        () => client.destroy(),
      )
    })
    const listen = (hostPort: number): Promise<unknown> => once(server.listen(hostPort, '127.0.0.1'), 'listening')
    // Binding would succeed beside a server on ::1, which `localhost` would then reach instead.
    const isInUse = (await listListeners(process.pid)).some((listener) => listener.port === port)
    await listen(isInUse ? 0 : port).catch(() => listen(0))
    return server.on('error', this.onError)
  }
}
