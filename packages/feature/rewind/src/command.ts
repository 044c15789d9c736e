import type { CommandResult } from '@dsh/interaction'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import {
  describeBranches,
  describeFiles,
  excludeFiles,
  REWIND_SCOPES,
  includeKeptFiles,
  type Rewind,
  type RewindResult,
} from './index.ts'

export const name = 'command-rewind'

const USAGE = '[<turn> [both | conversation | files] | undo] [overwrite] [except <path>]... [yes]'
/** A path with spaces is quoted. */
const EXCEPT_CLAUSE = /\bexcept\s+(?:"([^"]+)"|(\S+))/gi
const KEYWORDS = new Set([...REWIND_SCOPES, 'overwrite', 'yes'])
const MAX_LISTED = 40

/** The command is registered only while its service exists, so disabling rewind needs no patch to this row. */
export function apply(ctx: Context): void {
  ctx.inject(['commands', 'rewind'], ({ commands, rewind }) => {
    commands.register({
      name: 'rewind',
      description: 'Restore the conversation, the files or both to before one of your messages',
      input: { hint: USAGE },
      handler: ({ agent, rawInput }) => runRewindCommand(rewind, agent.id, rawInput),
    })
  })
}

async function runRewindCommand(rewind: Rewind, id: string, input: string): Promise<CommandResult> {
  const exclude = Array.from(input.matchAll(EXCEPT_CLAUSE), ([, quoted, bare]) => quoted ?? bare!)
  const [target, ...args]: string[] = input.replaceAll(EXCEPT_CLAUSE, '').toLowerCase().match(/\S+/g) ?? []
  if (target === undefined) return createSuccessResult(await listPoints(rewind, id))
  const isUndo = target === 'undo'
  const scopes = REWIND_SCOPES.filter((scope) => args.includes(scope))
  if (!/^(\d{1,9}|undo)$/.test(target) || !args.every((arg) => KEYWORDS.has(arg)) || scopes.length > (isUndo ? 0 : 1))
    return { kind: 'error', text: `Usage: /rewind ${USAGE}` }

  const [turn, scope = 'both'] = [Number(target), ...scopes] as const
  const fullPlan = await (isUndo ? rewind.previewUndo(id) : rewind.preview(id, turn))
  if (!fullPlan) return { kind: 'error', text: 'This session has no rewind to undo.' }
  const plan = excludeFiles(fullPlan, exclude)
  const overwrite = args.includes('overwrite') ? plan.kept.map(({ path }) => path) : []
  if (args.includes('yes'))
    return formatResult(
      id,
      await (isUndo ? rewind.undo(id, { overwrite, exclude }) : rewind.apply(id, turn, { scope, overwrite, exclude })),
      isUndo,
    )

  const line = `/rewind ${input.trim()}`
  const displayedPlan = overwrite.length ? includeKeptFiles(plan) : plan
  const hasFiles = scope !== 'conversation'
  return createSuccessResult([
    ...(isUndo || scope === 'files' ? [] : [`The conversation will be rewound to before turn ${turn}.`]),
    ...(hasFiles ? describeFiles(displayedPlan, MAX_LISTED) : []),
    `To confirm, send: ${line} yes`,
    ...(hasFiles && displayedPlan.kept.length ? [`To restore the kept files too, send: ${line} overwrite yes`] : []),
  ])
}

async function listPoints(rewind: Rewind, id: string): Promise<string[]> {
  const points = await rewind.points(id)
  const branchLines = describeBranches(await rewind.branches(id))
  if (!points.length) return ['There is no message to rewind to yet.', ...branchLines]
  return [
    ...points.slice(-MAX_LISTED).map(({ turn, text }) => `${turn}. ${toSingleLine(text, 80)}`),
    'To preview a rewind, send: /rewind <turn>',
    ...branchLines,
  ]
}

function formatResult(id: string, result: RewindResult, isUndo: boolean): CommandResult {
  const lines = [
    ...describeFiles(result, MAX_LISTED),
    ...(result.sessionId === id ? [] : [`The conversation continues in session ${result.sessionId}.`]),
    ...(isUndo ? [] : ['To undo this, send: /rewind undo']),
  ]
  return { kind: result.failed.length ? 'error' : 'success', text: lines.join('\n') }
}

const createSuccessResult = (lines: string[]): CommandResult => ({ kind: 'success', text: lines.join('\n') })
