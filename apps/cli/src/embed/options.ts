import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { getHostPatternError, PERMISSION_MODES, resolveRealPath } from '@dsh/sandbox'
import { TaskLimits } from '@dsh/chat'
import { CodedError, MAX_MESSAGE_LENGTH } from '@dsh/util'
import * as z from 'zod'
import type { RunOptions, StartOptions } from './api.ts'

const name = z.string().min(1)
const createCallbackSchema = <T>() => z.custom<T>((value) => typeof value === 'function', 'must be a function')
const directory = name
  .refine((path) => existsSync(path) && statSync(path).isDirectory(), 'must be an existing directory')
  .transform((path) => resolveRealPath(resolve(path)))

const host = z.string().refine((pattern) => !getHostPatternError(pattern), {
  error: ({ input }) => getHostPatternError(String(input)),
})

// Strict, because a misspelt permission or limit would otherwise be silently ignored.
const Start = z
  .strictObject({ profile: name, home: name, patches: z.array(name), log: createCallbackSchema<StartOptions['log']>() })
  .partial()

const Run = z
  .strictObject({
    cwd: directory,
    model: name,
    fallbackModel: name,
    effort: name,
    preset: name,
    resume: name,
    permissions: z
      .strictObject({
        mode: z.enum(PERMISSION_MODES),
        network: z.boolean(),
        folders: z.array(directory),
        hosts: z.array(host),
      })
      .partial(),
    limits: TaskLimits,
    signal: z.instanceof(AbortSignal),
    onEvent: createCallbackSchema<RunOptions['onEvent']>(),
    approve: createCallbackSchema<RunOptions['approve']>(),
  })
  .partial()

const Task = z.string().max(MAX_MESSAGE_LENGTH).regex(/\S/, 'is empty')

export const parseStartOptions = (options: unknown): StartOptions => parseInput(Start, options, 'options')

export function parseRunOptions(task: unknown, options: unknown): RunOptions {
  parseInput(Task, task, 'task')
  return parseInput(Run, options, 'options')
}

function parseInput<T>(schema: z.ZodType<T>, value: unknown, label: string): T {
  const { data, error } = schema.safeParse(value)
  if (!error) return data
  const messages = error.issues.map(({ path, message }) => `${[label, ...path].join('.')}: ${message}`)
  throw new CodedError('INVALID_OPTIONS', messages.join('; '))
}
