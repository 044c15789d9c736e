import { escapeBidiControls, toSingleLine } from '@dsh/util'
import type { ConflictReason, FileAction, FilePlan, Gap, SkipReason, RewindBranch, RewindResult } from './definition.ts'

const CONFLICT_MESSAGES: Record<ConflictReason, string> = {
  edited: 'changed by hand, by a background job or by another program',
  'other-session': 'another session was running when it changed',
  interrupted: 'dsh was killed in that turn, so the change may be yours',
  moved: 'moved from a path that cannot be restored',
}

const SKIP_MESSAGES: Record<SkipReason, string> = {
  ignored: 'ignored',
  large: 'too large',
  outside: 'outside the workspace',
  unreadable: 'not a readable file',
  blocked: 'blocked by another file or directory',
  lost: 'its snapshot is missing',
}

const GAP_MESSAGES: Record<Gap['reason'], string> = {
  home: 'Changes made by commands cannot be rewound, because the workspace is or contains your home directory',
  huge: 'Changes made by commands cannot be rewound, because the workspace is too large',
  expired: 'Some changes cannot be rewound, because their snapshots have expired',
  failed: 'Some changes cannot be rewound, because a snapshot failed',
  unchecked: 'Commands may have changed excluded directories that are too large to check',
}

const NOTES = [
  "Very large files, git data and commands' changes to ignored files are not rewound.",
  "What you changed while a command was running counts as that command's.",
]

export function describeGap({ reason, detail }: Gap): string {
  return `${GAP_MESSAGES[reason]}${detail ? ` (${detail})` : ''}.`
}

export function describeBranches(branches: readonly RewindBranch[]): string[] {
  const rows = branches.map(({ sessionId, text }) => `  ${sessionId}  ${toSingleLine(text, 60)}`)
  return rows.length ? ['Earlier branches, which can be resumed:', ...rows] : []
}

/** A preview as it would be with all its kept files named in `overwrite`. */
export function includeKeptFiles<Plan extends FilePlan>(plan: Plan): Plan {
  return { ...plan, files: [...plan.files, ...plan.kept], kept: [] }
}

/** An entry of `exclude` also excludes its descendants. */
export function isExcluded(path: string, exclude: readonly string[]): boolean {
  return exclude.some((excludedPath) => `${path}/`.startsWith(excludedPath.replace(/\/?$/, '/')))
}

/** A preview as it would be with the `exclude` option. Throws if an entry of `exclude` matches no listed path. */
export function excludeFiles<Plan extends FilePlan>(plan: Plan, exclude: readonly string[]): Plan {
  const { files, kept, skipped } = plan
  const listed = [...files, ...kept, ...skipped]
  const unmatched = exclude.find((entry) => !listed.some(({ path }) => isExcluded(path, [entry])))
  if (unmatched !== undefined) throw new Error(`The excluded path ${JSON.stringify(unmatched)} is not in the preview.`)
  const isIncluded = ({ path }: { path: string }): boolean => !isExcluded(path, exclude)
  return {
    ...plan,
    files: files.filter(isIncluded),
    kept: kept.filter(isIncluded),
    skipped: skipped.filter(isIncluded),
  }
}

/** A preview or a result as plain lines, with at most `limit` paths in each list. */
export function describeFiles(plan: FilePlan | RewindResult, limit = Infinity): string[] {
  const formatSection = (title: string, rows: string[]): string[] => {
    const rest = rows.length > limit ? [`and ${rows.length - limit} more`] : []
    return rows.length ? [title, ...[...rows.slice(0, limit), ...rest].map((row) => `  ${row}`)] : []
  }
  const isDone = 'failed' in plan
  const files = formatActions(plan.files)
  const kept = plan.kept.map(({ path, reason }) => `${formatPath(path)}: ${CONFLICT_MESSAGES[reason]}`)
  const skipped = plan.skipped.map(({ path, reason }) => `${formatPath(path)}: ${SKIP_MESSAGES[reason]}`)
  const failed = isDone ? plan.failed.map(({ path, message }) => `${formatPath(path)}: ${message}`) : []
  return [
    ...(files.length ? [] : [isDone ? 'No file was changed.' : 'No file will change.']),
    ...formatSection(isDone ? 'Files changed:' : 'Files that will change:', files),
    ...formatSection('Kept as they are:', kept),
    ...formatSection('Skipped:', skipped),
    ...formatSection('Failed:', failed),
    ...plan.gaps.map(describeGap),
    ...(isDone ? [] : NOTES),
  ]
}

/** Lists the file tools' changes first, then each command with its files. */
function formatActions(files: readonly FileAction[]): string[] {
  const formatAction = ({ action, path }: FileAction): string => `${action.padEnd(8)}  ${formatPath(path)}`
  const groups = Map.groupBy(files, ({ command }) => command)
  return [
    ...(groups.get(undefined) ?? []).map(formatAction),
    ...[...groups].flatMap(([command, group]) =>
      command ? [`While running: ${formatPath(command)}`, ...group.map((file) => `  ${formatAction(file)}`)] : [],
    ),
  ]
}

// A line break in `path` must not be rendered as another row.
function formatPath(path: string): string {
  return escapeBidiControls(/\p{Cc}/u.test(path) ? JSON.stringify(path) : path)
}

export function countUnrestoredPaths({ failed, kept, skipped }: RewindResult): number {
  return failed.length + kept.length + skipped.length
}
