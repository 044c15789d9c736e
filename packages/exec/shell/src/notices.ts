import { listDenialHints, listNetworkHints } from '@dsh/sandbox'
import type { Context } from 'cordis'
import type { ShellRequest, ShellResult } from './index.ts'

/** The denials that a command's text and `output` show, with their remedies. */
export function listCommandHints(ctx: Context, { command, sandboxPolicy }: ShellRequest, output: string): string[] {
  const denialHints = sandboxPolicy ? listDenialHints(sandboxPolicy, command, output) : []
  return [...denialHints, ...listVariableHints(ctx, command, output)]
}

/** Consumes the notices of a finished command, and adds its hints. Returns one per line. */
export function readCommandNotices(ctx: Context, request: ShellRequest, result: ShellResult): string {
  const { network, sandboxPolicy } = request
  const output = `${result.stdout.text}\n${result.stderr.text}`
  const notices = network?.readNotices()
  const networkHints = !notices && result.exitCode !== 0 && sandboxPolicy ? listNetworkHints(sandboxPolicy, output) : []
  const hints = [...listCommandHints(ctx, request, output), ...networkHints]
  return [notices, ...hints.map((hint) => `[${hint}]`)].filter(Boolean).join('\n')
}

function listVariableHints(ctx: Context, command: string, output: string): string[] {
  const words = new Set(`${command}\n${output}`.match(/\b[A-Z][A-Z\d_]{2,}\b|\b[a-z\d]+_\w+/g))
  // Few commands name a variable, so most skip the listing.
  if (!words.values().some((word) => Object.hasOwn(process.env, word))) return []
  const removedNames = ctx.get('subprocess')?.listRemovedVariables() ?? []
  const names = removedNames.filter((name) => words.has(name) && !command.includes(`${name}=`))
  if (!names.length) return []
  return [
    `dsh removes ${names.join(', ')} from the environment of commands, in every mode. The user can pass it with allowEnv on the subprocess row.`,
  ]
}
