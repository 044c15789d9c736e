import type { ToolExecution } from '@dsh/tools'
import { FsError } from './error.ts'
import type { Span } from './spans.ts'

const MAX_LISTED_SPANS = 5

/** The parts of a file that one call put in the model's context. */
export interface Display {
  tool: 'read' | 'write'
  callId: string
  /** The call's result is logged at or after this sequence number. */
  minSeq: number
  spans: Span[]
}

export function createDisplay({ callId, agent }: ToolExecution, tool: Display['tool'], spans: Span[]): Display {
  return { tool, callId, minSeq: agent?.session.seq ?? 0, spans }
}

/** Why `display` was not in the model's context when it made the call `exec`, or `undefined` if it was. */
export function getExclusionReason({ agent }: ToolExecution, display: Display): string | undefined {
  const session = agent?.session
  let isLogged = false
  for (let seq = display.minSeq; session && seq < session.seq; seq++) {
    const event = session.eventAt(seq)
    if (event?.type === 'assistant/message') return undefined
    if (isLogged || event?.type !== 'tool/result') continue
    isLogged = event.data.message.content.some(
      (block) => block.type === 'tool-result' && block.toolCallId === display.callId,
    )
    if (isLogged && !session.surface.nodes.includes(seq)) return 'Compaction removed earlier content from your context.'
  }
  // A call from a program or a plugin has no logged result: its caller received the value directly.
  return isLogged && display.tool === 'read' ? 'A read in the same step as the write does not count.' : undefined
}

export function createUnreadError(path: string, unreadSpans: Span[], exclusionReason: string | undefined): FsError {
  const descriptions = unreadSpans.slice(0, MAX_LISTED_SPANS).map(describeSpan)
  if (unreadSpans.length > MAX_LISTED_SPANS) descriptions.push(`${unreadSpans.length - MAX_LISTED_SPANS} more ranges`)
  const { line, column } = unreadSpans[0]!.start
  const sentences = [
    `write would discard content of ${path} that you have not read: ${descriptions.join(', ')}.`,
    exclusionReason,
    `Use edit, or first read that content, starting with offset=${line}${column > 1 ? ` column=${column}` : ''}.`,
  ]
  return new FsError('FS_NOT_OBSERVED', sentences.filter(Boolean).join(' '))
}

function describeSpan({ start, end }: Span): string {
  const from = `line ${start.line}${start.column > 1 ? ` column ${start.column}` : ''}`
  if (end.line === Infinity) return `${from} to the end of the file`
  if (end.column > 1) return `${from} to line ${end.line} column ${end.column - 1}`
  if (end.line > start.line + 1) return `${from} to line ${end.line - 1}`
  return start.column > 1 ? `${from} to the end of the line` : from
}
