import {
  type Chunk,
  computeCost,
  type FinishReason,
  type PartialBlock,
  PartialBlocks,
  type Prices,
  type Usage,
} from '@dsh/llm'
import type { AssistantMessage, AssistantMessageEvent } from '@earendil-works/pi-ai'
import { createReplayState } from './history.ts'

/** Converts the events of one reply to chunks. */
export class EventDecoder {
  private readonly blocks = new PartialBlocks()
  private readonly blocksByIndex = new Map<number, PartialBlock>()

  get hasContent(): boolean {
    return this.blocksByIndex.size > 0
  }

  push(event: AssistantMessageEvent): Chunk[] {
    if (event.type === 'text_delta') this.getBlock(event.contentIndex, 'text').pending += event.delta
    else if (event.type === 'thinking_delta') this.getBlock(event.contentIndex, 'reasoning').pending += event.delta
    else if (event.type === 'toolcall_delta' || event.type === 'toolcall_end') {
      const call = event.partial.content[event.contentIndex]
      if (call?.type !== 'toolCall') return []
      const block = this.blocksByIndex.getOrInsertComputed(event.contentIndex, () => this.blocks.openCall(call.id))
      block.name = call.name
      // The streamed text is preferred, because pi-ai repairs truncated JSON, which must not run as a call.
      if (event.type === 'toolcall_delta') block.pending += event.delta
      else if (!block.emitted) block.pending = JSON.stringify(event.toolCall.arguments)
    }
    return this.blocks.take()
  }

  end(reply: AssistantMessage, providerName: string, usage: Usage | undefined): Iterable<Chunk> {
    const reason: FinishReason =
      reply.stopReason === 'length' ? { kind: 'max-tokens' } : this.blocks.getFinishReason(providerName, false)
    return this.blocks.end(reason, usage, createReplayState(reply))
  }

  private getBlock(index: number, type: 'text' | 'reasoning'): PartialBlock {
    return this.blocksByIndex.getOrInsertComputed(index, () => this.blocks.open(type))
  }
}

/** Returns `undefined` if the provider reported no token counts. */
export function toUsage({ usage: piUsage }: AssistantMessage, prices: Prices | undefined): Usage | undefined {
  const { input, output, cacheRead, cacheWrite, reasoning, cost } = piUsage
  if (input + output + cacheRead + cacheWrite === 0) return undefined
  const usage: Usage = {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    ...(reasoning && { reasoningTokens: reasoning }),
  }
  if (cost.totalFromProvider) return { ...usage, costUsd: cost.total }
  return prices ? { ...usage, costUsd: computeCost(usage, prices) } : usage
}
