import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseNumberOption, type parseOptions } from '@dsh/boot'
import { getHostPatternError, PERMISSION_MODES, type Permissions } from '@dsh/sandbox'

export const SESSION_HELP = `Model
  --model [provider/]id  The model to use; replay/example needs no key
  --fallback-model <id>  Completes a turn when the model is unavailable; also [provider/]id
  --effort <level>       Reasoning effort, such as off, low, high or max
  --preset <id>          The agent's tools and prompt: standard, minimal or your own
  --mcp-config <file>    Also use the MCP servers in this file

Session
  --continue             Resume the latest session in this directory
  --resume <id>          Resume the session with this id
  --fork                 With --continue or --resume: resume in a copy, leaving the original unchanged
  --before-turn <n>      With --continue or --resume: resume in a copy that ends before turn n

Permissions
  --permission <mode>    read-only, workspace-write (the default) or danger-full-access
  --allow-network        Allow commands to access the network
  --allow-host <host>    Allow one host, such as pypi.org or localhost:5432; may be repeated
  --add-dir <path>       Additional writable directory; may be repeated
`

export const SESSION_FLAGS = {
  model: { type: 'string' },
  'fallback-model': { type: 'string' },
  effort: { type: 'string' },
  preset: { type: 'string' },
  continue: { type: 'boolean' },
  resume: { type: 'string' },
  'mcp-config': { type: 'string' },
  fork: { type: 'boolean' },
  'before-turn': { type: 'string' },
  permission: { type: 'string' },
  'allow-network': { type: 'boolean' },
  'allow-host': { type: 'string', multiple: true },
  'add-dir': { type: 'string', multiple: true },
} as const

export interface SessionOptions {
  /** The workspace of a new session. Defaults to the launch directory. */
  cwd?: string
  model?: string
  fallbackModel?: string
  effort?: string
  preset?: string
  continue?: boolean
  resume?: string
  mcpConfig?: string
  fork?: boolean
  beforeTurn?: number
  permissions?: Partial<Permissions>
}

type Values = ReturnType<typeof parseOptions<typeof SESSION_FLAGS>>['values']

/** Validates the flags. `createError` creates the app's usage error. */
export function parseSessionOptions(values: Values, createError: (message: string) => Error): SessionOptions {
  const { model, effort, preset, resume, fork, permission } = values
  const empty = Object.entries(values).find(([, value]) => value === '')
  if (empty) throw createError(`--${empty[0]} needs a value.`)
  if (values.continue && resume) throw createError('Specify either --continue or --resume, not both.')
  const beforeTurn = parseNumberOption(values, 'before-turn', createError)
  if ((fork || beforeTurn) && !values.continue && !resume)
    throw createError(`--${fork ? 'fork' : 'before-turn'} needs --continue or --resume.`)

  const mode = PERMISSION_MODES.find((candidate) => candidate === permission)
  if (permission && !mode)
    throw createError(`--permission must be one of ${PERMISSION_MODES.join(', ')}, not "${permission}".`)
  const directories = values['add-dir']?.map((path) => {
    if (path && existsSync(path) && statSync(path).isDirectory()) return resolve(path)
    throw createError(`--add-dir must be an existing directory, not "${path}".`)
  })
  const hosts = values['allow-host']?.flatMap((list) => list.split(','))
  const hostError = hosts?.map(getHostPatternError).find(Boolean)
  if (hostError) throw createError(`--allow-host ${hostError}.`)
  const permissions = { mode, network: values['allow-network'], folders: directories, hosts }
  const mcpConfig = values['mcp-config']
  const fallbackModel = values['fallback-model']
  return {
    model,
    fallbackModel,
    effort,
    preset,
    mcpConfig,
    continue: values.continue,
    resume,
    fork,
    beforeTurn,
    permissions,
  }
}
