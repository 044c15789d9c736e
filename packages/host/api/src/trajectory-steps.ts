import type {} from '@dsh/agent'
import type {} from '@dsh/compaction'
import { addUsage, type Chunk, type Usage } from '@dsh/llm'
import { NO_USAGE, type Fold, type SessionEvent, type StepRef } from '@dsh/session'
import type {} from '@dsh/tools'
import { toSingleLine } from '@dsh/util'

export type Activity = 'wait' | 'stream' | 'retry' | 'compaction' | 'tool' | 'approval'

export interface LoggedSpan {
  activity: Activity
  /** The tool name, or the reason for a retry. */
  label?: string
  start: number
  end?: number
  failed?: boolean
}

/** A compaction between turns is recorded as step 0 of the preceding turn. */
export interface LoggedStep extends StepRef {
  start: number
  end?: number
  spans: LoggedSpan[]
  usage: Usage
  failed: boolean
  /** The events before this seq make up the step's last request. */
  requestEnd?: number
}

const MAX_LABEL = 200

/** Computes the start and end time of each span in each step of a log. */
class StepTimeline {
  readonly all: LoggedStep[] = []
  private current: LoggedStep | undefined
  /** The open spans: one for the model, and one per call and per approval. */
  private readonly openSpans = new Map<string, LoggedSpan>()
  private turn = 0
  /** The time of the last event that repair cannot have written. */
  private lastActiveAt = 0

  applyEvent(event: SessionEvent): void {
    const { type, data, time } = event
    // A replacement rewrites earlier history, so it does not affect the current step.
    if (typeof event.surfaceOp === 'object') return
    if (type === 'turn/start') this.turn = data.turn
    else if (type === 'turn/end') this.endTurn(event)
    else if (type === 'step/start') this.beginStep(data.step, time)
    else if (type === 'compaction/start' && !this.current) this.beginStep(0, time)
    if (this.current) this.updateStep(this.current, event)
    if (type !== 'step/end' && !(type === 'tool/result' && data.error?.name === 'Interrupted')) this.lastActiveAt = time
  }

  private updateStep(step: LoggedStep, { type, data, time, seq }: SessionEvent): void {
    switch (type) {
      case 'step/start':
      case 'llm/fallback':
        return this.beginSpan('model', { activity: 'wait', start: time })
      case 'assistant/chunk':
        return this.applyChunk(step, data.chunk, time, seq)
      case 'llm/retry':
        this.beginSpan('model', {
          activity: 'retry',
          label: toSingleLine(data.failure.message, MAX_LABEL),
          start: time,
        })
        return this.beginSpan('model', { activity: 'wait', start: time + data.delayMs })
      case 'compaction/start':
        return this.beginSpan('model', { activity: 'compaction', start: time })
      case 'compaction/end':
        return step.step ? this.beginSpan('model', { activity: 'wait', start: time }) : this.endStep(time)
      case 'usage/spent':
        // Title generation runs concurrently with the step, and is not part of its usage.
        if (data.purpose !== 'session-title') step.usage = addUsage(step.usage, data.usage)
        return
      case 'assistant/message':
        step.requestEnd ??= seq
        step.usage = addUsage(step.usage, data.usage ?? NO_USAGE)
        return this.endSpan('model', time)
      case 'tool/call':
        return this.beginSpan(`call ${data.callId}`, {
          activity: 'tool',
          label: toSingleLine(data.name, MAX_LABEL),
          start: time,
        })
      case 'tool/result': {
        const [block] = data.message.content
        return block?.type === 'tool-result' ? this.endSpan(`call ${block.toolCallId}`, time, block.isError) : undefined
      }
      case 'approval/asked':
        return this.beginSpan(`approval ${data.id}`, { activity: 'approval', label: data.toolName, start: time })
      case 'approval/decided':
        return this.endSpan(`approval ${data.id}`, time)
      case 'step/end':
        return this.endStep(time)
      default:
    }
  }

  private applyChunk(step: LoggedStep, chunk: Chunk, time: number, seq: number): void {
    // The history is constant while a reply streams, so the `seq` of any chunk identifies the request.
    step.requestEnd = seq
    if (chunk.type === 'finish') this.endSpan('model', time, 'failure' in chunk.reason)
    else if (this.openSpans.get('model')?.activity !== 'stream')
      this.beginSpan('model', { activity: 'stream', start: time })
  }

  private beginSpan(key: string, span: LoggedSpan): void {
    this.endSpan(key, span.start)
    this.openSpans.set(key, span)
    this.current!.spans.push(span)
  }

  private endSpan(key: string, time: number, failed = false): void {
    const span = this.openSpans.get(key)
    if (span) Object.assign(span, { end: time }, failed && { failed })
    this.openSpans.delete(key)
  }

  private beginStep(step: number, start: number): void {
    this.endStep(this.lastActiveAt)
    this.current = { turn: this.turn, step, start, spans: [], usage: NO_USAGE, failed: false }
    this.all.push(this.current)
  }

  private endStep(time: number): void {
    for (const key of this.openSpans.keys()) this.endSpan(key, time)
    if (this.current) this.current.end = time
    this.current = undefined
  }

  private endTurn({ data: { turn, reason }, seq }: SessionEvent<'turn/end'>): void {
    const last = this.all.at(-1)
    if (last?.turn !== turn) return
    last.failed = reason.kind === 'error'
    if (reason.kind !== 'interrupted') return
    // Repair closes a step when its session is next opened, which may be days after the process exited.
    last.end = Math.min(last.end ?? Infinity, this.lastActiveAt)
    last.requestEnd ??= seq
  }
}

export const loggedSteps: Fold<StepTimeline> = {
  init: () => new StepTimeline(),
  apply(steps, event) {
    steps.applyEvent(event)
    return steps
  },
}
