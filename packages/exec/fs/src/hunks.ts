import { takeHead } from '@dsh/util'

/** A changed span of whole lines, with its context. */
export interface Hunk {
  /** The first line of both texts, after the preceding hunks are applied. */
  startLine: number
  oldText: string
  newText: string
}

/** The metadata that `edit` and `write` log. A new file has no hunks, because the call's arguments contain its text. */
export interface LoggedChange {
  path: string
  created: boolean
  hunks: Hunk[]
  /** Whether `hunks` was truncated. */
  partial: boolean
}

const CONTEXT_LINES = 3
/** Changes that are separated by this many equal lines become separate hunks. */
const HUNK_GAP_LINES = 2 * CONTEXT_LINES
/** A longer span is not split, to bound memory use. */
const MAX_SPLIT_LENGTH = 4_000_000

/** Computes the hunks that transform `before` into `after`, in linear time. They are exact, but not always minimal. */
export function computeHunks(before: string, after: string): Hunk[] {
  if (before === after) return []
  const span = findChangedSpan(before, after)
  return span.oldText.length + span.newText.length > MAX_SPLIT_LENGTH ? [span] : splitHunk(span)
}

/** Returns the leading hunks, up to `maxLength` characters in total. The last may be truncated. */
export function truncateHunks(hunks: readonly Hunk[], maxLength: number): Pick<LoggedChange, 'hunks' | 'partial'> {
  let remainingLength = maxLength
  const overflowIndex = hunks.findIndex(
    ({ oldText, newText }) => (remainingLength -= oldText.length + newText.length) < 0,
  )
  if (overflowIndex < 0) return { hunks: [...hunks], partial: false }
  if (overflowIndex > 0) return { hunks: hunks.slice(0, overflowIndex), partial: true }
  const { startLine, oldText, newText } = hunks[0]!
  const truncateText = (text: string): string =>
    takeHead(text, text.lastIndexOf('\n', maxLength / 2 - 1) + 1 || maxLength / 2)
  return { hunks: [{ startLine, oldText: truncateText(oldText), newText: truncateText(newText) }], partial: true }
}

function findChangedSpan(before: string, after: string): Hunk {
  const minLength = Math.min(before.length, after.length)
  let start = 0
  while (start < minLength && before.charCodeAt(start) === after.charCodeAt(start)) start++
  let suffixLength = 0
  const isEqualFromEnd = (distance: number): boolean =>
    before.charCodeAt(before.length - distance) === after.charCodeAt(after.length - distance)
  while (suffixLength < minLength - start && isEqualFromEnd(suffixLength + 1)) suffixLength++

  const findLineStart = (offset: number): number => (offset > 0 ? before.lastIndexOf('\n', offset - 1) + 1 : 0)
  start = findLineStart(start)
  for (let line = 0; line < CONTEXT_LINES; line++) start = findLineStart(start - 1)
  let end = before.length - suffixLength
  for (let line = 0; line <= CONTEXT_LINES; line++) end = before.indexOf('\n', end) + 1 || before.length
  let startLine = 1
  for (let index = before.indexOf('\n'); index >= 0 && index < start; index = before.indexOf('\n', index + 1))
    startLine++
  return {
    startLine,
    oldText: before.slice(start, end),
    newText: after.slice(start, end + after.length - before.length),
  }
}

function splitHunk(span: Hunk): Hunk[] {
  const [oldLines, newLines] = [splitLines(span.oldText), splitLines(span.newText)]
  const hunks: Hunk[] = []
  for (let i = 0, j = 0; ;) {
    for (; i < oldLines.length && oldLines[i] === newLines[j]; i++) j++
    if (i === oldLines.length && j === newLines.length) return hunks
    const [oldEnd, newEnd] = findNextCommonRun(oldLines, newLines, i, j)
    const leadingCount = Math.min(CONTEXT_LINES, i, j)
    hunks.push({
      startLine: span.startLine + j - leadingCount,
      oldText: oldLines.slice(i - leadingCount, oldEnd + CONTEXT_LINES).join(''),
      newText: newLines.slice(j - leadingCount, newEnd + CONTEXT_LINES).join(''),
    })
    i = oldEnd
    j = newEnd
  }
}

/** The nearest indices at which both sides have `HUNK_GAP_LINES` equal lines, or the start of the common suffix. */
function findNextCommonRun(oldLines: string[], newLines: string[], i: number, j: number): [number, number] {
  const [oldRunIndices, newRunIndices] = [new Map<string, number>(), new Map<string, number>()]
  const indexRun = (lines: string[], index: number, runIndices: Map<string, number>): string => {
    const run = index + HUNK_GAP_LINES <= lines.length ? lines.slice(index, index + HUNK_GAP_LINES).join('') : ''
    if (run && !runIndices.has(run)) runIndices.set(run, index)
    return run
  }
  for (let lookahead = 0; i + lookahead < oldLines.length || j + lookahead < newLines.length; lookahead++) {
    const [oldRun, newRun] = [
      indexRun(oldLines, i + lookahead, oldRunIndices),
      indexRun(newLines, j + lookahead, newRunIndices),
    ]
    if (newRunIndices.has(oldRun)) return [i + lookahead, newRunIndices.get(oldRun)!]
    if (oldRunIndices.has(newRun)) return [oldRunIndices.get(newRun)!, j + lookahead]
  }
  let suffixLength = 0
  while (
    suffixLength < Math.min(oldLines.length - i, newLines.length - j) &&
    oldLines.at(-1 - suffixLength) === newLines.at(-1 - suffixLength)
  )
    suffixLength++
  return [oldLines.length - suffixLength, newLines.length - suffixLength]
}

/** Each line retains its line break, so that joining the lines reproduces `text`. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? []
}
