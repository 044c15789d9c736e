import { takeHead } from '@dsh/util'
import * as z from 'zod'
import { splitRecords } from './lines.ts'
import { createLineSpan, type Position, type Span } from './spans.ts'

export interface ReadLimits {
  maxLines: number
  maxLineLength: number
  maxBytes: number
}

/** The approximate size of a line's number and line break. */
const LINE_OVERHEAD_BYTES = 8

export const Page = z.object({
  path: z.string(),
  offset: z.number(),
  /** The column at which the first line starts, if it is not 1. */
  column: z.number().optional(),
  lines: z.array(z.string()),
  /** Known only when the page reaches the end of the file. */
  totalLines: z.number().optional(),
})
export type Page = z.output<typeof Page>

export interface PageContent {
  page: Omit<Page, 'path'>
  /** For each truncated line, by line number, the first omitted column. */
  truncations: Map<number, number>
}

/** Reads the lines from `start` on. `start.column` applies to the first line only. */
export async function readPage(
  chunks: AsyncIterable<string> | string[],
  start: Position,
  { maxLines, maxLineLength, maxBytes }: ReadLimits,
): Promise<PageContent> {
  const cursor = { line: 1, column: 1 }
  const lines: string[] = []
  const truncations = new Map<number, number>()
  const createContent = (totalLines?: number): PageContent => ({
    page: { offset: start.line, column: cursor.column > 1 ? cursor.column : undefined, lines, totalLines },
    truncations,
  })
  let byteCount = 0
  // The 2 extra units hold a carriage return and the unit that proves that a line exceeds `maxLineLength`.
  for await (const records of splitRecords(seekText(chunks, start, cursor), '\n', maxLineLength + 2)) {
    for (const record of records) {
      const lineNumber = start.line + lines.length
      const text = record.endsWith('\r') ? record.slice(0, -1) : record
      const head = takeHead(text, maxLineLength)
      const nextColumn = (lines.length ? 1 : cursor.column) + head.length
      const line = head === text ? text : `${head}… [line cut: continue with offset=${lineNumber} column=${nextColumn}]`
      byteCount += Buffer.byteLength(line) + LINE_OVERHEAD_BYTES
      if (lines.length === maxLines || (byteCount > maxBytes && lines.length)) return createContent()
      lines.push(line)
      if (head !== text) truncations.set(lineNumber, nextColumn)
    }
  }
  // An unterminated last line that ends before `start.column` produces no record.
  if (!lines.length && cursor.line === start.line && cursor.column > 1) lines.push('')
  return createContent(cursor.line - 1 + (lines.length || Number(cursor.column > 1)))
}

/** Skips a byte order mark and the text before `target`, and advances `cursor` to the first unit that it yields. */
async function* seekText(
  chunks: AsyncIterable<string> | string[],
  target: Position,
  cursor: Position,
): AsyncIterable<string> {
  let isFirstChunk = true
  let isAtTarget = false
  for await (let chunk of chunks) {
    if (isFirstChunk && chunk.startsWith('\uFEFF')) chunk = chunk.slice(1)
    isFirstChunk = false
    if (!isAtTarget) chunk = advanceCursor(chunk, target, cursor)
    isAtTarget ||= chunk !== ''
    if (isAtTarget) yield chunk
  }
}

/** Advances `cursor` through `chunk`, to `target` or the end of its line, and returns the rest of `chunk`. */
function advanceCursor(chunk: string, target: Position, cursor: Position): string {
  let lineStart = 0
  let lineEnd = chunk.indexOf('\n')
  for (; lineEnd >= 0 && cursor.line < target.line; lineEnd = chunk.indexOf('\n', lineStart)) {
    lineStart = lineEnd + 1
    cursor.line++
    cursor.column = 1
  }
  const maxSkipLength = cursor.line < target.line ? Infinity : target.column - cursor.column
  const skipLength = takeHead(chunk.slice(lineStart, lineEnd < 0 ? undefined : lineEnd), maxSkipLength).length
  cursor.column += skipLength
  return chunk.slice(lineStart + skipLength)
}

export function renderPage({ offset, column, lines, totalLines }: Omit<Page, 'path'>): string {
  if (totalLines === 0) return '(empty file)'
  if (!lines.length) return `(offset ${offset} is past the end: the last line is ${totalLines})`
  const rows = lines.map((line, index) => `${offset + index}\t${line}`)
  if (column) rows.push(`[Line ${offset} ${lines[0] ? 'is displayed from' : 'ends before'} column ${column}.]`)
  if (totalLines === undefined) rows.push(`[More follows. Continue with offset=${offset + lines.length}.]`)
  return rows.join('\n')
}

/** The spans of the file that a page contains, given which of its rendered rows reached the model. */
export function getDisplayedSpans({ page, truncations }: PageContent, isDisplayed: (index: number) => boolean): Span[] {
  const spans: Span[] = []
  const appendSpan = (span: Span): void => {
    const last = spans.at(-1)
    if (last?.end.line === span.start.line) last.end = span.end
    else spans.push(span)
  }
  for (const index of page.lines.keys()) {
    if (!isDisplayed(index)) continue
    const line = page.offset + index
    const endColumn = truncations.get(line)
    appendSpan({
      start: { line, column: index ? 1 : (page.column ?? 1) },
      end: endColumn ? { line, column: endColumn } : { line: line + 1, column: 1 },
    })
  }
  if (page.totalLines !== undefined) appendSpan(createLineSpan(page.totalLines + 1, Infinity))
  return spans
}
