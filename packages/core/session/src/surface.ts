import type { Block, Message } from '@dsh/llm'
import { isRecord } from '@dsh/util'
import type { SessionEvent } from './events.ts'

export type SurfaceEvent = SessionEvent<'user/message' | 'assistant/message' | 'tool/result'>

export function isSurfaceEvent(event: SessionEvent): event is SurfaceEvent {
  return event.type === 'user/message' || event.type === 'assistant/message' || event.type === 'tool/result'
}

/** A malformed message would persist in the log and fail every later request, so each is validated on append. */
export function isMessage(value: unknown): value is Message {
  return isRecord(value) && typeof value.id === 'string' && isRecord(value.source) && isContent(value.content)
}

export function hasValidMessage(event: SurfaceEvent): boolean {
  return isMessage(event.type === 'user/message' ? event.data : event.data?.message)
}

export function isContent(value: unknown): value is Block[] {
  return Array.isArray(value) && value.every(isBlock)
}

function isBlock(block: unknown): boolean {
  if (!isRecord(block)) return false
  if (block.type === 'text' || block.type === 'reasoning') return typeof block.text === 'string'
  return block.type === 'tool-result' ? isContent(block.content) : typeof block.type === 'string'
}

/** Returns the message of `event`, or `null` for a non-message event or an empty reply. */
export function deriveEventMessage(event: SessionEvent): Message | null {
  if (!isSurfaceEvent(event)) return null
  if (event.type === 'user/message') return event.data
  return event.data.message.content.length ? event.data.message : null
}

/** The events sent to the model, in order. Compaction replaces spans of the surface; the log is append-only. */
export class Surface {
  /** Event seqs in history order. Callers must not mutate it. */
  readonly nodes: number[] = []
  /** Counts replacements: while it is unchanged, history has only been extended. */
  replaceGeneration = 0
  private readonly replaced = new Set<number>()

  /** Whether the message event `seq` is still in the model's history. */
  has(seq: number): boolean {
    return !this.replaced.has(seq)
  }

  /** Returns false, and changes nothing, if the event lacks a message or a `surfaceOp`, or names an unknown span. */
  applyEvent(event: SurfaceEvent): boolean {
    const { seq, surfaceOp } = event
    if (!hasValidMessage(event)) return false
    if (surfaceOp === 'append') {
      this.nodes.push(seq)
      return true
    }
    if (!surfaceOp) return false
    const first = this.nodes.indexOf(surfaceOp.start)
    const last = this.nodes.indexOf(surfaceOp.end, first)
    if (first < 0 || last < 0) return false
    for (const replacedSeq of this.nodes.splice(first, last - first + 1, seq)) this.replaced.add(replacedSeq)
    this.replaceGeneration++
    return true
  }
}
