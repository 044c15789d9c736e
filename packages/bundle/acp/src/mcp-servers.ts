import type * as acp from '@agentclientprotocol/sdk'
import type { Agent } from '@dsh/agent'
import type { ServerConfig } from '@dsh/mcp'
import { type Disposer, dedupeMessages } from '@dsh/util'
import type { Context } from 'cordis'
import type { Channel } from './channel.ts'

/** The editor's MCP servers, which belong to one session and end with it. */
export class SessionServers {
  private remove: Disposer | undefined
  private names: string[] = []
  private readonly warnOnce = dedupeMessages((line) => this.channel.warn(line))

  constructor(
    private readonly ctx: Context,
    private readonly channel: Channel,
    private readonly agent: Agent,
  ) {}

  /** Replaces the previous list with `servers`, without waiting for them to start. */
  async replace(servers: acp.McpServer[]): Promise<void> {
    const { agent } = this
    await this.remove?.()
    this.names = servers.map(({ name }) => name)
    if (!servers.length) return
    const configs = Object.fromEntries(servers.map((server) => [server.name, toServerConfig(server)]))
    this.remove = await this.ctx.get('mcp')?.add(configs, { agent, cwd: agent.session.header.cwd })
  }

  /** Reports each server error once in the editor, where stderr is rarely read. */
  reportErrors(): void {
    const mcp = this.ctx.get('mcp')
    const servers =
      mcp?.status(this.agent).servers ?? this.names.map((name) => ({ name, problem: 'the mcp row is off' }))
    for (const { name, problem } of servers) if (problem) this.warnOnce(`MCP server "${name}": ${problem}`)
  }
}

function toServerConfig(server: acp.McpServer): ServerConfig {
  if ('command' in server) return { command: server.command, args: server.args, env: toRecord(server.env) }
  // `type` is passed so that a legacy SSE server is rejected with a specific error.
  const config = { type: server.type, url: server.url, headers: toRecord(server.headers) }
  return config
}

const toRecord = (pairs: { name: string; value: string }[]): Record<string, string> =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]))
