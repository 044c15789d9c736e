import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { replaceFile } from '@dsh/files'
import { isRecord, parseJson } from '@dsh/util'
import type { ConflictReason, Gap, StepCall } from './index.ts'
import type { Change } from './state.ts'

export interface RecordedChange extends Change {
  doubt?: ConflictReason
  /** The call declared this path in advance, so the change is not attributed to another session. */
  isNamed?: boolean
}

export interface SpanHeader {
  id: string
  /** A rewind has the number of the turn that it followed. */
  turn: number
  /** In epoch milliseconds. */
  from: number
  /** Set on a rewind: the id of the session that was rewound. */
  rewound?: string
  /** The id of the rewind that this span undoes. */
  undoes?: string
  /** The calls that were running, in start order. */
  calls?: StepCall[]
  /** The initial snapshot of the entire workspace, if any file may change. */
  tree?: string
}

/** Written before any file changes, so that the changes of a killed process can be recovered. */
export interface SpanStart extends SpanHeader {
  type: 'open'
  /** The process that is recording it. */
  pid?: number
  /** The paths that are compared individually, even if ignored, and for a rewind their target states. */
  paths?: Change[]
}

/** A session's changes during a time interval. It closes the `open` line with the same `id`. */
export interface Span extends SpanHeader {
  type: 'span'
  to: number
  /** The final snapshot, if `tree` is set. */
  endTree?: string
  changes: RecordedChange[]
  gap?: Gap
  /** Set on an interrupted rewind and on an incomplete undo. Either may be run again. */
  isPartial?: boolean
}

export type JournalLine = SpanStart | Span

/** One session's spans, in a file of JSON lines. */
export class Journal {
  constructor(readonly file: string) {}

  /** In start order. An `open` line is included only if no span has closed it. */
  read(): JournalLine[] {
    if (!existsSync(this.file)) return []
    const lines = readFileSync(this.file, 'utf8').split('\n').filter(Boolean).map(parseJson).filter(isJournalLine)
    return [...new Map(lines.map((line) => [line.id, line])).values()]
  }

  readSpans(): Span[] {
    return this.read().filter((line) => line.type === 'span')
  }

  append(line: JournalLine, { durable = false } = {}): void {
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 })
    appendFileSync(this.file, encodeLine(line), { mode: 0o600, flush: durable })
  }

  replace(lines: readonly JournalLine[]): void {
    replaceFile(this.file, lines.map(encodeLine).join(''))
  }
}

// The newline comes first, so that a line truncated by a crash does not corrupt the next.
const encodeLine = (line: JournalLine): string => `\n${JSON.stringify(line)}`

function isJournalLine(line: unknown): line is JournalLine {
  return isRecord(line) && (line.type === 'open' || line.type === 'span')
}
