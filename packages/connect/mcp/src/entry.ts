import { suggestName } from '@dsh/boot'
import { isRecord } from '@dsh/util'
import * as z from 'zod'

const DAY_MS = 86_400_000

const text = z
  .union([z.string(), z.number(), z.boolean()], 'must be a string')
  .transform(String)
  .refine((value) => !value.includes('\0'), 'contains a NUL character')
const milliseconds = z.int('must be an integer number of milliseconds').max(DAY_MS, `must be at most ${DAY_MS}`)
const texts = z.record(z.string(), text, 'must be an object of names and values').default({})

const Settings = z.object({
  type: z
    .enum(
      ['stdio', 'http', 'streamable-http', 'streamableHttp'],
      'must be "stdio" or "http". The older "sse" is not supported: try the server\'s /mcp endpoint',
    )
    .optional(),
  command: z.string('must be a string, with the arguments in "args"').trim().min(1, 'is empty').optional(),
  args: z.array(text, 'must be a list').default([]),
  env: texts,
  cwd: z.string().optional(),
  url: z.string().trim().min(1, 'is empty').optional(),
  headers: texts,
  allow: z.union([z.boolean(), z.array(z.string())], 'must be true, false or a list of tools').default(false),
  disabled: z.boolean('must be true or false').default(false),
  enabled: z.boolean('must be true or false').default(true),
  waitMs: milliseconds.min(0, 'must not be negative').default(5000),
  timeoutMs: milliseconds.min(1, 'must be greater than 0').default(120_000),
  description: z.string().optional(),
})

export type Settings = z.output<typeof Settings>

/** A configured server, with either validated `settings` or a validation error. */
export interface Entry {
  name: string
  /** The default working directory, and the base for a relative `cwd`. */
  directory: string
  settings?: Settings
  errorMessage?: string
  notes: string[]
}

export function parseEntries(servers: Record<string, unknown>, directory: string): Entry[] {
  return Object.entries(servers).map(([name, value]) => ({ name, directory, ...validateEntry(value) }))
}

/** Error messages include keys but never values, because a value may be a secret. */
function validateEntry(value: unknown): Pick<Entry, 'settings' | 'errorMessage' | 'notes'> {
  if (!isRecord(value)) return { errorMessage: 'the entry must be an object with "command" or "url"', notes: [] }
  const knownKeys = Object.keys(Settings.shape)
  // Unknown keys are not errors, because the file may be shared with other MCP clients.
  const notes = Object.keys(value)
    .filter((key) => !knownKeys.includes(key))
    .map((key) => `The key "${key}" is ignored. ${suggestName(key, knownKeys) ?? ''}`.trim())
  const { data, error } = Settings.safeParse(Object.fromEntries(Object.entries(value).filter(([, v]) => v !== null)))
  if (error)
    return { notes, errorMessage: error.issues.map((issue) => `"${issue.path.join('.')}" ${issue.message}`).join('; ') }
  if (!data.command === !data.url) return { notes, errorMessage: 'the entry needs either "command" or "url"' }
  return { notes, settings: { ...data, disabled: data.disabled || !data.enabled } }
}

/** Returns the program name or URL origin. Arguments, paths and query strings may contain secrets. */
export function getDisplayTarget({ settings }: Entry): string {
  if (settings?.command) return settings.command.split(/\s/)[0]!
  return URL.parse(settings?.url ?? '')?.origin.replace(/^null$/, '') ?? ''
}
