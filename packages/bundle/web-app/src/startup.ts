import { EXIT, ExitError, parseOptions } from '@dsh/boot'
import { DEFAULT_PORT, parseHost } from '@dsh/webserver'
import type { Context } from 'cordis'

/** The parsed command-line options. */
export interface WebStartup {
  host?: string
  port?: number
  trustedHosts: string[]
  open: boolean
}

declare module 'cordis' {
  interface Context {
    webStartup: WebStartup
  }
}

export const name = 'web-startup'
export const inject = ['launch']

const HELP = `Usage: dsh web [options]

Serves the web app, and prints the link that signs a browser in.

  --port <n>             The port (default ${DEFAULT_PORT}); 0 selects an unused port
  --host <address>       The address to listen on (default 127.0.0.1); 0.0.0.0 accepts remote connections
  --trusted-host <name>  Additional accepted host name, such as a proxy's; may be repeated
  --no-open              Do not open a browser
  -h, --help             Show this help
`

const OPTIONS = {
  host: { type: 'string' },
  port: { type: 'string' },
  'trusted-host': { type: 'string', multiple: true },
  'no-open': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const

export function apply(ctx: Context): void {
  const { values, positionals } = parseOptions(ctx.launch.args, OPTIONS, createOptionError)
  const { help, host, port, 'trusted-host': trusted = [], 'no-open': noOpen } = values
  if (positionals.length) throw createUsageError(`Unexpected argument '${positionals[0]}'.`)
  if (help) {
    process.stdout.write(HELP)
    throw new ExitError(EXIT.completed)
  }
  if (host === '') throw createUsageError('--host needs a value.')
  ctx.provide('webStartup', {
    host: host?.replace(/^\[(.*)\]$/, '$1'),
    port: port === undefined ? undefined : parsePort(port),
    trustedHosts: trusted.map(parseTrustedHost),
    open: !noOpen,
  })
}

const createUsageError = (message: string): ExitError => new ExitError(EXIT.usage, `${message}\nSee dsh web --help.`)

function createOptionError(message: string): ExitError {
  return createUsageError(
    message.startsWith('Unknown option') ? `${message} Launcher options such as --patch go first.` : message,
  )
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw createUsageError(`--port must be a number from 0 to 65535, not "${text}".`)
}

/** Also accepts a URL copied from a browser's address bar. */
function parseTrustedHost(text: string): string {
  const host = text.replace(/^https?:\/\/|\/$/gi, '')
  if (parseHost(host)) return host
  throw createUsageError(`--trusted-host must be a name such as dsh.example.com or box:8443, not "${text}".`)
}
