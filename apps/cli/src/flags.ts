import { EXIT, ExitError, TEMPLATES } from '@dsh/boot'
import { COMMANDS } from './commands/index.ts'

const COMMAND_HELP = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(23)}${summary}`).join('\n')

export const USAGE = `Usage: dsh --profile <name> [options] [app arguments]
       dsh <command> [options] [arguments]

  dsh                    (on a terminal; short for --profile tui)
  dsh web
  dsh --profile headless "Fix the failing test"
`

export const HELP = `${USAGE}
Commands, each with its own --help:
  web                    Open the web app; short for --profile web
${COMMAND_HELP}

Options, which come before the app's arguments:
  --profile <name>       The profile to start: ${[...TEMPLATES.keys()].join(', ')}, or one in $DSH_HOME/profiles
  --patch <file>         Apply a patch over all other layers; may be repeated
  --dump-config          Print the rows that would start
  --dump-default-config  Print the rows of the profile's bundles, without your patches
  --explain <id>         Print a row after each layer, its services and its config's schema
  --safe-mode            Start only the built-in bundles
  -V, --version          Print the version
  -h, --help             Print this help or, after --profile, the app's

Environment:
  DSH_HOME               Directory for profiles and sessions (default ~/.dsh)
  DSH_DEBUG=1            Show stacks and debug messages
`

export interface Flags {
  command?: string
  profile?: string
  patches: string[]
  action?: 'help' | 'version' | 'dump-config' | 'dump-default-config' | 'explain'
  /** The row to explain. */
  row?: string
  safeMode: boolean
  /** The arguments for the app or the command. */
  args: string[]
}

export const createUsageError = (message: string): ExitError =>
  new ExitError(EXIT.usage, `${message} "dsh --help" lists the options.`)

export function parseFlags(argv: readonly string[]): Flags {
  const flags: Flags = { patches: [], safeMode: false, args: [...argv] }
  const { args } = flags
  if (args[0] === 'web') flags.profile = args.shift()
  else if (COMMANDS.has(args[0] ?? '')) Object.assign(flags, { command: args.shift(), profile: 'headless' })
  const forwardedArgs: string[] = []
  for (let token = args.shift(); token !== undefined; token = args.shift()) {
    const [, name, inline] = /^(--profile|--patch|--explain)(?:=(.*))?$/s.exec(token) ?? []
    if (name) {
      const value = inline ?? args.shift()
      if (!value || (!inline && value.startsWith('--'))) throw createUsageError(`${name} needs a value.`)
      if (name === '--profile') flags.profile = value
      else if (name === '--explain') Object.assign(flags, { action: 'explain', row: value })
      else flags.patches.push(value)
    } else if (token === '--dump-config') flags.action = 'dump-config'
    else if (token === '--dump-default-config') flags.action = 'dump-default-config'
    else if (token === '--safe-mode') flags.safeMode = true
    else if (token === '--version' || token === '-V') flags.action = 'version'
    else if ((token === '--help' || token === '-h') && !flags.profile) flags.action = 'help'
    else {
      forwardedArgs.push(token)
      // An app receives all remaining tokens, whereas a command accepts launcher options at any position.
      if (!flags.command || token === '--') break
    }
  }
  args.unshift(...forwardedArgs)
  // A positional argument may be a mistyped command, which must not be sent to a model as a message.
  const isBare = !flags.action && (args[0] ?? '-').startsWith('-')
  if (!flags.profile && isBare && process.stdin.isTTY && process.stdout.isTTY) flags.profile = 'tui'
  if (flags.safeMode && flags.patches.length) throw createUsageError('--safe-mode applies no patches, so omit --patch.')
  return flags
}
