import type { CommandInvocation, CommandResult } from '@dsh/interaction'
import { escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import type { DynamicCordisRunner } from './index.ts'
import { createNotice } from './owner.ts'
import { formatStatus } from './status.ts'

export const name = 'command-cordis'
export const inject = ['dynamicCordisRunner']

const HINT = '[stop [<name>]]'

/** The command makes no model request, so it works even when a plugin makes every turn fail. */
export function apply(ctx: Context): void {
  ctx.inject(['commands'], (inner) => {
    inner.commands.register({
      name: 'cordis',
      description: 'List the plugins that the agent wrote, or stop them',
      input: { hint: HINT },
      handler: (invocation) => runCordisCommand(ctx.dynamicCordisRunner, invocation),
    })
  })
}

async function runCordisCommand(
  runner: DynamicCordisRunner,
  { agent, rawInput }: CommandInvocation,
): Promise<CommandResult> {
  const [subcommand, requestedName, ...rest] = rawInput.trim().split(/\s+/)
  if (!subcommand) {
    const lines = runner.list().map((plugin) => `${plugin.name} ${formatStatus(plugin)}`)
    return { kind: 'success', text: escapeControls(lines.join('\n')) || 'The agent has written no plugins.' }
  }
  if (subcommand !== 'stop' || rest.length) return { kind: 'error', text: `Usage: /cordis ${HINT}` }

  const stopped: string[] = []
  for (const id of requestedName ? [requestedName] : runner.list().map((plugin) => plugin.name)) {
    if (await runner.stop(id)) stopped.push(id)
  }
  if (!stopped.length) return { kind: 'success', text: 'No plugin was running.' }
  agent.inject(createNotice(`The user stopped ${stopped.join(', ')}`, 'Run nothing again unless they ask.'))
  return { kind: 'success', text: `Stopped ${stopped.join(', ')}.` }
}
