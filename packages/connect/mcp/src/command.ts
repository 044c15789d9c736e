import type { CommandDefinition } from '@dsh/interaction'
import type { Mcp } from './index.ts'

export function createStatusCommand(manager: Pick<Mcp, 'restart' | 'status'> & { refresh(): void }): CommandDefinition {
  return {
    name: 'mcp',
    description: 'Show the MCP servers, or restart one',
    input: { hint: '[restart <server>]' },
    async handler({ agent, rawInput }) {
      const [, name] = /^restart\s+(.+)$/.exec(rawInput.trim()) ?? []
      if (rawInput.trim() && !name) return { kind: 'error', text: 'Usage: /mcp [restart <server>]' }
      manager.refresh()
      if (name) await manager.restart(name, agent)
      const { servers, problem } = manager.status(agent)
      const lines = servers.map(
        (server) => `${server.name}: ${server.state}, ${server.problem ?? `tools: ${server.tools.length}`}`,
      )
      return { kind: 'success', text: [...(problem ? [problem] : []), ...lines].join('\n') || 'There are no servers.' }
    },
  }
}
