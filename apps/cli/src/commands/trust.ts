import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseOptions } from '@dsh/boot'
import { formatTrustItems, type TrustItem, type WorkspaceTrust } from '@dsh/sandbox'
import { createUsageError, printJson, printTable, requireService, type Invocation } from './command.ts'

export const help = `Usage: dsh trust [show] [directory] [--json]
       dsh trust grant [directory]
       dsh trust revoke [directory]
       dsh trust list [--json]

A project's settings can widen permissions only after you trust them. A change needs a new confirmation.
"show" prints what needs trust in the directory (default: the current one), and "grant" trusts it.
"revoke" withdraws that trust. "list" prints the trusted projects.
`

const SUBCOMMANDS = ['show', 'grant', 'revoke', 'list']

export async function executeCommand({ launch, start }: Invocation): Promise<void> {
  const createError = (message: string) => createUsageError('trust', message)
  const { values, positionals } = parseOptions(launch.args, { json: { type: 'boolean' } } as const, createError)
  const [subcommand = 'show', ...directories] = positionals
  if (!SUBCOMMANDS.includes(subcommand)) throw createError(`The subcommands are ${SUBCOMMANDS.join(', ')}.`)
  if (directories.length > (subcommand === 'list' ? 0 : 1)) throw createError(`"${subcommand}" has too many arguments.`)
  if (values.json && (subcommand === 'grant' || subcommand === 'revoke'))
    throw createError(`"${subcommand}" has no option "--json".`)

  const ctx = await start()
  const trust = requireService(ctx, 'workspaceTrust')
  const remote = ctx.get('remoteMachine')
  const cwd = resolve(remote?.cwd ?? launch.cwd, directories[0] ?? '.')
  if (subcommand === 'list') return listProjects(trust, values.json)
  if (subcommand === 'revoke')
    return printLine((await trust.revoke(cwd)) ? `Revoked trust in ${cwd}.` : `${cwd} is not trusted.`)
  if (!remote && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw createError(`${cwd} is not a directory.`)

  const status = await trust.inspect(cwd)
  const { project, trusted, untrusted } = status
  if (values.json) return printJson(status)
  if (!trusted.length && !untrusted.length) return printLine(`Nothing in ${project} needs trust.`)
  if (subcommand === 'grant') {
    await trust.grant(cwd, untrusted)
    return printItems('Trusted', [...trusted, ...untrusted])
  }
  printItems('Trusted', trusted)
  printItems('Not trusted ("dsh trust grant" applies these)', untrusted)
}

function listProjects(trust: WorkspaceTrust, isJson = false): void {
  const projects = trust.list()
  if (isJson) printJson(projects)
  else if (!projects.length) printLine('No project is trusted.')
  else
    printTable([
      ['PROJECT', 'ITEM'],
      ...projects.flatMap(({ project, titles }) => titles.map((title) => [project, title])),
    ])
}

function printItems(heading: string, items: TrustItem[]): void {
  if (items.length) printLine(`${heading}\n${formatTrustItems(items)}`)
}

function printLine(text: string): void {
  process.stdout.write(`${text}\n`)
}
