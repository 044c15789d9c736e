import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@dsh/agent'
import type { ToolDefinition } from '@dsh/tools'
import { getErrorMessage, type Disposer } from '@dsh/util'
import type { Context } from 'cordis'
import type { Entry } from './entry.ts'
import { createPromptCommand } from './prompts.ts'
import { selectListedServers, createSearchTools } from './search.ts'
import { Server } from './server.ts'
import { createResourcesTool, createServerTool } from './tools.ts'

/** The global servers or the servers of one agent, with their tool and command registrations. */
export class ServerGroup {
  /** Sorted by name. */
  servers: Server[] = []
  /** Entries by config source. For a duplicate name, the last source takes precedence. */
  private readonly sources = new Map<object, Entry[]>()
  private readonly stopping = new Set<Promise<void>>()
  private tools = new Map<string, Disposer>()
  private commands: Disposer[] = []
  private published: object[] = []
  private isClosed = false
  private readonly ctx: Context
  private readonly agent: Agent | undefined

  constructor(ctx: Context, agent?: Agent) {
    this.ctx = ctx
    this.agent = agent
  }

  /** Replaces the entries of `source`. A server with an unchanged entry keeps running. */
  async setEntries(source: object, entries: Entry[]): Promise<void> {
    if (this.isClosed) return
    this.sources.set(source, entries)
    const entriesByName = new Map([...this.sources.values()].flat().map((entry) => [entry.name, entry]))
    const before = this.servers
    this.servers = [...entriesByName.values()]
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(
        (entry) =>
          before.find((server) => isDeepStrictEqual(server.entry, entry)) ??
          new Server(this.ctx, entry, () => this.handleChange()),
      )
    const removedServers = before.filter((server) => !this.servers.includes(server))
    if (removedServers.length || before.length !== this.servers.length) this.handleChange()
    await this.stopServers(removedServers)
  }

  async close(): Promise<void> {
    this.isClosed = true
    for (const dispose of [...this.tools.values(), ...this.commands]) dispose()
    await this.stopServers(this.servers.splice(0))
  }

  /** The servers whose tools exceed the request limits and are exposed through `mcp_search`. */
  get searchableServers(): Server[] {
    const listed = selectListedServers(this.servers)
    return this.servers.filter((server) => !listed.has(server))
  }

  /**
   * Registers the servers' current tools, and returns the newly added names. An agent's search and resource tools
   * shadow the global ones, so they also cover the `inherited` servers.
   */
  publishTools(inherited?: ServerGroup): string[] {
    const outer = inherited?.servers ?? []
    const state = [...this.servers, ...outer].flatMap((server) => [server, server.catalog])
    if (state.length === this.published.length && state.every((part, index) => part === this.published[index]))
      return []
    this.published = state

    const before = this.tools
    for (const dispose of before.values()) dispose()
    this.tools = new Map()
    const tools = this.scope.get('tools')!
    for (const tool of this.createToolDefinitions(inherited))
      this.tryRegister(() => this.tools.set(tool.name, tools.register(tool)))
    return [...this.tools.keys()].filter((name) => !before.has(name))
  }

  private get scope(): Context {
    return this.agent?.ctx ?? this.ctx
  }

  private createToolDefinitions(inherited: ServerGroup | undefined): ToolDefinition[] {
    const { ctx, servers, searchableServers } = this
    const filterUnshadowed = (outer: Server[] = []): Server[] =>
      outer.filter(({ name }) => !servers.some((local) => local.name === name))
    const hasResources = ({ catalog: offer }: Server): boolean => offer.hasResources
    return [
      ...servers
        .filter((server) => !searchableServers.includes(server))
        .flatMap((server) => server.catalog.tools.map((tool) => createServerTool(ctx, server, tool))),
      ...(searchableServers.length
        ? createSearchTools(ctx, [...searchableServers, ...filterUnshadowed(inherited?.searchableServers)])
        : []),
      ...(servers.some(hasResources)
        ? [createResourcesTool(ctx, [...servers, ...filterUnshadowed(inherited?.servers)].filter(hasResources))]
        : []),
    ]
  }

  /** Commands are not part of a model request, so they are updated immediately. */
  private handleChange(): void {
    if (this.isClosed) return
    for (const dispose of this.commands.splice(0)) dispose()
    const registry = this.scope.get('commands')
    for (const server of registry ? this.servers : [])
      for (const prompt of server.catalog.prompts)
        this.tryRegister(() => this.commands.push(registry!.register(createPromptCommand(this.ctx, server, prompt))))
    this.ctx.emit('mcp/change')
  }

  /** Logs a registration error, such as a duplicate name, so that the other registrations continue. */
  private tryRegister(register: () => unknown): void {
    try {
      register()
    } catch (error) {
      this.ctx.logger.warn('Failed to register an MCP tool or command: %s', getErrorMessage(error))
    }
  }

  private async stopServers(servers: Server[]): Promise<void> {
    for (const server of servers) {
      const stopped: Promise<void> = server.stop().finally(() => this.stopping.delete(stopped))
      this.stopping.add(stopped)
    }
    await Promise.all(this.stopping)
  }
}
