import type { Agent } from '@dsh/agent'
import type { CommandResult } from '@dsh/interaction'
import type { Context } from 'cordis'
import type {} from './index.ts'

export const name = 'command-compact'

/** The command is registered only while its services exist, so disabling compaction needs no patch to this row. */
export function apply(ctx: Context): void {
  ctx.inject(['commands', 'compaction', 'tokenMeter'], registerCommand)
}

function registerCommand(ctx: Context): void {
  ctx.commands.register({
    name: 'compact',
    description: 'Summarise the earlier part of this session to free up context',
    handler({ agent, rawInput, signal }) {
      if (rawInput.trim()) return { kind: 'error', text: '/compact takes no input.' }
      return agent.runMaintenance((maintenanceSignal) =>
        runCompactCommand(ctx, agent, AbortSignal.any([signal, maintenanceSignal])),
      )
    },
  })
}

async function runCompactCommand(ctx: Context, agent: Agent, signal: AbortSignal): Promise<CommandResult> {
  const { session } = agent
  const tokensBefore = ctx.tokenMeter.measure(session)
  const generation = session.surface.replaceGeneration
  try {
    // The command may have been cancelled while it waited for a turn to end.
    signal.throwIfAborted()
    await ctx.compaction.compact(agent, signal)
  } catch (error) {
    if (signal.aborted) return { kind: 'error', text: '/compact was cancelled.' }
    throw error
  }
  if (session.surface.replaceGeneration === generation) return { kind: 'success', text: 'There is nothing to compact.' }
  return { kind: 'success', text: `Compacted from about ${tokensBefore} to ${ctx.tokenMeter.measure(session)} tokens.` }
}
