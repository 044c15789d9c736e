import { createAssistantMessage } from './create.ts'
import type { Block, Message, ModelSource } from './message.ts'
import type { Chunk, FinishReason, Usage } from './stream.ts'

/** Assembles a reply from its chunks. It is readable at any point, so a cancelled reply retains its partial content. */
export class BlockAssembler {
  usage: Usage | undefined
  finish: FinishReason | undefined
  private replayState: unknown
  private readonly byIndex = new Map<number, Block>()

  push(chunk: Chunk): void {
    switch (chunk.type) {
      case 'text-delta':
      case 'reasoning-delta': {
        const block = this.byIndex.get(chunk.index)
        const text = (block && 'text' in block ? block.text : '') + chunk.text
        this.byIndex.set(chunk.index, { type: chunk.type === 'text-delta' ? 'text' : 'reasoning', text })
        break
      }
      case 'tool-call-delta': {
        const block = this.byIndex.get(chunk.index)
        const call = block?.type === 'tool-call' ? block : undefined
        this.byIndex.set(chunk.index, {
          type: 'tool-call',
          id: call?.id || chunk.id,
          name: call?.name || chunk.name || '',
          arguments: (call?.arguments ?? '') + chunk.argumentsDelta,
        })
        break
      }
      case 'block-end':
        this.byIndex.set(chunk.index, chunk.block)
        break
      case 'usage':
        this.usage = chunk.usage
        break
      case 'finish':
        this.finish = chunk.reason
        this.replayState = chunk.replayState
        break
    }
  }

  blocks(): Block[] {
    return [...this.byIndex].sort(([a], [b]) => a - b).map(([, block]) => block)
  }

  message(source: Omit<ModelSource, 'kind'> = { provider: '', model: '' }): Message {
    return createAssistantMessage({ content: this.blocks(), source: { replayState: this.replayState, ...source } })
  }
}
