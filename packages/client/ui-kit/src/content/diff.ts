import { diffLines } from 'diff'

export interface DiffLine {
  kind: 'added' | 'removed' | 'same'
  /** With its line ending, if it has one. */
  text: string
  /** The line number in the new text. Old line numbers are unknown for an excerpt that follows earlier changes. */
  newNumber?: number
}

/** A line, or a collapsed range of unchanged lines outside the context of any change. */
export type DiffRow = DiffLine | { kind: 'fold'; lines: DiffLine[] }

export interface Diff {
  rows: DiffRow[]
  added: number
  removed: number
  /** False if the diff timed out, in which case every line is reported as replaced. */
  exact: boolean
}

const CONTEXT_LINES = 3
const TIMEOUT_MS = 30

export function computeDiff(oldText: string, newText: string, startLine = 1): Diff {
  const replaced = [
    { value: oldText, added: false, removed: true },
    { value: newText, added: true, removed: false },
  ]
  const matched = oldText && newText ? diffLines(oldText, newText, { timeout: TIMEOUT_MS }) : replaced
  const changes = matched ?? replaced
  const diff: Diff = { rows: [], added: 0, removed: 0, exact: !!matched }
  let newNumber = startLine

  for (const [index, { value, added, removed }] of changes.entries()) {
    const kind = added ? 'added' : removed ? 'removed' : 'same'
    const lines = (value.match(/[^\n]*\n|[^\n]+/g) ?? []).map((text): DiffLine => ({
      kind,
      text,
      newNumber: removed ? undefined : newNumber++,
    }))
    if (kind !== 'same') diff[kind] += lines.length
    const rows =
      kind === 'same'
        ? foldLines(lines, index === 0 ? 0 : CONTEXT_LINES, index === changes.length - 1 ? 0 : CONTEXT_LINES)
        : lines
    for (const row of rows) diff.rows.push(row)
  }
  return diff
}

function foldLines(lines: DiffLine[], head: number, tail: number): DiffRow[] {
  const end = lines.length - tail
  if (end - head < 2) return lines
  return [...lines.slice(0, head), { kind: 'fold', lines: lines.slice(head, end) }, ...lines.slice(end)]
}
