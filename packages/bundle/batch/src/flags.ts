import { resolve } from 'node:path'
import { EXIT, ExitError, parseNumberOption, parseOptions } from '@dsh/boot'
import { SESSION_FLAGS, type SessionOptions, parseSessionOptions } from '@dsh/chat'

const DEFAULT_CONCURRENCY = 4
const DEFAULT_QUEUE_CONCURRENCY = 64

export const HELP = `Usage: dsh --profile batch [options] <tasks.jsonl>
       dsh --profile batch worker --queue <url> [options]

Runs each task in a copy of its workspace, and prints one line of JSON for each.
A task is {"id", "prompt", "workspace"}, and optionally "model", "limits" and "verify".

The batch
  --concurrency <n>      Concurrent tasks (default ${DEFAULT_CONCURRENCY}; ${DEFAULT_QUEUE_CONCURRENCY} when sent to a queue)
  --max-cost <dollars>   Stop when the total cost of all tasks reaches this limit
  --max-tokens <n>       Stop when the total token count reaches this limit
  --model [provider/]id  Default model, for tasks that specify none
  --fresh                Delete previous results, and rerun every task
  --queue <url>          Send the tasks to workers, through this redis:// or rediss:// server

Task execution (with --queue, pass these to the worker)
  --effort <level>       Reasoning effort
  --preset <id>          The agent's tools and prompt
  --permission <mode>    read-only, workspace-write (the default) or danger-full-access
  --allow-network        Allow commands to access the network
  --allow-host <host>    Allow one host, such as pypi.org or localhost:5432; may be repeated
  --add-dir <path>       Additional writable directory; may be repeated
`

const RUNNER_FLAGS = ['effort', 'preset', 'permission', 'allow-network', 'allow-host', 'add-dir'] as const
const BATCH_FLAGS = ['max-cost', 'max-tokens', 'fresh'] as const

const { model, effort, preset, permission, 'allow-network': network, 'add-dir': addDirectory } = SESSION_FLAGS
const OPTIONS = {
  model,
  effort,
  preset,
  permission,
  'allow-network': network,
  'allow-host': SESSION_FLAGS['allow-host'],
  'add-dir': addDirectory,
  concurrency: { type: 'string' },
  'max-cost': { type: 'string' },
  'max-tokens': { type: 'string' },
  fresh: { type: 'boolean' },
  queue: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const

export interface Flags {
  /** Path of the task file. Absent for a worker. */
  file?: string
  queue?: string
  concurrency: number
  maxCostUsd?: number
  maxTokens?: number
  fresh?: boolean
  session: SessionOptions
}

const createUsageError = (message: string): ExitError =>
  new ExitError(EXIT.usage, `${message}\nSee dsh --profile batch --help.`)

/** Returns `undefined` for `--help`. */
export function parseFlags(args: readonly string[]): Flags | undefined {
  const { values, positionals } = parseOptions(args, OPTIONS, createUsageError)
  const { help, queue, fresh } = values
  if (help) return undefined
  if (positionals.length !== 1) throw createUsageError('Expected one argument: a task file, or "worker".')
  const session = parseSessionOptions(values, createUsageError)
  const isWorker = positionals[0] === 'worker'
  if (isWorker && !queue) throw createUsageError('A worker needs --queue.')
  // The message omits `queue`, because the URL may contain a password.
  if (queue && !/^rediss?:$/.test(URL.parse(queue)?.protocol ?? ''))
    throw createUsageError('--queue must be a URL such as redis://127.0.0.1:6379.')
  const misplacedFlag = queue && (isWorker ? BATCH_FLAGS : RUNNER_FLAGS).find((flag) => flag in values)
  if (misplacedFlag)
    throw createUsageError(`With a queue, --${misplacedFlag} belongs to ${isWorker ? 'the batch' : 'each worker'}.`)

  return {
    file: isWorker ? undefined : resolve(positionals[0]!),
    queue,
    concurrency:
      parseNumberOption(values, 'concurrency', createUsageError) ??
      (queue && !isWorker ? DEFAULT_QUEUE_CONCURRENCY : DEFAULT_CONCURRENCY),
    maxCostUsd: parseNumberOption(values, 'max-cost', createUsageError, 'dollars'),
    maxTokens: parseNumberOption(values, 'max-tokens', createUsageError),
    fresh,
    session,
  }
}
