import { statSync } from 'node:fs'
import type { ConflictReason, Gap } from './index.ts'
import type { Journal, JournalLine, RecordedChange, Span } from './journal.ts'
import { isSameState, type State } from './state.ts'
import type { Store } from './store.ts'

/** The changes of a sequence of spans to one path. */
export interface PathHistory {
  path: string
  steps: (RecordedChange & { turn: number; command: string | undefined })[]
  first: State | undefined
  last: State | undefined
  /** Why restoring `first` over `last` may lose external changes. */
  conflictReason: ConflictReason | undefined
}

export function buildPathHistories(spans: readonly Span[]): PathHistory[] {
  const histories = new Map<string, PathHistory>()
  for (const { turn, changes, calls } of spans) {
    const command = calls?.findLast((call) => call.command)?.command
    for (const change of changes) {
      const { path, before, after } = change
      const history = histories.get(path) ?? { path, steps: [], first: before, last: before, conflictReason: undefined }
      histories.set(path, history)
      history.conflictReason ??= isSameState(history.last, before) ? change.doubt : 'edited'
      history.steps.push({ ...change, turn, command: change.isNamed ? undefined : command })
      history.last = after
      // A path that is back in its initial state has no changes to lose.
      if (isSameState(history.first, after)) history.conflictReason = undefined
    }
  }
  return [...histories.values()]
}

export function listGaps(spans: readonly Span[]): Gap[] {
  return [...new Map(spans.flatMap(({ gap }) => (gap ? [[gap.reason, gap]] : []))).values()]
}

/** The latest rewind that is not fully undone. Its `spans` include interrupted attempts and partial undos. */
export function findLastRewind(spans: readonly Span[]): { rewind: Span; spans: Span[] } | undefined {
  const undone = new Set(spans.filter(({ isPartial }) => !isPartial).map(({ undoes }) => undoes))
  const isAttempt = (index: number): boolean => Boolean(spans[index]?.isPartial && !spans[index].undoes)
  const isRetried = (index: number): boolean => isAttempt(index) && Boolean(spans[index + 1]?.rewound)
  const last = spans.findLastIndex(({ id, rewound }, index) => rewound && !undone.has(id) && !isRetried(index))
  const rewind = spans[last]
  if (!rewind) return undefined
  let first = last
  while (isAttempt(first - 1)) first--
  return { rewind, spans: [...spans.slice(first, last + 1), ...spans.filter(({ undoes }) => undoes === rewind.id)] }
}

/** A scan includes concurrent sessions' changes. Marks the changes that another session also recorded. */
export function markConcurrentChanges(store: Store, localJournal: Journal, spans: readonly Span[]): Span[] {
  const ids = new Set(localJournal.read().map(({ id }) => id))
  const since = spans[0]?.from ?? Infinity
  const externalLines = store
    .listJournals()
    .filter(({ file }) => file !== localJournal.file && statSync(file).mtimeMs >= since - 2000)
    .flatMap((journal) => journal.read())
    .filter(({ id }) => !ids.has(id))
  return spans.map((span) => {
    const concurrentLines = externalLines.filter(
      (line) => line.from <= span.to && (line.type === 'open' || line.to >= span.from),
    )
    const externalChanges = concurrentLines.flatMap((line) => (line.type === 'span' ? line.changes : []))
    const externalPaths = new Set(externalChanges.filter(({ doubt }) => !doubt).map(({ path }) => path))
    // A session that is still running a command has not recorded its changes yet.
    const isUnknown = concurrentLines.some((line) => line.tree && isRecording(line))
    const markChange = (change: RecordedChange): RecordedChange =>
      !change.isNamed && (isUnknown || externalPaths.has(change.path)) ? { ...change, doubt: 'other-session' } : change
    return { ...span, changes: span.changes.map(markChange) }
  })
}

/** Whether `line` is an open span of a running process. */
export function isRecording(line: JournalLine): boolean {
  try {
    return line.type === 'open' && line.pid !== undefined && process.kill(line.pid, 0)
  } catch {
    return false
  }
}
