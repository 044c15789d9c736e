import type { Agent } from '@dsh/agent'
import type { ToolDefinition } from '@dsh/tools'
import type { Disposer } from '@dsh/util'
import type { Context } from 'cordis'

/**
 * Returns a function that registers the tools for one agent, once. They stay until the agent or the plugin is
 * disposed, because removing them would invalidate the provider's cache for the session.
 */
export function createToolRegistrar(ctx: Context, createTools: () => ToolDefinition[]): (agent: Agent) => void {
  const disposersByAgent = new Map<Agent, Disposer[]>()
  ctx.on('agent/disposed', ({ agent }) => void disposersByAgent.delete(agent))
  ctx.effect(() => () => [...disposersByAgent.values()].flat().forEach((dispose) => void dispose()))
  return (agent) => {
    if (disposersByAgent.has(agent)) return
    const disposers = createTools().map((tool) => agent.ctx.tools.register(tool))
    disposersByAgent.set(agent, disposers)
  }
}
