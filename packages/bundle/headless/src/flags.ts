import type { Limits } from '@dsh/agent'
import { EXIT, ExitError, parseNumberOption, parseOptions } from '@dsh/boot'
import { SESSION_FLAGS, SESSION_HELP, parseSessionOptions, type SessionOptions } from '@dsh/chat'
import { DEFAULT_MAX_STEPS } from '@dsh/chat'

export const HELP = `Usage: dsh --profile headless [options] "task"

Runs one task in the current directory and prints the final answer.
Piped input joins the task, or is the task. Add - to wait for a slow pipe.

${SESSION_HELP}
Planning
  --plan                 Stay read-only, print a plan and stop
  --approve-plan         With --continue or --resume: carry out that session's plan
  --goal                 Keep taking turns until the task is met; with no task, resume the goal
  --max-rounds <n>       With --goal: stop after this many turns (default 25)

Limits
  --max-steps <n>        Stop after this many model requests (default ${DEFAULT_MAX_STEPS})
  --max-tokens <n>       Stop after this many tokens, input and output together
  --max-cost <dollars>   Stop after this much is spent
  --timeout <time>       Stop after this long: 90, 90s, 10m or 2h

Output
  --json                 Print events as JSON Lines, ending with a result
  -h, --help             Show this help

Exit codes: 0 completed, 1 failed, 2 usage or configuration, 3 a limit was reached.
`

export interface RunOptions extends SessionOptions {
  plan?: boolean
  approvePlan?: boolean
  goal?: boolean
  maxRounds?: number
  json?: boolean
  limits?: Limits
}

export interface Flags {
  help: boolean
  taskText: string
  waitForInput: boolean
  options: RunOptions
}

const OPTIONS = {
  ...SESSION_FLAGS,
  plan: { type: 'boolean' },
  'approve-plan': { type: 'boolean' },
  goal: { type: 'boolean' },
  'max-rounds': { type: 'string' },
  'max-steps': { type: 'string' },
  'max-tokens': { type: 'string' },
  'max-cost': { type: 'string' },
  timeout: { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const

const UNIT_MS: Record<string, number> = { '': 1000, s: 1000, m: 60_000, h: 3_600_000 }
/** Timers overflow at 24.8 days. */
const MAX_TIMEOUT_MS = 500 * 3_600_000

export function createUsageError(message: string): ExitError {
  return new ExitError(EXIT.usage, `${message}\nSee dsh --profile headless --help.`)
}

export function parseFlags(args: readonly string[]): Flags {
  const { values, positionals } = parseOptions(args, OPTIONS, createOptionError)
  const { json, help = false } = values
  const session = parseSessionOptions(values, createUsageError)
  const limits = {
    maxSteps: parseNumberOption(values, 'max-steps', createUsageError),
    maxTokens: parseNumberOption(values, 'max-tokens', createUsageError),
    maxCostUsd: parseNumberOption(values, 'max-cost', createUsageError, 'dollars'),
    timeoutMs: parseDuration(values.timeout),
  }
  return {
    help,
    taskText: positionals.filter((argument) => argument !== '-').join(' '),
    waitForInput: positionals.includes('-'),
    options: {
      ...session,
      json,
      limits,
      ...parsePlanningFlags(values),
    },
  }
}

function parsePlanningFlags(values: ReturnType<typeof parseOptions<typeof OPTIONS>>['values']): RunOptions {
  const { plan, goal, 'approve-plan': approvePlan } = values
  const maxRounds = parseNumberOption(values, 'max-rounds', createUsageError)
  if (plan && (goal || approvePlan))
    throw createUsageError(`Give either --plan or --${goal ? 'goal' : 'approve-plan'}, not both.`)
  if (approvePlan && !values.continue && !values.resume)
    throw createUsageError('--approve-plan needs --continue or --resume.')
  if (maxRounds && !goal) throw createUsageError('--max-rounds needs --goal.')
  return { plan, approvePlan, goal, maxRounds }
}

function createOptionError(message: string): ExitError {
  const hint = ' Launcher options such as --patch go first; a task that starts with - goes after --.'
  return createUsageError(message.startsWith('Unknown option') ? message + hint : message)
}

function parseDuration(text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  const [, amount, unit = ''] = /^(\d*\.?\d+)([smh]?)$/.exec(text) ?? []
  const ms = Number(amount) * UNIT_MS[unit]!
  if (ms > 0 && ms <= MAX_TIMEOUT_MS) return ms
  throw createUsageError(`--timeout must be a time of up to 500h, such as 90, 90s, 10m or 2h, not "${text}".`)
}
