import type { Block, Message } from '@dsh/llm'
import type { RequestHeader } from '@dsh/session'

const TOKENS_PER_CHARACTER = 0.3
/** A Chinese character is two bytes longer than a Latin one, and takes from 0.6 of a token to a whole one. */
const TOKENS_PER_EXTRA_BYTE = 0.25
const IMAGE_TOKENS = 1500
/** Roles, ids and separators. */
const FRAME_TOKENS = 12

export function estimateTextTokens(text: string): number {
  return Math.ceil(text.length * TOKENS_PER_CHARACTER + (Buffer.byteLength(text) - text.length) * TOKENS_PER_EXTRA_BYTE)
}

export function estimateHeaderTokens({ system, tools }: RequestHeader): number {
  return estimateTextTokens(JSON.stringify([system, tools]))
}

export function estimateMessageTokens(message: Message | null): number {
  return message ? estimateContentTokens(message.content) : 0
}

export function estimateContentTokens(blocks: readonly Block[]): number {
  return blocks.reduce((total, block) => total + FRAME_TOKENS + estimateBlockTokens(block), 0)
}

function estimateBlockTokens(block: Block): number {
  if (block.type === 'tool-call') return estimateTextTokens(block.name) + estimateTextTokens(block.arguments)
  if (block.type === 'tool-result') return estimateContentTokens(block.content)
  return block.type === 'image' ? IMAGE_TOKENS : estimateTextTokens(block.text ?? '')
}
