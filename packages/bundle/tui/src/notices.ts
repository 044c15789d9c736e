import type { ChatItem, NoticeItem } from '@dsh/chat'
import { formatCost, formatTokens } from '@dsh/util'
import {
  bold,
  cyan,
  dim,
  truncateLine,
  indentLines,
  joinFields,
  prefixWithMark,
  red,
  wrapText,
  yellow,
} from './text.ts'

/** The maximum number of lines that are echoed of a message. */
const ECHO_LINES = 20

export function renderEcho(text: string, width: number): string[] {
  const lines = text.split('\n')
  const visibleLines = lines.slice(0, ECHO_LINES).map((line) => (line.length > 4000 ? truncateLine(line, 1000) : line))
  const overflowNotice = lines.length > ECHO_LINES ? [dim(`… ${lines.length - ECHO_LINES} more lines`)] : []
  return prefixWithMark(cyan('›'), [...wrapText(visibleLines.join('\n'), width - 2, bold), ...overflowNotice])
}

export const renderFailure = (text: string, width: number): string[] =>
  prefixWithMark(red('✗'), wrapText(text, width - 2, red))

export function renderTurnSummary({ spent, ms }: Extract<ChatItem, { kind: 'turn-end' }>, width: number): string[] {
  const { inputTokens, outputTokens, costUsd } = spent
  const tokens = `${formatTokens(inputTokens)} in, ${formatTokens(outputTokens)} out`
  return wrapText(
    joinFields(`${(ms / 1000).toFixed(1)} s`, tokens, costUsd !== undefined && formatCost(costUsd)),
    width,
    dim,
  )
}

export function renderNotice(item: NoticeItem, width: number): string[] {
  const renderWarning = (text: string): string[] => prefixWithMark(yellow('!'), wrapText(text, width - 2, yellow))
  switch (item.code) {
    case 'command':
      return item.text ? indentLines(wrapText(item.text, width - 2)) : []
    case 'command-failed':
      return renderFailure(item.text, width)
    case 'error':
      return renderFailure(item.failure.message, width)
    case 'context':
      return [dim(truncateLine(`· ${item.summary}`, width))]
    case 'compacting':
      return wrapText('· Compacting the session…', width, dim)
    case 'compacted': {
      const { tokensBefore, tokensAfter } = item
      return tokensBefore === tokensAfter
        ? []
        : wrapText(`· Compacted: ${tokensBefore} → ${tokensAfter} tokens`, width, dim)
    }
    case 'retry':
    case 'fallback':
      // The logger has already printed the cause as a warning.
      return []
    case 'aborted':
      return renderWarning(item.text ? `Interrupted: ${item.text}` : 'Interrupted.')
    case 'interrupted':
      return renderWarning('dsh exited before this turn completed.')
    case 'blocked':
      return renderWarning('A plugin blocked the message.')
    case 'limit':
      return renderWarning(`Stopped: ${item.text}.`)
    case 'max-tokens':
      return renderWarning("The reply was truncated at the model's output limit.")
  }
}
