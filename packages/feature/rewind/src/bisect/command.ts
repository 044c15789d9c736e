import type { CommandInvocation, CommandResult } from '@dsh/interaction'
import { createTextBlock, createUserMessage } from '@dsh/llm'
import type { Context } from 'cordis'
import { countUnrestoredPaths, describeFiles } from '../text.ts'

export const name = 'command-bisect'

const USAGE = '[--fix] <command> | --revert <step>'

export function apply(ctx: Context): void {
  ctx.inject(['commands', 'rewind', 'sessions'], (inner) => {
    inner.commands.register({
      name: 'bisect',
      description: 'Find the step at which a command began to fail',
      input: { hint: USAGE },
      handler: (invocation) => runBisectCommand(inner, invocation),
    })
  })
}

async function runBisectCommand(ctx: Context, { agent, rawInput, signal }: CommandInvocation): Promise<CommandResult> {
  const [, revertedStep] = /^--revert\s+(\d{1,9})$/.exec(rawInput.trim()) ?? []
  if (revertedStep) {
    const result = await ctx.rewind.revertStep(agent.id, Number(revertedStep))
    const lines = [...describeFiles(result), ...(result.files.length ? ['To undo this, send: /rewind undo'] : [])]
    return { kind: countUnrestoredPaths(result) ? 'error' : 'success', text: lines.join('\n') }
  }
  const [, shouldFix, command] = /^(--fix\s+)?([^-\s].*)$/s.exec(rawInput.trim()) ?? []
  if (!command) return { kind: 'error', text: `Usage: /bisect ${USAGE}` }

  const { bisectSession, describeBisect } = await import('./index.ts')
  const result = await bisectSession(ctx, agent.id, { command, signal })
  const report = describeBisect(result).join('\n')
  if (!result.step) return { kind: 'success', text: report }
  if (!shouldFix) {
    const hints = `To revert only this step, send: /bisect --revert ${result.step.step}\nTo have the agent fix it, send: /bisect --fix ${command}`
    return { kind: 'success', text: `${report}\n\n${hints}` }
  }
  const prompt = `I bisected this session with \`${command}\`. Fix the failure.\n\n${report}`
  agent.followup(createUserMessage({ content: [createTextBlock(prompt)], source: { kind: 'plugin', plugin: name } }))
  return { kind: 'success', text: report }
}
