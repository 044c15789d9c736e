import { once } from 'node:events'
import { EXIT, ExitError, parseNumberOption, parseOptions } from '@dsh/boot'
import type {} from '@dsh/session-persistence'
import {
  toTranscriptEntries,
  toJsonLines,
  toMarkdown,
  type QueryOptions,
  type SessionSummary,
} from '@dsh/session-query'
import { takeHead, toSingleLine, escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import { createUsageError, requireService, printJson, printTable, type Invocation } from './command.ts'
import { rewindSession } from './rewind.ts'

export const help = `Usage: dsh sessions list [--here] [--limit <n>] [--offset <n>]
       dsh sessions search <words> [--here] [--limit <n>] [--offset <n>]
       dsh sessions show <id>
       dsh sessions export <id> [--format markdown|jsonl]
       dsh sessions rewind <id> [--before-turn <n> [--only conversation|files] | --undo]
                                [--overwrite] [--exclude <path>]... [--yes]
       dsh sessions bisect <id> [--timeout <seconds>] [--revert] -- <command>
       dsh sessions move <id>
       dsh sessions delete <id>...
       dsh sessions reindex

  --here   Only the sessions of the current directory
  --json   Print JSON

"show" is for reading and shortens tool calls; "export" is complete. "delete" cannot be undone.
"move" makes the current directory the session's working directory, for example after a rename.

"rewind" lists a session's turns or, given one, previews a rewind to before it and asks for confirmation.
--yes skips the confirmation. Files that you changed yourself are kept, unless you add --overwrite.
--exclude leaves a listed file or directory as it is.

"bisect" runs the command in sandboxed copies of the workspace, to find the step at which it began to fail.
--revert then reverts only that step.
`

const OPTIONS = {
  json: { type: 'boolean' },
  here: { type: 'boolean' },
  limit: { type: 'string', default: '20' },
  offset: { type: 'string', default: '0' },
  format: { type: 'string' },
} as const

/** Output is buffered up to this length, because each write is a system call. */
const WRITE_LENGTH = 65_536

/** Rows that store per-session data, and so must receive the deletion event. */
const SESSION_DATA_ROWS = ['session-projection-cache', 'workspace', 'message-feedback']

interface Request {
  operands: string[]
  json: boolean
  format: string | undefined
  page: QueryOptions
}

/** Maps each subcommand to its minimum and maximum argument count and its handler. */
const SUBCOMMANDS = new Map<string, [number, number, (ctx: Context, request: Request) => Promise<void>]>([
  ['list', [0, 0, listSessions]],
  ['search', [1, Infinity, searchSessions]],
  ['show', [1, 1, showSession]],
  ['export', [1, 1, exportSession]],
  ['move', [1, 1, moveSession]],
  ['delete', [1, Infinity, deleteSessions]],
  ['reindex', [0, 0, (ctx) => requireService(ctx, 'sessionQuery').rebuild()]],
])

const createError = (message: string): ExitError => createUsageError('sessions', message)

export async function executeCommand(invocation: Invocation): Promise<number | void> {
  const { launch, start } = invocation
  const subcommandIndex = launch.args.findIndex((arg) => !arg.startsWith('-'))
  if (launch.args[subcommandIndex] === 'rewind')
    return rewindSession(invocation, launch.args.toSpliced(subcommandIndex, 1))
  if (launch.args[subcommandIndex] === 'bisect')
    return (await import('./bisect.ts')).runBisect(invocation, launch.args.toSpliced(subcommandIndex, 1))
  const { values, positionals } = parseOptions(launch.args, OPTIONS, createError)
  const [subcommand = 'list', ...operands] = positionals
  const [minCount, maxCount, action] = SUBCOMMANDS.get(subcommand) ?? []
  if (!action) throw createUsageError('sessions', `There is no subcommand "${subcommand}".`)
  if (operands.length < minCount! || operands.length > maxCount!)
    throw createUsageError(
      'sessions',
      `"${subcommand}" has too ${operands.length < minCount! ? 'few' : 'many'} arguments.`,
    )
  const page = {
    cwd: values.here ? launch.cwd : undefined,
    limit: parseNumberOption(values, 'limit', createError)!,
    offset: parseNumberOption(values, 'offset', createError, 'offset')!,
  }
  await action(await start(subcommand === 'delete' ? SESSION_DATA_ROWS : []), {
    operands,
    json: values.json ?? false,
    format: values.format,
    page,
  })
}

async function listSessions(ctx: Context, { json, page }: Request): Promise<void> {
  const sessions = await requireService(ctx, 'sessionQuery').list(page)
  if (json) return printJson(sessions)
  if (!sessions.length) process.stderr.write('There are no sessions.\n')
  printTable(sessions.map((session) => [...formatColumns(session), session.title]))
}

async function searchSessions(ctx: Context, { operands, json, page }: Request): Promise<void> {
  const hits = await requireService(ctx, 'sessionQuery').search(operands.join(' '), page)
  if (json) return printJson(hits)
  if (!hits.length) process.stderr.write('No session matches.\n')
  await writeOutput(
    hits.map((hit) => escapeControls(`${formatColumns(hit).join('  ')}\n  ${hit.title}\n  ${hit.snippet}\n\n`)),
  )
}

async function showSession(ctx: Context, { operands: [id], json }: Request): Promise<void> {
  const { meta, events } = await requireService(ctx, 'sessionPersistence').inspect(id!)
  const entries = events.flatMap(toTranscriptEntries)
  if (json) return printJson({ ...meta, entries })
  const truncateText = (text: string): string => toSingleLine(takeHead(text, 1000), 100)
  const lines = entries.map(({ kind, name, text }) => {
    if (kind === 'call') return `  ${name} ${truncateText(text)}`
    if (kind === 'result') return `    → ${truncateText(text)}`
    return `\n${{ user: '> ', assistant: '', error: '! ' }[kind]}${text.trim()}`
  })
  await writeOutput([`${meta.id}  ${meta.cwd ?? ''}`, ...lines].map((line) => `${escapeControls(line)}\n`))
}

async function exportSession(
  ctx: Context,
  { operands: [id], json, format = json ? 'jsonl' : 'markdown' }: Request,
): Promise<void> {
  if (!['markdown', 'md', 'jsonl'].includes(format))
    throw createUsageError('sessions', `--format must be markdown or jsonl, not "${format}".`)
  const session = await requireService(ctx, 'sessionPersistence').inspect(id!)
  await writeOutput(format === 'jsonl' ? toJsonLines(session) : toMarkdown(session))
  if (session.isDamaged)
    throw new ExitError(EXIT.failed, 'The export is incomplete because the log is corrupt. Keep the log file.')
}

async function moveSession(ctx: Context, { operands: [id], json }: Request): Promise<void> {
  const { cwd } = ctx.launch
  await requireService(ctx, 'sessionPersistence').move(id!, cwd)
  if (json) printJson({ id, cwd })
  else await writeOutput([`Moved ${id} to ${cwd}.\n`])
}

async function deleteSessions(ctx: Context, { operands: ids, json }: Request): Promise<void> {
  for (const id of ids) {
    await requireService(ctx, 'sessionPersistence').delete(id)
    if (!json) await writeOutput([`Deleted ${id}.\n`])
  }
  if (json) printJson({ deleted: ids })
}

function formatColumns({ id, updatedAt, cwd }: SessionSummary): string[] {
  const local = new Date(updatedAt - new Date(updatedAt).getTimezoneOffset() * 60_000)
  return [id, local.toISOString().slice(0, 16).replace('T', ' '), cwd ?? '']
}

async function writeOutput(chunks: Iterable<string>): Promise<void> {
  const { stdout } = process
  let text = ''
  async function flushBuffer(): Promise<void> {
    if (!stdout.write(stdout.isTTY ? escapeControls(text) : text)) await once(stdout, 'drain')
    text = ''
  }
  for (const chunk of chunks) {
    text += chunk
    if (text.length >= WRITE_LENGTH) await flushBuffer()
  }
  await flushBuffer()
}
