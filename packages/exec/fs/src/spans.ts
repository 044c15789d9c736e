/** Both are 1-based. A column counts UTF-16 code units. */
export interface Position {
  line: number
  column: number
}

/** Text from `start` up to, but excluding, `end`. A span that reaches the end of the file ends at line `Infinity`. */
export interface Span {
  start: Position
  end: Position
}

/** An edit replaced the lines from `firstLine` up to `oldEndLine` with those up to `newEndLine`, both exclusive. */
export interface LineChange {
  firstLine: number
  oldEndLine: number
  newEndLine: number
}

export function createLineSpan(firstLine: number, endLine: number): Span {
  return { start: { line: firstLine, column: 1 }, end: { line: endLine, column: 1 } }
}

export const FULL_SPAN = createLineSpan(1, Infinity)

function isBefore(left: Position, right: Position): boolean {
  return left.line === right.line ? left.column < right.column : left.line < right.line
}

const isNonEmpty = ({ start, end }: Span): boolean => isBefore(start, end)

/** The parts of `spans` that are outside every span of `removedSpans`. */
export function subtractSpans(spans: Span[], removedSpans: Span[]): Span[] {
  return removedSpans.reduce(
    (remaining, removed) =>
      remaining
        .flatMap(({ start, end }) => [
          { start, end: isBefore(end, removed.start) ? end : removed.start },
          { start: isBefore(start, removed.end) ? removed.end : start, end },
        ])
        .filter(isNonEmpty),
    spans,
  )
}

/** The smallest range of lines that contains every difference between `before` and `after`. */
export function findLineChange(before: string, after: string): LineChange {
  const { prefixLength, suffixLength } = measureCommonAffixes(before, after)
  const firstLine = 1 + countNewlines(before.slice(0, prefixLength))
  const getEndLine = (text: string): number =>
    firstLine + 1 + countNewlines(text.slice(prefixLength, text.length - suffixLength))
  return { firstLine, oldEndLine: getEndLine(before), newEndLine: getEndLine(after) }
}

/** Maps `spans` to the edited text. They retain the changed lines only if `includesChange` is set. */
export function shiftSpans(spans: Span[], change: LineChange, includesChange: boolean): Span[] {
  const changedSpan = createLineSpan(change.firstLine, change.oldEndLine)
  const shiftPosition = ({ line, column }: Position): Position => {
    if (line >= change.oldEndLine) return { line: line + change.newEndLine - change.oldEndLine, column }
    return line < change.firstLine ? { line, column } : changedSpan.start
  }
  return (includesChange ? spans : subtractSpans(spans, [changedSpan]))
    .map(({ start, end }) => ({ start: shiftPosition(start), end: shiftPosition(end) }))
    .filter(isNonEmpty)
}

/** The lengths of the common prefix and the common suffix, which do not overlap. */
export function measureCommonAffixes<T>(
  left: ArrayLike<T>,
  right: ArrayLike<T>,
): { prefixLength: number; suffixLength: number } {
  const maxLength = Math.min(left.length, right.length)
  let prefixLength = 0
  while (prefixLength < maxLength && left[prefixLength] === right[prefixLength]) prefixLength++
  let suffixLength = 0
  while (
    prefixLength + suffixLength < maxLength &&
    left[left.length - 1 - suffixLength] === right[right.length - 1 - suffixLength]
  ) {
    suffixLength++
  }
  return { prefixLength, suffixLength }
}

export function countNewlines(text: string): number {
  let count = 0
  for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1)) count++
  return count
}
