import type { Block, Message } from '@dsh/llm'
import { deriveEventMessage, type Session, type SurfaceEvent } from '@dsh/session'
import { estimateMessageTokens } from './estimate.ts'

/** One message of the model's history, with its estimated size. */
export interface Node {
  event: SurfaceEvent
  message: Message
  tokens: number
}

export function listNodes(session: Session): Node[] {
  return session.surface.nodes.flatMap((seq) => {
    const event = session.eventAt(seq) as SurfaceEvent
    const message = deriveEventMessage(event)
    return message ? { event, message, tokens: estimateMessageTokens(message) } : []
  })
}

export function sumTokens(nodes: readonly Node[]): number {
  return nodes.reduce((total, { tokens }) => total + tokens, 0)
}

/**
 * The start index of the recent history: the lowest that fits in `budget`, but never inside a step,
 * and never after the newest step or input, which the model has not answered yet.
 */
export function findRecentStartIndex(nodes: readonly Node[], budget: number): number {
  let startIndex = nodes.length
  let tokens = 0
  let isPending = true
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { event, message } = nodes[index]!
    tokens += nodes[index]!.tokens
    if (event.type === 'tool/result') continue
    if (tokens > budget && !isPending) break
    startIndex = index
    isPending &&= message.source.kind === 'plugin'
  }
  return startIndex
}

/** Replaces a message's content with `content` in the model's history. The original event stays in the log. */
export function replaceNodeContent(session: Session, { event, message }: Node, content: Block[]): void {
  const { seq } = event
  const intent = { surfaceOp: { op: 'replace', start: seq, end: seq }, sourceEventSeqs: [seq] } as const
  const updatedMessage = { ...message, content }
  if (event.type === 'user/message') session.append(event.type, updatedMessage, intent)
  else if (event.type === 'tool/result')
    session.append(event.type, { ...event.data, message: updatedMessage, meta: undefined }, intent)
  else session.append(event.type, { ...event.data, message: updatedMessage, usage: undefined }, intent)
}

/** Applies `transform` to each block, or to the blocks inside it if it is a tool result. */
export function mapBlocks(blocks: readonly Block[], transform: (block: Block) => Block): Block[] {
  return blocks.map((block) =>
    block.type === 'tool-result' ? { ...block, content: mapBlocks(block.content, transform) } : transform(block),
  )
}
