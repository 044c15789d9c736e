import { EXIT, ExitError, parseOptions } from '@dsh/boot'
import { SESSION_FLAGS, SESSION_HELP, parseSessionOptions } from '@dsh/chat'
import type { Context } from 'cordis'

export const name = 'tui'
export const inject = ['agentDefaultModel', 'agents', 'commands', 'launch', 'llm', 'sandboxPolicy', 'sessions', 'tools']

const HELP = `Usage: dsh --profile tui [options] ["first message"]

Works with you in this terminal, in the current directory. On a terminal, "dsh" alone is short for it.
Inside, /help lists the commands and keys.

${SESSION_HELP}`

const FLAGS = { ...SESSION_FLAGS, help: { type: 'boolean', short: 'h' } } as const

const createUsageError = (message: string): ExitError =>
  new ExitError(EXIT.usage, `${message}\nSee dsh --profile tui --help.`)

export function apply(ctx: Context): void {
  const { values, positionals } = parseOptions(ctx.launch.args, FLAGS, createUsageError)
  if (values.help) {
    process.stdout.write(HELP)
    throw new ExitError(EXIT.completed)
  }
  const options = parseSessionOptions(values, createUsageError)
  ctx.effect(() =>
    ctx.launch.app(async (signal) => {
      if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb')
        throw createUsageError(
          'This profile needs a terminal that can move its cursor. In a script, use --profile headless.',
        )
      const { runClient } = await import('./client.ts')
      await runClient(ctx, options, positionals.join(' '), signal)
      return EXIT.completed
    }),
  )
}
