import {
  type Chunk,
  type PartialBlock,
  PartialBlocks,
  type ReplyDecoder,
  StreamError,
  toCount,
  toStringOrEmpty,
} from '@dsh/llm'
import { isRecord, parseExactJson, parseJson } from '@dsh/util'
import { type JsonObject, toRecords } from './server-client.ts'

/** Rebuilds a reply from the lines of an `/api/chat` stream. A tool call arrives complete, in one line. */
export class OllamaDecoder implements ReplyDecoder {
  readonly framing = 'ndjson'
  readonly state = { finished: false, closed: false }
  private readonly partialBlocks = new PartialBlocks()
  private readonly textBlocks: Partial<Record<'text' | 'reasoning', PartialBlock>> = {}
  private lastEvent: JsonObject = {}

  constructor(private readonly provider: string) {}

  push(data: string): void {
    const event = parseJson(data)
    if (!isRecord(event)) throw new StreamError(`A line is not a JSON object: ${data}`)
    if (event.error) throw new StreamError(data)
    const message = isRecord(event.message) ? event.message : {}
    this.appendText('reasoning', message.thinking)
    this.appendText('text', message.content)
    // Parsed again, so that large integers in the arguments are not rounded.
    if (message.tool_calls) this.addCalls((parseExactJson(data) as { message: JsonObject }).message.tool_calls)
    this.lastEvent = event
    if (event.done) Object.assign(this.state, { finished: true, closed: true })
  }

  take(): Chunk[] {
    return this.partialBlocks.take()
  }

  end(): Iterable<Chunk> {
    const { done_reason: doneReason, prompt_eval_count: inputTokens, eval_count: outputTokens } = this.lastEvent
    const reason =
      doneReason === 'length'
        ? ({ kind: 'max-tokens' } as const)
        : this.partialBlocks.getFinishReason(this.provider, false)
    return this.partialBlocks.end(
      reason,
      { inputTokens: toCount(inputTokens), outputTokens: toCount(outputTokens) },
      undefined,
    )
  }

  private appendText(type: 'text' | 'reasoning', delta: unknown): void {
    if (delta) (this.textBlocks[type] ??= this.partialBlocks.open(type)).pending += toStringOrEmpty(delta)
  }

  private addCalls(calls: unknown): void {
    for (const { id, function: call } of toRecords(calls)) {
      if (!isRecord(call)) continue
      const block = this.partialBlocks.openCall(toStringOrEmpty(id))
      Object.assign(block, { name: toStringOrEmpty(call.name), pending: JSON.stringify(call.arguments ?? {}) })
    }
  }
}
