import type { Stats } from 'node:fs'
import type { ConflictReason } from './index.ts'
import type { SpanStart, RecordedChange } from './journal.ts'
import { listAncestors } from './paths.ts'
import { getContentHash, type Change } from './state.ts'
import type { Workspace } from './workspace.ts'

/** File system timestamps may lag `Date.now()` by this much. */
const CLOCK_LAG_MS = 20

interface ClosedSpan {
  start: SpanStart
  /** When the span's calls ended. */
  endTime: number
  declaredPaths: Set<string>
}

/** Uses timestamps to mark the `changes` that the span's calls may not have made. */
export function attributeChanges(workspace: Workspace, span: ClosedSpan, changes: Change[]): RecordedChange[] {
  if (!span.start.tree) return changes.map((change) => ({ ...change, isNamed: true }))
  const startTime = span.start.from - CLOCK_LAG_MS
  const savedInodes = new Set(changes.map(({ before }) => before && 'ino' in before && before.ino))
  const isChangedByCall = (stats: Stats | undefined | null): boolean =>
    Boolean(stats && wasCallActive(span, stats.ctimeMs))

  const getConflictReason = ({ path, after }: Change): ConflictReason | undefined => {
    const stats = getContentHash(after) && workspace.stat(path)
    if (!stats) return undefined
    // Renaming a directory updates its ctime, but not that of its contents.
    const isMovedWithParent =
      stats.ctimeMs < startTime && listAncestors(path).some((directory) => isChangedByCall(workspace.stat(directory)))
    if (!isMovedWithParent && !isChangedByCall(stats)) return 'edited'
    // New at this path but older than the span: it may be the only copy of a moved file.
    const isOlder = isMovedWithParent || (stats.birthtimeMs > 0 && stats.birthtimeMs < startTime)
    return isOlder && !savedInodes.has(stats.ino) ? 'moved' : undefined
  }
  return changes.map((change) => ({
    ...change,
    doubt: getConflictReason(change),
    isNamed: span.declaredPaths.has(change.path) || undefined,
  }))
}

function wasCallActive({ start, endTime }: ClosedSpan, time: number): boolean {
  // A file system with one-second resolution rounds down by up to two seconds.
  const lag = time % 1000 === 0 ? 2000 : CLOCK_LAG_MS
  return time >= start.from - lag && time <= endTime
}
