import { parseToolArguments, createTextBlock, type Block } from '@dsh/llm'
import type { Session } from '@dsh/session'
import { takeHead, takeTail } from '@dsh/util'
import { estimateContentTokens, estimateTextTokens } from './estimate.ts'
import { createEvictionNotice } from './images.ts'
import { mapBlocks, replaceNodeContent, type Node } from './nodes.ts'

/** Shorter strings in a call's arguments, such as paths and list items, are never pruned. */
const MAX_INTACT_ARGUMENT_LENGTH = 500

/** Truncates the middle of `text`, so that it takes at most about `tokens`. */
export function truncateMiddle(text: string, tokens: number): string {
  const size = estimateTextTokens(text)
  if (size <= tokens) return text
  const edgeLength = Math.floor((text.length * tokens) / size / 2)
  return `${takeHead(text, edgeLength)}\n[… ${text.length - 2 * edgeLength} characters left out to save context …]\n${takeTail(text, edgeLength)}`
}

export interface Pruning {
  /** The tokens that `apply` would free. */
  savedTokens: number
  apply(session: Session): void
}

/** Plans to truncate each tool result and call in `nodes` to about `tokens`. Nodes near that size are skipped. */
export function planPruning(nodes: readonly Node[], tokens: number): Pruning {
  const replacements = nodes
    .filter((node) => node.event.type !== 'user/message' && node.tokens > tokens * 1.5)
    .map((node) => ({ node, content: mapBlocks(node.message.content, (block) => truncateBlock(block, node, tokens)) }))
    .filter(({ node, content }) => estimateContentTokens(content) < node.tokens)
  return {
    savedTokens: replacements.reduce(
      (total, { node, content }) => total + node.tokens - estimateContentTokens(content),
      0,
    ),
    apply: (session) => replacements.forEach(({ node, content }) => replaceNodeContent(session, node, content)),
  }
}

function truncateBlock(block: Block, { event }: Node, tokens: number): Block {
  if (block.type === 'image') return createEvictionNotice(block.attachment)
  if (block.type === 'text' && event.type === 'tool/result') return createTextBlock(truncateMiddle(block.text, tokens))
  if (block.type !== 'tool-call' || estimateTextTokens(block.arguments) <= tokens * 1.5) return block
  const truncateValue = (_: string, value: unknown): unknown =>
    typeof value === 'string' && value.length > MAX_INTACT_ARGUMENT_LENGTH ? truncateMiddle(value, tokens) : value
  return { ...block, arguments: JSON.stringify(parseToolArguments(block.arguments), truncateValue) }
}
