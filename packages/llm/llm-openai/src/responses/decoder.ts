import {
  type Chunk,
  type FinishReason,
  type PartialBlock,
  PartialBlocks,
  type ReplyDecoder,
  StreamError,
  toCount,
  toStringOrEmpty,
  type Usage,
} from '@dsh/llm'
import { isRecord, parseJson } from '@dsh/util'
import type {
  Response,
  ResponseOutputItem,
  ResponseStreamEvent,
  ResponseUsage,
} from 'openai/resources/responses/responses'
import { createReplayState, getMessageText, type OutputItem } from './replay.ts'

const OUTPUT_ITEM_TYPES = new Set(['message', 'reasoning', 'function_call'])
const PARAGRAPH_BREAK = '\n\n'

/** One output item of the reply. */
interface Output {
  /** Opened by the first content, so that encrypted reasoning adds no empty block. */
  block?: PartialBlock
  /** Set once the item is complete. */
  item?: OutputItem
}

/** Rebuilds a reply from the events of a Responses stream. Events and items of unknown types are skipped. */
export class ResponsesDecoder implements ReplyDecoder {
  readonly state = { finished: false, closed: false }
  private readonly partialBlocks = new PartialBlocks()
  /** By `output_index`. Some gateways change an item's id between events. */
  private readonly outputs = new Map<number, Output>()
  private response: Partial<Response> = {}

  constructor(private readonly provider: string) {}

  push(data: string): void {
    if (data.startsWith('[DONE]')) return void (this.state.closed = true)
    const json = parseJson(data)
    if (!isRecord(json)) throw new StreamError(`An event is not a JSON object: ${data}`)
    if (json.error) throw new StreamError(data)
    const event = json as unknown as ResponseStreamEvent
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return this.appendDelta(event.output_index, 'text', event.delta)
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return this.appendDelta(event.output_index, 'reasoning', event.delta)
      case 'response.reasoning_summary_part.added':
        return event.summary_index > 0 ? this.appendDelta(event.output_index, 'reasoning', PARAGRAPH_BREAK) : undefined
      case 'response.function_call_arguments.delta':
        return this.appendDelta(event.output_index, 'tool-call', event.delta)
      case 'response.output_item.added':
        return this.openCall(this.getOutput(event.output_index), event.item)
      case 'response.output_item.done':
        return this.completeItem(this.getOutput(event.output_index), event.item)
      case 'response.completed':
      case 'response.incomplete':
        return this.finish(event.response, event.type === 'response.completed' ? 'completed' : 'incomplete')
      case 'response.failed':
        throw new StreamError(JSON.stringify({ error: event.response?.error ?? { message: 'The response failed.' } }))
      case 'error':
        throw new StreamError(JSON.stringify({ error: { code: event.code, message: event.message } }))
    }
  }

  take(): Chunk[] {
    return this.partialBlocks.take()
  }

  end(): Iterable<Chunk> {
    const items = [...this.outputs.values()].flatMap(({ item }) => item ?? [])
    const { usage } = this.response
    return this.partialBlocks.end(this.getFinishReason(), usage ? toUsage(usage) : undefined, createReplayState(items))
  }

  private getOutput(index: number): Output {
    return this.outputs.getOrInsertComputed(index, () => ({}))
  }

  private appendDelta(index: number, type: PartialBlock['type'], delta: unknown): void {
    const output = this.getOutput(index)
    if (type !== 'tool-call' && delta) output.block ??= this.partialBlocks.open(type)
    if (output.block && !output.item) output.block.pending += toStringOrEmpty(delta)
  }

  private openCall(output: Output, item: ResponseOutputItem | undefined): void {
    if (item?.type !== 'function_call') return
    output.block ??= this.partialBlocks.openCall(toStringOrEmpty(item.call_id))
    output.block.name = toStringOrEmpty(item.name)
  }

  /** The complete item takes precedence over its deltas, which a server may omit. */
  private completeItem(output: Output, item: ResponseOutputItem | undefined): void {
    if (!isOutputItem(item)) return
    this.openCall(output, item)
    if (item.type === 'function_call' && item.status && item.status !== 'completed') return
    output.item = item
    const text = getItemText(item)
    if (!text) return
    const block = (output.block ??= this.partialBlocks.open(item.type === 'message' ? 'text' : 'reasoning'))
    if (text.startsWith(block.emitted)) block.pending = text.slice(block.emitted.length)
    else Object.assign(block, { emitted: text, pending: '' })
  }

  private finish(response: Partial<Response> | undefined, status: 'completed' | 'incomplete'): void {
    this.response = { ...response, status }
    Object.assign(this.state, { finished: true, closed: true })
    for (const [index, item] of (response?.output ?? []).entries()) {
      // Some servers stream no items.
      if (!this.outputs.has(index)) this.completeItem(this.getOutput(index), item)
      const streamed = this.getOutput(index).item
      // Azure sends `encrypted_content` only here.
      if (streamed?.type === 'reasoning' && item.type === 'reasoning')
        streamed.encrypted_content ??= item.encrypted_content
    }
  }

  private getFinishReason(): FinishReason {
    const { provider } = this
    const { status, incomplete_details: details } = this.response
    if (details?.reason === 'max_output_tokens') return { kind: 'max-tokens' }
    const isFiltered = details?.reason === 'content_filter'
    const hasPartialCall = this.outputs.values().some(({ block, item }) => block?.type === 'tool-call' && !item)
    if (isFiltered || (status === 'completed' && !hasPartialCall))
      return this.partialBlocks.getFinishReason(provider, isFiltered)
    const cause = hasPartialCall ? 'a tool call is incomplete' : (details?.reason ?? 'no reason given')
    return { kind: 'error', failure: { message: `${provider} aborted the reply (${cause}).`, code: 'SERVER' } }
  }
}

function isOutputItem(item: ResponseOutputItem | undefined): item is OutputItem {
  return OUTPUT_ITEM_TYPES.has(item?.type ?? '')
}

function getItemText(item: OutputItem): string {
  if (item.type === 'function_call') return toStringOrEmpty(item.arguments)
  if (item.type === 'message') return getMessageText(item)
  const parts = item.summary?.length ? item.summary : (item.content ?? [])
  return parts.map(({ text }) => text).join(PARAGRAPH_BREAK)
}

function toUsage(usage: ResponseUsage): Usage {
  const cacheReadTokens = toCount(usage.input_tokens_details?.cached_tokens)
  const cacheWriteTokens = toCount(usage.input_tokens_details?.cache_write_tokens)
  return {
    inputTokens: Math.max(0, toCount(usage.input_tokens) - cacheReadTokens - cacheWriteTokens),
    outputTokens: toCount(usage.output_tokens),
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens: toCount(usage.output_tokens_details?.reasoning_tokens),
  }
}
