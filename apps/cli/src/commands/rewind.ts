import { createInterface } from 'node:readline/promises'
import { EXIT, ExitError, parseNumberOption, parseOptions } from '@dsh/boot'
import {
  countUnrestoredPaths,
  describeBranches,
  describeFiles,
  excludeFiles,
  includeKeptFiles,
  type FilePlan,
  type Rewind,
  type RewindResult,
  type RewindScope,
} from '@dsh/rewind'
import { toSingleLine, escapeControls } from '@dsh/util'
import { createUsageError, requireService, printJson, printTable, type Invocation } from './command.ts'

const OPTIONS = {
  'before-turn': { type: 'string' },
  only: { type: 'string' },
  undo: { type: 'boolean' },
  overwrite: { type: 'boolean' },
  exclude: { type: 'string', multiple: true },
  yes: { type: 'boolean', short: 'y' },
  json: { type: 'boolean' },
} as const

interface Request {
  id: string
  /** If `undefined`, the command undoes the last rewind (with `undo`) or lists the turns. */
  turn: number | undefined
  scope: RewindScope
  undo?: boolean
  overwrite?: boolean
  exclude?: string[]
  yes?: boolean
  json?: boolean
}

/** `dsh sessions rewind`. `args` excludes the subcommand. */
export async function rewindSession({ start, signal }: Invocation, args: string[]): Promise<void> {
  const request = parseRequest(args)
  const { id, turn, scope, json, exclude = [] } = request
  // The `workspace` row stores pins, which follow a rewound session.
  const rewind = requireService(await start(['workspace']), 'rewind')
  if (turn === undefined && !request.undo) return listPoints(rewind, request)

  const fullPlan = await (turn === undefined ? rewind.previewUndo(id) : rewind.preview(id, turn))
  if (!fullPlan) throw new ExitError(EXIT.failed, 'This session has no rewind to undo.')
  const plan = excludeFiles(fullPlan, exclude)
  const overwrite = request.overwrite ? plan.kept.map(({ path }) => path) : []
  if (!request.yes) {
    const displayedPlan = request.overwrite ? includeKeptFiles(plan) : plan
    if (json) return printJson(displayedPlan)
    printLines(describePreview(displayedPlan, request))
    if (!(await promptConfirmation(signal))) return printLines(['Nothing was changed. To apply the rewind, add --yes.'])
  }

  const result = await (turn === undefined
    ? rewind.undo(id, { overwrite, exclude })
    : rewind.apply(id, turn, { scope, overwrite, exclude }))
  if (json) printJson(result)
  else printLines(describeResult(result, request))
  const unrestoredCount = countUnrestoredPaths(result)
  if (unrestoredCount)
    throw new ExitError(
      EXIT.failed,
      `${unrestoredCount} ${unrestoredCount === 1 ? 'path was' : 'paths were'} not restored.`,
    )
}

function parseRequest(args: string[]): Request {
  const createError = (message: string): ExitError => createUsageError('sessions', message)
  const { values, positionals } = parseOptions(args, OPTIONS, createError)
  const { 'before-turn': _, only, ...flags } = values
  const turn = parseNumberOption(values, 'before-turn', createError)
  if (positionals.length !== 1) throw createError('"rewind" takes the id of one session.')
  if (only !== undefined && only !== 'conversation' && only !== 'files')
    throw createError(`--only must be conversation or files, not "${only}".`)
  if (flags.undo && (turn ?? only)) throw createError('--undo takes neither --before-turn nor --only.')
  if (!flags.undo && !turn && (only ?? flags.yes ?? flags.overwrite ?? flags.exclude))
    throw createError('Give --before-turn or --undo.')
  return { id: positionals[0]!, turn, scope: only ?? 'both', ...flags }
}

async function listPoints(rewind: Rewind, { id, json }: Request): Promise<void> {
  const points = await rewind.points(id)
  if (json) return printJson(points.map(({ turn, time, text }) => ({ turn, time, text })))
  if (!points.length) process.stderr.write('The session has no messages.\n')
  printTable(points.map(({ turn, text }) => [String(turn), toSingleLine(text, 100)]))
  const branchLines = describeBranches(await rewind.branches(id))
  if (branchLines.length) printLines(branchLines)
}

function describePreview(plan: FilePlan, { turn, scope }: Request): string[] {
  const lines =
    turn && scope !== 'files' ? [`The conversation will go back to before turn ${turn}, under a new session id.`] : []
  return scope === 'conversation' ? lines : [...lines, ...describeFiles(plan), ...formatOverwriteHint(plan)]
}

function describeResult(result: RewindResult, { id, undo }: Request): string[] {
  const { sessionId, point } = result
  return [
    ...describeFiles(result),
    ...formatOverwriteHint(result),
    ...(point ? [`Your message was: ${toSingleLine(point.text, 200)}`] : []),
    ...(sessionId === id ? [] : [`Resume with: dsh --profile headless --resume ${sessionId} "…"`]),
    ...(undo ? [] : [`Undo with: dsh sessions rewind ${sessionId} --undo`]),
  ]
}

const formatOverwriteHint = ({ kept }: FilePlan): string[] =>
  kept.length ? ['--overwrite restores the kept files too.'] : []

async function promptConfirmation(signal: AbortSignal): Promise<boolean> {
  const { stdin: input, stdout: output } = process
  if (!input.isTTY || !output.isTTY) return false
  const reader = createInterface({ input, output, terminal: false, signal })
  output.write('Continue? [y/N] ')
  for await (const answer of reader) return /^y(es)?$/i.test(answer.trim())
  return false
}

function printLines(lines: string[]): void {
  process.stdout.write(escapeControls(`${lines.join('\n')}\n`))
}
