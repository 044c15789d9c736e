import { randomUUID } from 'node:crypto'
import { escapeControls, toSingleLine } from '@dsh/util'
import type { Block } from './message.ts'
import type { Chunk, FinishReason, Usage } from './stream.ts'

/** A block that is still being streamed. */
export interface PartialBlock {
  readonly type: 'text' | 'reasoning' | 'tool-call'
  /** The block's text or arguments: the part already emitted, and the part received since. */
  emitted: string
  pending: string
  started: boolean
  /** For calls. */
  id: string
  name: string
}

/** The partial blocks of a reply, which a decoder appends to. */
export class PartialBlocks {
  private readonly partialBlocks: PartialBlock[] = []

  open(type: PartialBlock['type']): PartialBlock {
    const partialBlock = { type, emitted: '', pending: '', started: false, id: '', name: '' }
    this.partialBlocks.push(partialBlock)
    return partialBlock
  }

  /** An id that is missing or repeated is replaced. */
  openCall(id: string): PartialBlock {
    const usable = id && !this.partialBlocks.some((partialBlock) => partialBlock.id === id)
    return Object.assign(this.open('tool-call'), { id: usable ? id : `call_${randomUUID().replaceAll('-', '')}` })
  }

  take(): Chunk[] {
    const chunks: Chunk[] = []
    for (const [index, partialBlock] of this.partialBlocks.entries()) {
      const { type, id, name, pending, started } = partialBlock
      if (started && !pending) continue
      if (!started) chunks.push({ type: 'block-start', index, blockType: type })
      chunks.push(
        type === 'tool-call'
          ? { type: 'tool-call-delta', index, id, name, argumentsDelta: pending }
          : { type: `${type}-delta`, index, text: pending },
      )
      partialBlock.started = true
      partialBlock.emitted += pending
      partialBlock.pending = ''
    }
    return chunks
  }

  getBlocks(): Block[] {
    return this.partialBlocks.map(({ type, id, name, emitted }) =>
      type === 'tool-call' ? { type, id, name, arguments: emitted || '{}' } : { type, text: emitted },
    )
  }

  /** Derives the finish reason from the blocks, since some servers report `stop` after tool calls. */
  getFinishReason(provider: string, filtered: boolean, filterDetail = ''): FinishReason {
    if (filtered) {
      const detail = filterDetail && ` (${escapeControls(toSingleLine(filterDetail, 400))})`
      const message = `The content filter of ${provider} stopped the reply${detail}. It may do so again while the cause is in the history.`
      return { kind: 'error', failure: { message, code: 'CONTENT_FILTER' } }
    }
    if (this.partialBlocks.some(({ type }) => type === 'tool-call')) return { kind: 'tool-calls' }
    if (this.partialBlocks.some(({ type, emitted }) => type === 'text' && emitted.trim())) return { kind: 'stop' }
    return {
      kind: 'error',
      failure: { message: `${provider} ended its reply without an answer.`, code: 'EMPTY_RESPONSE' },
    }
  }

  *end(reason: FinishReason, usage: Usage | undefined, replayState: object | undefined): Iterable<Chunk> {
    const isComplete = !('failure' in reason)
    if (isComplete) for (const [index, block] of this.getBlocks().entries()) yield { type: 'block-end', index, block }
    // Failed attempts are billed too.
    if (usage) yield { type: 'usage', usage }
    yield { type: 'finish', reason, ...(isComplete && replayState && { replayState }) }
  }
}
