import { existsSync } from 'node:fs'
import { isAbsolute, resolve, sep } from 'node:path'
import { EXIT, ExitError, parseOptions } from '@dsh/boot'
import type { Mcp, ServerConfig, ServerStatus } from '@dsh/mcp'
import { escapeControls, runUntilAborted } from '@dsh/util'
import { createUsageError, requireService, printJson, printTable, type Invocation } from './command.ts'

export const help = `Usage: dsh mcp add <name> [options] -- <command> [arguments]
       dsh mcp add <name> [options] <url>
       dsh mcp list [--json]
       dsh mcp remove <name>

Servers are stored in $DSH_HOME/mcp.json. "list" starts each, and prints its capabilities or its error.

  --allow                     Run its tools without approval (required for headless)
  -e, --env NAME=value        A variable for the command; may be repeated
  -H, --header 'Name: value'  A header for the URL; may be repeated
  --file <path>               Change this file instead, or list its servers too

Keep a key out of the file: store it with "dsh auth set NAME", and write '\${NAME}' in single quotes.
`

const OPTIONS = {
  allow: { type: 'boolean' },
  env: { type: 'string', short: 'e', multiple: true },
  header: { type: 'string', short: 'H', multiple: true },
  file: { type: 'string' },
  json: { type: 'boolean' },
} as const

export async function executeCommand({ launch, start, signal }: Invocation): Promise<void> {
  const { values, positionals } = parseOptions(launch.args, OPTIONS, (errorMessage) =>
    createUsageError('mcp', `${errorMessage} A server's own command goes after --.`),
  )
  const [subcommand = 'list', name, ...target] = positionals
  const startMcp = async (): Promise<Mcp> => requireService(await start(), 'mcp')
  const file = values.file === undefined ? undefined : resolve(values.file)
  if (subcommand === 'list' && !name) return listServers(await startMcp(), values, signal)
  if (subcommand === 'remove' && name && !target.length) {
    await (await startMcp()).forget(name, file)
    return printLine(`Removed ${name}.`)
  }
  // Error messages never echo arguments, because one may be a key.
  if (subcommand !== 'add') throw createUsageError('mcp', 'Expected add, list, or remove <name>.')
  if (!name || !/^[a-z\d][\w.-]{0,63}$/i.test(name) || !target.length)
    throw createUsageError('mcp', 'Give a name of letters, digits, - and _, and then a command or a URL.')
  const config = { ...toServerConfig(target, values, launch.cwd), allow: values.allow }
  const mcp = await startMcp()
  await mcp.save(name, config, file)
  printLine(`Added ${name} to ${file ?? mcp.file}. "dsh mcp list" tries it.`)
  if ('cwd' in config) printLine(`It will run in ${config.cwd}, since its command names a path there.`)
  if ('cwd' in config || target.some((argument) => argument.startsWith(launch.cwd + sep)))
    printLine(
      'An agent that works in this directory can change it, and it runs outside the sandbox whenever dsh starts.',
    )
  if (!values.allow) printLine('Each call will require approval. For headless runs, set "allow": true on it.')
}

function toServerConfig(
  [command = '', ...args]: string[],
  flags: { env?: string[]; header?: string[] },
  cwd: string,
): ServerConfig {
  if (/^https?:\/\//i.test(command)) {
    if (args.length || flags.env || !URL.canParse(command))
      throw createUsageError('mcp', 'Give one valid URL, and no --env.')
    return { url: command, headers: parsePairs(flags.header, /^([\w-]+):\s*(.*)$/, "--header 'Name: value'") }
  }
  if (flags.header) throw createUsageError('mcp', '--header is for a URL.')
  if (/\s/.test(command) && !existsSync(command))
    throw createUsageError('mcp', 'Give the command after --, without quotes around it.')
  const isLocal = (argument: string): boolean =>
    /[./\\]/.test(argument) && !isAbsolute(argument) && existsSync(argument)
  const env = parsePairs(flags.env, /^(\w+)=(.*)$/s, '--env NAME=value')
  return { command, args, env, ...([command, ...args].some(isLocal) && { cwd }) }
}

function parsePairs(texts: string[] | undefined, pattern: RegExp, usage: string): Record<string, string> | undefined {
  const pairs = texts?.map((text): [string, string] => {
    const [, name, value] = pattern.exec(text) ?? []
    if (!name) throw createUsageError('mcp', `Write ${usage}.`)
    return [name, value!]
  })
  return pairs && Object.fromEntries(pairs)
}

async function listServers(
  mcp: Mcp,
  { file, json }: { file?: string; json?: boolean },
  signal: AbortSignal,
): Promise<void> {
  if (file) await mcp.addFile(file)
  await mcp.refresh()
  await runUntilAborted(signal, () => mcp.settled())
  const { servers, problem: errorMessage } = mcp.status()
  if (errorMessage) throw new ExitError(EXIT.usage, errorMessage)
  if (json) printJson(servers)
  else if (!servers.length) printLine('There are no servers. "dsh mcp add --help" shows how to add one.')
  else {
    printTable(
      servers.map((server) => [server.name, server.state, server.target, server.problem ?? formatSummary(server)]),
    )
    for (const { name, notes } of servers) for (const note of notes) printLine(`${name}: ${note}`)
  }
  const failed = servers.filter(({ state }) => state === 'failed').map(({ name }) => name)
  if (failed.length) throw new ExitError(EXIT.failed, `these servers failed: ${failed.join(', ')}.`)
}

function formatSummary({ state, tools, prompts, hasResources }: ServerStatus): string {
  if (state !== 'ready') return ''
  const allowed = tools.filter(({ isAllowed }) => isAllowed).length
  return `tools: ${tools.length} (${allowed} allowed), prompts: ${prompts.length}${hasResources ? ', resources' : ''}`
}

const printLine = (line: string): void => void process.stdout.write(`${escapeControls(line)}\n`)
