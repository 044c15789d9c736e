import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@dsh/agent'
import type { SandboxPolicy } from '@dsh/sandbox'
import { getScopeChain, type ScopeKey } from '@dsh/boot'
import { type Disposer, getErrorMessage, dedupeMessages, escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import { createStatusCommand } from './command.ts'
import { trackToolCalls } from './consent.ts'
import { parseEntries } from './entry.ts'
import { isExposed } from './exposure.ts'
import { readServers } from './file.ts'
import { ServerGroup } from './group.ts'
import { McpError, type McpStatus } from './index.ts'
import type { Server } from './server.ts'

const USER_FILE = {}

/** Manages every MCP server in the process, and controls when their tools are added to model requests. */
export class ServerManager {
  private readonly shared: ServerGroup
  private readonly groups = new Map<ScopeKey, ServerGroup>()
  /** Agents with a running turn, and the disposers of the restrictions that hide tools added during that turn. */
  private readonly activeAgents = new Map<Agent, Disposer[]>()
  private readonly warnOnce = dedupeMessages((line) => this.ctx.logger.warn('%s', escapeControls(line)))
  private fileError: string | undefined
  /** The servers in `file` at the last successful read. */
  private fileServers: Record<string, unknown> = {}
  private isFileExposed = false
  private readonly ctx: Context
  private readonly file: string
  private readonly policies: SandboxPolicy

  constructor(ctx: Context, file: string, servers: Record<string, unknown> = {}) {
    this.ctx = ctx
    this.file = file
    this.policies = ctx.sandboxPolicy
    this.shared = new ServerGroup(ctx)
    ctx.effect(() => async () => {
      for (const agent of this.activeAgents.keys()) this.releaseAgent(agent)
      await Promise.all([this.shared, ...this.groups.values()].map((group) => group.close()))
    })
    ctx.on('agent/disposed', ({ agent }) => this.releaseAgent(agent))
    trackToolCalls(ctx)
    ctx.inject(['commands'], (inner) => void inner.commands.register(createStatusCommand(this)))
    void this.shared.setEntries(USER_FILE, [])
    void this.add(servers)
  }

  /** Reloads `file`. If it is invalid, the running servers are unchanged. */
  refresh(): void {
    const before = this.fileError
    try {
      const servers = readServers(this.file) ?? {}
      if (this.isFileExposed && !isDeepStrictEqual(servers, this.fileServers))
        throw new Error(`${this.file} has changed, and an agent can write it. Check it, and restart dsh to apply it.`)
      this.fileServers = servers
      // Use the home directory: in the workspace, `npx` or `python -m` could run a local package of the same name.
      void this.shared.setEntries(USER_FILE, parseEntries(servers, homedir()))
      this.fileError = undefined
    } catch (error) {
      this.fileError = getErrorMessage(error)
    }
    if (this.fileError !== before) this.ctx.emit('mcp/change')
  }

  add(servers: Record<string, unknown>, { agent, cwd = homedir() }: { agent?: Agent; cwd?: string } = {}): Disposer {
    const group = agent ? this.getGroup(agent) : this.shared
    const source = {}
    void group.setEntries(source, parseEntries(servers, cwd))
    return () => group.setEntries(source, [])
  }

  addFile(file: string): Disposer {
    const servers = readServers(file)
    if (!servers) throw new McpError('MCP_CONFIG', `There is no file ${file}.`)
    return this.add(servers, { cwd: dirname(resolve(file)) })
  }

  status(agent?: Agent): McpStatus {
    return { servers: this.getServers(agent).map(({ status }) => status), problem: this.fileError }
  }

  async restart(name: string, agent?: Agent): Promise<void> {
    const server = this.getServers(agent).find((candidate) => candidate.name === name)
    if (!server) throw new McpError('MCP_UNKNOWN', `There is no MCP server "${name}".`)
    await server.restart()
  }

  async waitForServers(agent?: Agent): Promise<void> {
    await Promise.all(this.getServers(agent).map((server) => server.waitForStartup()))
  }

  /** Runs before a turn's first request: waits up to `waitMs` for connecting servers, then pins the agent's tools. */
  async prepareTurn(agent: Agent, signal?: AbortSignal): Promise<void> {
    // A subagent's turn is nested in its parent's turn, whose servers and tools must not change.
    const { origin, parentSession } = agent.session.header
    const isNested = origin && [...this.activeAgents.keys()].some(({ id }) => id === parentSession)
    if (!isNested) this.refresh()
    await Promise.all(this.getServers(agent).map((server) => waitForConnection(server, signal)))
    if (signal?.aborted) return
    this.recordExposure(agent)
    const added = isNested ? [] : this.shared.publishTools()
    for (const [other, filters] of added.length ? this.activeAgents : [])
      filters.push(other.ctx.get('tools')!.restrict({ deny: added }))
    this.groups.get(agent)?.publishTools(this.shared)
    this.activeAgents.set(agent, [])
    this.logWarnings(agent)
  }

  releaseAgent(agent: Agent): void {
    for (const disposeRestriction of this.activeAgents.get(agent) ?? []) disposeRestriction()
    // The user may have granted more permissions during the turn.
    if (this.activeAgents.delete(agent)) this.recordExposure(agent)
  }

  private recordExposure(agent: Agent): void {
    const policy = this.policies.of(agent.session)
    this.isFileExposed ||= isExposed(policy, resolve(this.file))
    for (const server of this.shared.servers) server.recordExposure(policy)
  }

  private getGroup(agent: Agent): ServerGroup {
    const existing = this.groups.get(agent)
    if (existing) return existing
    const group = new ServerGroup(this.ctx, agent)
    agent.ctx.effect(() => () => {
      this.groups.delete(agent)
      return group.close()
    })
    this.groups.set(agent, group)
    return group
  }

  private getServers(agent: Agent | undefined): Server[] {
    const groups = [this.shared, ...getScopeChain(agent).flatMap((key) => this.groups.get(key) ?? [])]
    return [...new Map(groups.flatMap(({ servers }) => servers).map((server) => [server.name, server])).values()]
  }

  private logWarnings(agent: Agent): void {
    const lines = this.status(agent).servers.flatMap(({ name, state, problem, notes }) =>
      [
        ...(problem ? [problem] : []),
        ...(state === 'connecting'
          ? ['it is still starting, so its tools are unavailable in this turn. Increase "waitMs" to wait longer.']
          : []),
        ...(state === 'disabled' ? [] : notes),
      ].map((text) => `MCP server "${name}": ${text}`),
    )
    for (const line of this.fileError ? [this.fileError, ...lines] : lines) this.warnOnce(line)
  }
}

async function waitForConnection(server: Server, signal: AbortSignal | undefined): Promise<void> {
  const remainingMs = server.waitDeadline - Date.now()
  if (remainingMs <= 0) return
  const controller = new AbortController()
  const timeout = sleep(remainingMs, undefined, {
    signal: AbortSignal.any(signal ? [signal, controller.signal] : [controller.signal]),
  })
  await Promise.race([server.waitForStartup(), timeout.catch(() => {})])
  controller.abort()
}
