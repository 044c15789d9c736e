import { EXIT, ExitError, parseOptions } from '@dsh/boot'
import type { Context } from 'cordis'
import type {} from './stdout.ts'

export const name = 'acp'
export const inject = [
  'acpStdout',
  'agentDefaultModel',
  'agents',
  'commands',
  'launch',
  'llm',
  'sandboxPolicy',
  'sessions',
  'tools',
]

const HELP = `Usage: dsh --profile acp [options]

Serves the Agent Client Protocol on standard input and output. An editor starts it.

Options, for new sessions:
  --model [provider/]id  The model to start with; replay/example needs no key
  --effort <level>       Reasoning effort, such as off, low, high or max
  --preset <id>          The agent's tools and prompt: standard, minimal or your own
  -h, --help             Show this help
`

const OPTIONS = {
  model: { type: 'string' },
  effort: { type: 'string' },
  preset: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const

export async function apply(ctx: Context): Promise<void> {
  const { values, positionals } = parseOptions(ctx.launch.args, OPTIONS, createUsageError)
  const { help, ...defaults } = values
  if (help) {
    await ctx.acpStdout(HELP)
    throw new ExitError(EXIT.completed)
  }
  const empty = Object.entries(defaults).find(([, value]) => value === '')
  if (empty) throw createUsageError(`--${empty[0]} needs a value.`)
  if (positionals.length)
    throw createUsageError('This profile takes its tasks from an editor, not from the command line.')

  ctx.launch.app(async (signal) => {
    if (process.stdin.isTTY) ctx.logger.warn('Waiting for an editor. See docs/editors.md; Ctrl-D ends this.')
    const { serveEditor } = await import('./server.ts')
    await serveEditor(ctx, defaults, signal)
    return EXIT.completed
  })
}

function createUsageError(message: string): ExitError {
  return new ExitError(EXIT.usage, `${message}\nSee dsh --profile acp --help.`)
}
