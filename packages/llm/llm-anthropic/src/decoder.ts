import {
  type Chunk,
  toCount,
  type PartialBlock,
  PartialBlocks,
  type FinishReason,
  type ReplyDecoder,
  StreamError,
  toStringOrEmpty,
  type Usage,
} from '@dsh/llm'
import { isRecord, parseExactJson, parseJson } from '@dsh/util'
import { computeBinding, type BlockSignature, type SignedThinking } from './thinking.ts'

type Fields = Record<string, unknown> | null

interface WireEvent {
  type?: unknown
  index?: unknown
  message?: { usage?: Fields } | null
  content_block?: Fields
  delta?: Fields
  usage?: Fields
}

const TRUNCATION_REASONS = new Set(['max_tokens', 'model_context_window_exceeded'])

/** Rebuilds a reply from the events of a Messages stream. Events and blocks of unknown types are skipped. */
export class MessagesDecoder implements ReplyDecoder {
  readonly state = { finished: false, closed: false }
  private readonly partialBlocks = new PartialBlocks()
  private readonly byIndex = new Map<unknown, PartialBlock>()
  private readonly signatures = new Map<PartialBlock, BlockSignature>()
  private tokenCounts: Record<string, unknown> | undefined
  private stopReason = ''
  private stopDetails: unknown
  private readonly provider: string
  private readonly prefix: string

  /** `prefix` is the hash of the request, to which the reply's signatures are bound. */
  constructor(provider: string, prefix: string) {
    this.provider = provider
    this.prefix = prefix
  }

  push(data: string): void {
    const event = parseJson(data) as WireEvent | null | undefined
    if (typeof event !== 'object' || !event) throw new StreamError(`An event is not a JSON object: ${data}`)
    const { type, index, content_block: block, delta } = event
    if (type === 'error') throw new StreamError(data)
    if (type === 'content_block_start' && block) this.openBlock(index, block, data)
    else if (type === 'content_block_delta' && delta) this.appendDelta(this.byIndex.get(index), delta)
    else if (type === 'message_stop') this.state.closed = true
    else if (type === 'message_delta' && delta?.stop_reason) {
      this.stopReason = toStringOrEmpty(delta.stop_reason)
      this.stopDetails = delta.stop_details
      this.state.finished = true
    }
    // Counts are cumulative, and `null` retains the previous value.
    for (const [name, count] of Object.entries(event.usage ?? event.message?.usage ?? {})) {
      if (count !== null) (this.tokenCounts ??= {})[name] = count
    }
  }

  take(): Chunk[] {
    return this.partialBlocks.take()
  }

  end(): Iterable<Chunk> {
    return this.partialBlocks.end(this.getFinishReason(), this.getUsage(), this.getSignedThinking())
  }

  private openBlock(index: unknown, block: NonNullable<Fields>, data: string): void {
    const { type } = block
    const isThinking = type === 'thinking' || type === 'redacted_thinking'
    if (!isThinking && type !== 'text' && type !== 'tool_use') return
    const partialBlock =
      type === 'tool_use'
        ? this.partialBlocks.openCall(toStringOrEmpty(block.id))
        : this.partialBlocks.open(isThinking ? 'reasoning' : 'text')
    this.byIndex.set(index, partialBlock)
    partialBlock.name = toStringOrEmpty(block.name)
    if (isThinking)
      this.signatures.set(partialBlock, type === 'thinking' ? { signature: '' } : { data: toStringOrEmpty(block.data) })
    // Some gateways send a complete block, with no deltas.
    if (!isRecord(block.input) || Object.keys(block.input).length === 0) return this.appendDelta(partialBlock, block)
    const input = (parseExactJson(data) as WireEvent).content_block?.input
    this.appendDelta(partialBlock, { partial_json: JSON.stringify(input) })
  }

  private appendDelta(partialBlock: PartialBlock | undefined, delta: NonNullable<Fields>): void {
    if (!partialBlock) return
    partialBlock.pending += toStringOrEmpty(delta.text ?? delta.thinking ?? delta.partial_json)
    const blockSignature = this.signatures.get(partialBlock)
    if (blockSignature && 'signature' in blockSignature) blockSignature.signature += toStringOrEmpty(delta.signature)
  }

  private getFinishReason(): FinishReason {
    if (TRUNCATION_REASONS.has(this.stopReason)) return { kind: 'max-tokens' }
    const { category, explanation } = isRecord(this.stopDetails) ? this.stopDetails : {}
    const detail = [category, explanation].map(toStringOrEmpty).filter(Boolean).join(': ')
    return this.partialBlocks.getFinishReason(this.provider, this.stopReason === 'refusal', detail)
  }

  private getUsage(): Usage | undefined {
    const { tokenCounts } = this
    return (
      tokenCounts && {
        inputTokens: toCount(tokenCounts.input_tokens),
        outputTokens: toCount(tokenCounts.output_tokens),
        cacheReadTokens: toCount(tokenCounts.cache_read_input_tokens),
        cacheWriteTokens: toCount(tokenCounts.cache_creation_input_tokens),
      }
    )
  }

  /** One unsigned block invalidates all signatures, because omitting it would change the prefix of the others. */
  private getSignedThinking(): SignedThinking | undefined {
    const signatures = [...this.signatures.values()]
    if (
      signatures.length === 0 ||
      signatures.some((blockSignature) => !('data' in blockSignature ? blockSignature.data : blockSignature.signature))
    )
      return undefined
    return { binding: computeBinding(this.prefix, this.partialBlocks.getBlocks()), seals: signatures }
  }
}
