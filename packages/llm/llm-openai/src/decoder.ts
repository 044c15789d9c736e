import {
  type Chunk,
  type PartialBlock,
  PartialBlocks,
  type FinishReason,
  type ReplyDecoder,
  StreamError,
  toStringOrEmpty,
} from '@dsh/llm'
import { isRecord, parseJson } from '@dsh/util'
import { EventParser } from './event-parser.ts'
import {
  type ChatReplay,
  splitContent,
  toUsage,
  type WireCall,
  type WireDelta,
  type WireEvent,
  type WireUsage,
} from './wire.ts'

const ABORT_REASONS = new Set(['insufficient_system_resource', 'aborted', 'error'])
/** The server discarded a tool call, such as with Gemini's `function_call_filter: MALFORMED_FUNCTION_CALL`. */
const REJECTED_CALL_PATTERN = /function_call_filter|malformed|unexpected_tool_call|too_many_tool_calls/

/** A partial tool call with the id and index that the server sent, which may be missing or duplicated. */
interface Call extends PartialBlock {
  wireId: string
  wireIndex?: number
  extra?: unknown
}

/** Rebuilds a reply from the events of a Chat Completions stream. */
export class ChatDecoder implements ReplyDecoder {
  readonly state = { finished: false, closed: false }
  private readonly parser = new EventParser()
  private readonly partialBlocks = new PartialBlocks()
  private readonly calls: Call[] = []
  private readonly details: Record<string, unknown>[] = []
  private text: PartialBlock | undefined
  private reasoning: PartialBlock | undefined
  private finishReason = ''
  private usage: WireUsage | undefined
  private readonly provider: string

  constructor(provider: string) {
    this.provider = provider
  }

  push(data: string): void {
    if (data.startsWith('[DONE]')) {
      this.state.closed = true
      return
    }
    const event = this.parser.parse(data) as WireEvent | null | undefined
    if (typeof event !== 'object' || !event) throw new StreamError(`An event is not a JSON object: ${data}`)
    const choice = event.choices?.[0]
    const error = event.error || choice?.error
    if (error) throw new StreamError(JSON.stringify({ error }))

    this.usage = event.usage ?? choice?.usage ?? this.usage
    if (choice?.delta) this.appendDelta(choice.delta)
    if (choice?.finish_reason) {
      this.finishReason = toStringOrEmpty(choice.finish_reason)
      this.state.finished = true
    }
  }

  take(): Chunk[] {
    return this.partialBlocks.take()
  }

  end(): Iterable<Chunk> {
    return this.partialBlocks.end(this.getFinishReason(), this.usage && toUsage(this.usage), this.getReplayState())
  }

  private appendDelta(delta: WireDelta): void {
    const content = splitContent(delta.content)
    const reasoning =
      toStringOrEmpty(delta.reasoning_content || delta.reasoning || delta.reasoning_text) || content.reasoning
    if (reasoning) (this.reasoning ??= this.partialBlocks.open('reasoning')).pending += reasoning
    if (content.text) (this.text ??= this.partialBlocks.open('text')).pending += content.text
    if (Array.isArray(delta.reasoning_details))
      for (const detailDelta of delta.reasoning_details.filter(isRecord)) this.addDetail(detailDelta)
    if (delta.tool_calls) for (const part of delta.tool_calls) if (part) this.addToCall(part)
  }

  private addToCall(part: WireCall): void {
    const index = part.index ?? undefined
    const id = toStringOrEmpty(part.id)
    const name = toStringOrEmpty(part.function?.name)
    const rawArguments = part.function?.arguments
    const text = isRecord(rawArguments) ? JSON.stringify(rawArguments) : toStringOrEmpty(rawArguments)
    if (!id && !name && !text && !(part.extra_content && this.findContinuedCall(index, id, false))) return
    if (name && this.isDuplicateCall(index, id, text)) return

    const call = this.findContinuedCall(index, id, name !== '' && text !== '') ?? this.openCall(index, id)
    call.wireId ||= id
    call.name ||= name
    call.pending += text
    call.extra ??= part.extra_content
  }

  /** Detects a complete call that the server sent twice, so that it does not execute twice. */
  private isDuplicateCall(index: number | undefined, id: string, text: string): boolean {
    const call = id ? this.calls.find(({ wireId, wireIndex }) => wireId === id && wireIndex === index) : undefined
    return call !== undefined && hasCompleteArguments(call) && call.emitted + call.pending === text
  }

  /** Servers may omit `index` or `id`, or reuse one value for every call, so match on whichever is available. */
  private findContinuedCall(index: number | undefined, id: string, isSelfContained: boolean): Call | undefined {
    const candidates = index === undefined ? this.calls : this.calls.filter(({ wireIndex }) => wireIndex === index)
    const last = candidates.at(-1)
    const call = id && last?.wireId ? candidates.findLast(({ wireId }) => wireId === id) : last
    return call && isSelfContained && hasCompleteArguments(call) ? undefined : call
  }

  private openCall(wireIndex: number | undefined, id: string): Call {
    const call = Object.assign(this.partialBlocks.openCall(id), { wireId: '', wireIndex })
    this.calls.push(call)
    return call
  }

  /** Concatenates the deltas of a detail, because its signature covers the full text. */
  private addDetail(detailDelta: Record<string, unknown>): void {
    const last = this.details.at(-1)
    const field = detailDelta.type === 'reasoning.text' ? 'text' : detailDelta.type === 'reasoning.summary' && 'summary'
    const continues =
      field && last && last.type === detailDelta.type && last.index === detailDelta.index && !last.signature
    if (!continues) return void this.details.push(detailDelta)
    for (const [name, value] of Object.entries(detailDelta)) {
      if (value) last[name] = name === field ? toStringOrEmpty(last[name]) + toStringOrEmpty(value) : value
    }
  }

  private getReplayState(): ChatReplay | undefined {
    const details = this.details.length > 0 ? this.details : undefined
    const callExtras = this.calls.some(({ extra }) => extra) ? this.calls.map(({ extra }) => extra ?? null) : undefined
    return (details ?? callExtras) && { details, callExtras }
  }

  private getFinishReason(): FinishReason {
    const { provider, finishReason } = this
    const reason = finishReason.toLowerCase()
    if (reason === 'length') return { kind: 'max-tokens' }
    if (!ABORT_REASONS.has(reason) && !REJECTED_CALL_PATTERN.test(reason))
      return this.partialBlocks.getFinishReason(provider, reason.startsWith('content_filter'))
    return {
      kind: 'error',
      failure: { message: `${provider} aborted the reply (finish_reason: ${finishReason}).`, code: 'SERVER' },
    }
  }
}

function hasCompleteArguments({ emitted, pending }: PartialBlock): boolean {
  // Testing the suffix first avoids a parse per delta with servers that repeat the name.
  return (pending || emitted).endsWith('}') && parseJson(emitted + pending) !== undefined
}
