/** An independently renderable part of a message: Markdown prose, or one fenced code block. */
export type Segment = { kind: 'prose'; text: string } | { kind: 'code'; text: string; info: string; closed: boolean }

export interface Split {
  /** Segments that appended text cannot change. They keep their identity across splits. */
  finalized: readonly Segment[]
  /** The source text of the finalised segments. */
  prefix: string
  /** The link definitions in the finalised segments, as Markdown lines keyed by label. */
  definitions: ReadonlyMap<string, string>
  /** The table header, if the last finalised segment ended inside a table. */
  header: string
  segments: readonly Segment[]
}

/** At this length, a prose segment ends at the next boundary that does not affect rendering. */
const TARGET_SEGMENT_LENGTH = 1000
/** The lexer is quadratic in the worst case, so at this length a segment ends even inside a list, table or line. */
const MAX_SEGMENT_LENGTH = 6000
const MAX_DEFINITIONS = 200

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})(.*)/
const LIST_ITEM = /^ {0,3}([-*+]|\d{1,9}[.)])(\s|$)/
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/
const DEFINITION = /^\[([^\]\n]{1,200})\]: +\S.*/gm

const EMPTY: Split = { finalized: [], prefix: '', definitions: new Map(), header: '', segments: [] }

interface Scan {
  segment: Segment
  /** Where the next segment starts, if this one is finalised. */ end?: number
  header?: string
}

/**
 * Splits Markdown, scanning only the text after `previous.prefix`. Each boundary depends only on the preceding text
 * and the next complete line, so the result is independent of how the text was streamed.
 */
export function splitMarkdown(text: string, previous = EMPTY): Split {
  const base = text.slice(0, previous.prefix.length) === previous.prefix ? previous : EMPTY
  const finalized = [...base.finalized]
  let { definitions, header } = base
  let start = base.prefix.length
  for (;;) {
    const scan = scanFence(text, start) ?? scanProse(text, start, header)
    if (scan.end === undefined) {
      const blank = scan.segment.kind === 'prose' && !scan.segment.text.trim()
      const segments = blank && finalized.length > 0 ? finalized : [...finalized, scan.segment]
      return { finalized, prefix: text.slice(0, start), definitions, header, segments }
    }
    // A slice retains its parent string in memory, and each streamed update is a new string.
    finalized.push(structuredClone(scan.segment))
    definitions = addDefinitions(definitions, scan.segment)
    header = scan.header ?? ''
    start = scan.end
  }
}

/** Returns `definitions` itself if `segment` adds none. The first definition of a label takes precedence. */
export function addDefinitions(definitions: Split['definitions'], segment: Segment): Split['definitions'] {
  if (segment.kind === 'code') return definitions
  for (const [line, label] of segment.text.matchAll(DEFINITION)) {
    const key = label!.toLowerCase()
    if (!definitions.has(key) && definitions.size < MAX_DEFINITIONS) definitions = new Map(definitions).set(key, line)
  }
  return definitions
}

function scanFence(text: string, start: number): Scan | undefined {
  const line = readLine(text, start)
  const opening = line && FENCE.exec(line.text)
  if (!opening) return undefined
  const [, indent = '', fence = '', info = ''] = opening
  const closing = new RegExp(`\\n {0,3}${fence}+[ \\t\\r]*(\\n|$)`, 'g')
  closing.lastIndex = line.end - 1
  const match = closing.exec(text)
  const body = text.slice(line.end, match ? match.index + 1 : undefined)
  const code = indent ? body.replace(new RegExp(`^ {1,${indent.length}}`, 'gm'), '') : body
  return {
    segment: { kind: 'code', text: code, info, closed: !!match },
    end: match?.[1] ? closing.lastIndex : undefined,
  }
}

function scanProse(text: string, start: number, inheritedHeader: string): Scan {
  const createProseSegment = (end?: number): Segment => ({
    kind: 'prose',
    text: inheritedHeader + text.slice(start, end),
  })
  let header = inheritedHeader
  let inList = false
  let previousLine = ''
  let offset = start
  for (let line = readLine(text, offset); line; line = readLine(text, offset)) {
    const size = offset - start
    const isItem = LIST_ITEM.test(line.text)
    const atMargin = /^\S/.test(line.text)
    const newBlock: boolean = atMargin && !previousLine && !(inList && isItem)
    const opensFence = FENCE.test(line.text) && (atMargin || !inList)
    if (size > 0 && (opensFence || (newBlock && size >= TARGET_SEGMENT_LENGTH)))
      return { segment: createProseSegment(offset), end: offset }
    // An indented line belongs to the preceding list item, so the limit is higher until the next item.
    if (size >= MAX_SEGMENT_LENGTH * (atMargin ? 1 : 3))
      return { segment: createProseSegment(offset), end: offset, header }
    if (line.isTruncated) return { segment: createProseSegment(line.end), end: line.end }

    inList = isItem || (inList && !newBlock)
    if (!line.text) header = ''
    else if (!header && previousLine.includes('|') && TABLE_RULE.test(line.text))
      header = `${previousLine}\n${line.text}\n`
    previousLine = line.text
    offset = line.end
  }
  return { segment: createProseSegment() }
}

/** Returns the line at `start`, truncated to `MAX_SEGMENT_LENGTH`, or undefined if the line is incomplete. */
function readLine(text: string, start: number): { text: string; end: number; isTruncated?: boolean } | undefined {
  const window = text.slice(start, start + MAX_SEGMENT_LENGTH)
  const newline = window.indexOf('\n')
  if (newline >= 0) return { text: window.slice(0, newline).trimEnd(), end: start + newline + 1 }
  if (window.length < MAX_SEGMENT_LENGTH) return undefined
  const space = window.lastIndexOf(' ')
  const part = space > MAX_SEGMENT_LENGTH / 2 ? window.slice(0, space + 1) : window.replace(/[\ud800-\udbff]$/, '')
  return { text: part, end: start + part.length, isTruncated: true }
}
