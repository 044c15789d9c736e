import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent } from '@dsh/agent'
import { dshHomePath } from '@dsh/boot'
import type {} from '@dsh/system-prompt'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { ServerManager } from './server-manager.ts'
import type {} from './index.ts'

export const name = 'mcp'
export const inject = ['tools', 'systemPrompt', 'subprocess', 'sandboxPolicy']

export const Config = z
  .strictObject({
    /** The `mcpServers` file, by default `$DSH_HOME/mcp.json`. */
    file: z.string().min(1).optional(),
    /** Additional servers, in the same format as that file. */
    servers: z.record(z.string(), z.unknown()).optional(),
  })
  .prefault({})

/** Provides `ctx.mcp`. Until a server is configured, it loads no modules and only checks for the file once per turn. */
export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const { servers, file = join(ctx.get('launch')?.home ?? dshHomePath(), 'mcp.json') } = config
  let manager: ServerManager | undefined
  const prepared = new WeakSet<Agent>()

  async function loadManager(): Promise<ServerManager> {
    const { ServerManager } = await import('./server-manager.ts')
    return (manager ??= new ServerManager(ctx, file, servers))
  }

  // Track an explicitly configured `file` even before it exists, because an agent could create it.
  const isConfigured = (): boolean => Boolean(servers ?? config.file) || isFilePresent(file)

  async function refreshServers(): Promise<void> {
    if (manager || isConfigured()) (await loadManager()).refresh()
  }

  ctx.provide('mcp', {
    file,
    refresh: refreshServers,
    add: async (extraServers, options) => (await loadManager()).add(extraServers, options),
    addFile: async (path) => (await loadManager()).addFile(path),
    save: async (server, config, path = file) => (await import('./file.ts')).addServer(path, server, config),
    forget: async (server, path = file) => (await import('./file.ts')).removeServer(path, server),
    status: (agent) => manager?.status(agent) ?? { servers: [] },
    restart: async (server, agent) => (await loadManager()).restart(server, agent),
    settled: async (agent) => manager?.waitForServers(agent),
  })

  ctx.on(
    'system-prompt/assemble',
    async (_, context, next) => {
      const { agent, signal } = context
      if (agent?.status !== 'running' || prepared.has(agent)) return next()
      prepared.add(agent)
      // A preset with an `allow` list, such as `minimal`, would hide all server tools.
      if (!manager && (!isConfigured() || ctx.tools.hasAllowList(agent))) return next()
      await (await loadManager()).prepareTurn(agent, signal)
      // The current assembly predates the registration of the server tools.
      return ctx.systemPrompt.assemble(context)
    },
    { prepend: true },
  )
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'idle' && prepared.delete(agent)) manager?.releaseAgent(agent)
  })
}

function isFilePresent(file: string): boolean {
  try {
    return statSync(file, { throwIfNoEntry: false }) !== undefined
  } catch {
    // The subsequent read reports the error.
    return true
  }
}
