import { dirname, resolve } from 'node:path'
import { checkValue, ConfigError, expandHome, readText } from '@dsh/boot'
import type { Usage } from '@dsh/llm'
import { type Outcome, TaskLimits } from '@dsh/chat'
import { getErrorMessage } from '@dsh/util'
import * as z from 'zod'

const MAX_FILE_MIB = 256
/** Matches a URL with a scheme, or the scp syntax `git@host:path`. */
const GIT_URL = /^([a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/

const text = z.string().regex(/\S/, 'must not be empty')

const Repository = z.strictObject({
  git: text.refine(
    (url) => !/^https?:\/\/[^/]*@/i.test(url) && !URL.parse(url)?.password,
    "must not contain credentials. Use git's credential helper or SSH",
  ),
  ref: text.regex(/^[^-]/, 'must not start with -').optional(),
})

/** The schema is strict, so a task cannot set an API key or a permission. */
export const Task = z.strictObject({
  id: z.union([text, z.int()], 'must be a string or an integer'),
  prompt: text,
  workspace: z.union([text, Repository], 'must be a directory, or {"git": url, "ref": ref}'),
  model: text.optional(),
  limits: TaskLimits.optional(),
  verify: text.optional(),
})

export type Task = z.output<typeof Task>

export interface Result {
  id: Task['id']
  reason: Outcome['reason']
  /** Whether `verify` succeeded. Null for a task without `verify`. */
  passed: boolean | null
  answer: string
  diff: string
  usage: Usage
  problem?: string
  verify?: { exitCode: number | null; timedOut: boolean; output: string }
  session?: string
  /** The log's text when a runner returns it, and the log file's path in the output. */
  log?: string
}

/** Runs tasks locally or on workers. */
export interface Runner {
  /** Throws if a precondition of any task fails, such as a missing API key. */
  validateTasks?(tasks: Task[]): Promise<void>
  /** `key` is stable across restarts. `onUsage` receives cumulative usage. Resolves to `undefined` if aborted. */
  run(task: Task, key: string, onUsage: (usage: Usage) => void, signal: AbortSignal): Promise<Result | undefined>
  /** Called once the task's result is stored. */
  deleteJob?(key: string): void
  close(): Promise<void>
}

/** Validates every line before any task runs. Workspace paths are relative to `file`. */
export function readTasks(file: string, model: string | undefined): Task[] {
  const lineById = new Map<string, number>()
  const content = readText(file, MAX_FILE_MIB)
  if (content === undefined) throw new ConfigError({ location: file, message: 'there is no such file' })
  const tasks = content.split(/\r\n?|\n/).flatMap((line, index) => {
    if (!line.trim()) return []
    const task = parseTask(file, line, index + 1)
    const previousLine = lineById.get(String(task.id))
    if (previousLine)
      throw new ConfigError({ location: `${file}:${index + 1}`, message: `line ${previousLine} has the same id` })
    lineById.set(String(task.id), index + 1)
    return [{ ...task, model: task.model ?? model }]
  })
  if (!tasks.length) throw new ConfigError({ location: file, message: 'the file contains no tasks' })
  return tasks
}

function parseTask(file: string, line: string, lineNumber: number): Task {
  const valueLocation = { source: { file, lines: { '': lineNumber } }, path: [] }
  let value: unknown
  try {
    value = JSON.parse(line)
  } catch (cause) {
    const fix = 'Write each task as one JSON object on one line, with no comma or bracket around it.'
    throw new ConfigError({
      location: `${file}:${lineNumber}`,
      message: `invalid JSON: ${getErrorMessage(cause)}`,
      fix,
    })
  }
  const task = checkValue(Task, value, valueLocation, { name: 'task' })
  const resolveLocalPath = (path: string): string => resolve(dirname(file), expandHome(path))
  if (typeof task.workspace === 'string' && !GIT_URL.test(task.workspace))
    return { ...task, workspace: resolveLocalPath(task.workspace) }
  const repository = typeof task.workspace === 'string' ? { git: task.workspace } : task.workspace
  const { git, ref } = checkValue(Repository, repository, valueLocation, { name: 'task.workspace' })
  return { ...task, workspace: { git: GIT_URL.test(git) ? git : resolveLocalPath(git), ref } }
}
