import { getText, getToolCalls, type Block } from '@dsh/llm'
import type { SessionEvent } from '@dsh/session'

/** One message, tool call, tool result or error. */
export interface Entry {
  seq: number
  kind: 'user' | 'assistant' | 'call' | 'result' | 'error'
  text: string
  /** For a call, the tool. */
  name?: string
}

/** Converts `event` to transcript entries. Ignores compaction and omits plugin messages. */
export function toTranscriptEntries(event: SessionEvent): Entry[] {
  const { seq } = event
  if (typeof event.surfaceOp === 'object') return []
  switch (event.type) {
    case 'user/message':
      return event.data.source.kind === 'user' ? [{ seq, kind: 'user', text: toPlainText(event.data.content) }] : []
    case 'assistant/message': {
      const { content } = event.data.message
      const text = getText(content)
      const calls = getToolCalls(content).map(({ name, arguments: args }): Entry => ({
        seq,
        kind: 'call',
        name,
        text: formatArguments(args),
      }))
      return text.trim() ? [{ seq, kind: 'assistant', text }, ...calls] : calls
    }
    case 'tool/result':
      return [{ seq, kind: 'result', text: toPlainText(event.data.message.content) }]
    case 'turn/end': {
      const { reason } = event.data
      if (reason.kind === 'completed') return []
      return [
        {
          seq,
          kind: 'error',
          text: reason.kind === 'error' ? reason.error.message : `The turn ended: ${reason.kind}.`,
        },
      ]
    }
    default:
      return []
  }
}

function toPlainText(blocks: readonly Block[]): string {
  const parts = blocks.map((block) => {
    if (block.type === 'tool-result') return toPlainText(block.content)
    return block.type === 'image'
      ? `[image ${block.attachment.name ?? block.attachment.attachmentId}]`
      : getText([block])
  })
  return parts.filter(Boolean).join('\n')
}

/** Formats `args` as `name: value` lines. JSON escapes would prefix the first token of each line with `n`. */
function formatArguments(args: string): string {
  try {
    return Object.entries(JSON.parse(args) as object)
      .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
      .join('\n')
  } catch {
    return args
  }
}
