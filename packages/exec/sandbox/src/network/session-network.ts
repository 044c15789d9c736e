import type { Socket } from 'node:net'
import type { Session } from '@dsh/session'
import type { ProcessHandle, SpawnSpec } from '@dsh/subprocess'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import type { Policy } from '../definition.ts'
import type { SandboxInstance } from '../instance.ts'
import { NetworkNamespace } from '../linux/network-namespace.ts'
import type { NetworkActivity } from './activity.ts'
import type { ActiveCommand } from './authorizer.ts'
import { createProxyEnvironment } from './environment.ts'
import { listGrantedPorts } from './host-grants.ts'
import { HostPorts } from './host-ports.ts'
import { findLocalRegistryPorts } from './local-registries.ts'
import { PortForwarder, type ForwardingSource } from './port-forwarder.ts'
import type { ProxyServer } from './proxy-server.ts'
import { PROXY_PORT } from './relay.ts'
import { listListeners, listSocketInodes, listSockets } from './socket-table.ts'

/** The private network of a session. It outlives each sandbox, so a change of permissions disconnects no server. */
export class SessionNetwork {
  readonly namespace = new NetworkNamespace((client) =>
    this.serveClient(client, (proxy) => proxy.handleConnection(client)),
  )
  private readonly ctx: Context
  private readonly session: Session | undefined
  private readonly commands = new Set<ActiveCommand>()
  private readonly requestablePorts = new Map<NetworkActivity, number[]>()
  private readonly clients = new Set<Socket>()
  private readonly hostPorts = new HostPorts((client, port) =>
    this.serveClient(client, (proxy) => proxy.handleHostPort(client, port)),
  )
  private readonly source: ForwardingSource = {
    listListeners: async () => {
      const { relay } = this.namespace
      // Until it is ready, the relay may still be in the host's namespace.
      await relay?.ready
      const listeners = relay ? await listListeners(relay.pid) : []
      return listeners.filter(({ port }) => port !== PROXY_PORT && !this.hostPorts.has(port))
    },
    connect: (host, port) => this.namespace.relay!.connect(host, port),
  }
  private readonly forwarder = new PortForwarder(this.source, (error) =>
    this.ctx.logger.warn('Failed to forward a port: %s', getErrorMessage(error)),
  )
  /** Cached, because reading the rules would slow every command. Each connection is authorized separately. */
  private grantedPorts: Promise<number[]> | undefined
  private proxy: Promise<ProxyServer> | undefined

  constructor(ctx: Context, session: Session | undefined) {
    this.ctx = ctx
    this.session = session
  }

  /** Starts a command whose connections and ports are reported to `activity`. */
  async spawn(
    sandbox: SandboxInstance,
    { network }: Policy,
    spec: SpawnSpec,
    activity: NetworkActivity,
  ): Promise<ProcessHandle> {
    const child = await (network
      ? this.spawnUnrestricted(sandbox, spec, activity)
      : this.spawnProxied(sandbox, spec, activity))
    const controller = new AbortController()
    const command: ActiveCommand = { activity, pid: child.pid, signal: controller.signal, outcomes: new Map() }
    if (!network) this.commands.add(command)
    if (activity.isJob) this.forwarder.watchJob(command, network)
    const done = child.done.finally(async () => {
      this.commands.delete(command)
      this.requestablePorts.delete(activity)
      controller.abort()
      const output = Object.values(child.collected).map((collected) => collected?.readFrom(0).text)
      if (!network) await this.hostPorts.reportRefusedPorts(activity, output.join('\n'))
    })
    return Object.assign(child, { done })
  }

  /** Lets commands in the host's network reach every server in the private one. */
  async forwardAllPorts(): Promise<void> {
    if (this.namespace.relay) await this.forwarder.update(true)
  }

  /** Applies a change of the session's rules or `hosts`. */
  reloadGrants(): Promise<void> {
    this.grantedPorts = undefined
    return this.updateHostPorts()
  }

  /** Listens on the granted host ports, and on those that a starting or running command may request. */
  private async updateHostPorts(): Promise<void> {
    const { relay } = this.namespace
    if (!relay) return
    // An invalid settings file is reported by the rule check of each call.
    this.grantedPorts ??= listGrantedPorts(this.ctx, this.session).catch(() => [])
    const grantedPorts = await this.grantedPorts
    await this.hostPorts.update(relay, [...grantedPorts, ...[...this.requestablePorts.values()].flat()])
  }

  /** Ends the open connections, which were authorized under earlier permissions. */
  closeConnections(): void {
    for (const client of this.clients) client.destroy()
  }

  async close(): Promise<void> {
    this.closeConnections()
    this.namespace.close()
    await Promise.all([this.forwarder.close(), this.hostPorts.close()])
  }

  private async spawnUnrestricted(
    sandbox: SandboxInstance,
    spec: SpawnSpec,
    activity: NetworkActivity,
  ): Promise<ProcessHandle> {
    await this.forwardAllPorts()
    return sandbox.spawn(spec, activity)
  }

  private async spawnProxied(
    sandbox: SandboxInstance,
    spec: SpawnSpec,
    activity: NetworkActivity,
  ): Promise<ProcessHandle> {
    const registryPorts = await findLocalRegistryPorts(activity.command, spec.cwd)
    this.requestablePorts.set(activity, [...registryPorts, ...this.hostPorts.getRefusedPorts(activity.command)])
    try {
      await this.updateHostPorts()
      return await sandbox.spawn({ ...spec, env: { ...createProxyEnvironment(), ...spec.env } }, activity)
    } catch (error) {
      this.requestablePorts.delete(activity)
      throw error
    }
  }

  private serveClient(client: Socket, serve: (proxy: ProxyServer) => Promise<void>): void {
    this.clients.add(client)
    client.allowHalfOpen = true
    client.on('error', () => client.destroy()).on('close', () => this.clients.delete(client))
    this.proxy ??= this.loadProxy()
    this.proxy.then(serve).catch(() => client.destroy())
  }

  private async loadProxy(): Promise<ProxyServer> {
    const [{ HostAuthorizer }, { Router }, { createProxyServer }] = await Promise.all([
      import('./authorizer.ts'),
      import('./router.ts'),
      import('./proxy-server.ts'),
    ])
    const router = new Router({
      authorizer: new HostAuthorizer(this.ctx, this.session),
      sandbox: this.source,
      findCommand: (client) => this.findCommand(client),
    })
    return createProxyServer(router)
  }

  /** The command that opened `client`. A daemon's connection is attributed to the newest command. */
  private async findCommand({ remotePort }: Socket): Promise<ActiveCommand | undefined> {
    const commands = [...this.commands]
    if (commands.length < 2) return commands[0]
    const sockets = (await listSockets(this.namespace.relay!.pid)).filter(({ port }) => port === remotePort)
    for (const command of commands.slice(0, -1)) {
      const inodes = await listSocketInodes(command.pid)
      if (sockets.some(({ inode }) => inodes.has(inode))) return command
    }
    return commands.at(-1)
  }
}
