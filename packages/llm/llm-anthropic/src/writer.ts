import { createHash } from 'node:crypto'
import {
  type EntryWriter,
  type Extras,
  type HistoryEntry,
  type Part,
  PartReader,
  type ReplyEntry,
  type ToolCallBlock,
  toWireJson,
} from '@dsh/llm'
import { computeBinding, type BlockSignature, type SignedThinking } from './thinking.ts'

/** Placeholder for missing user input, since a conversation must start and end with a user message. */
const PLACEHOLDER_PROMPT = serializeMessage('user', [toWireJson({ type: 'text', text: 'Continue.' })])

/** Serialises history in the Messages format, and hashes the output to determine which signatures are still valid. */
export class MessagesWriter implements EntryWriter {
  readonly parts: PartReader
  /** The history ends in a tool loop whose first reply has no signed thinking. */
  inUnsignedTurn = false
  private inToolLoop = false
  private lastRole: 'user' | 'assistant' | undefined
  private readonly hash = createHash('sha256')
  private readonly signatures: boolean

  /** `preamble` is the request content that precedes the messages in the model's prompt. */
  constructor(preamble: (string | Buffer)[], { attachments, signatures }: Extras) {
    for (const part of preamble) this.hash.update(part)
    this.parts = new PartReader(attachments)
    this.signatures = signatures
  }

  async write(entry: HistoryEntry, signal?: AbortSignal): Promise<string> {
    if (entry.role === 'assistant') return this.writeReply(entry) + (await this.writeResults(entry, signal))
    return this.writeMessage('user', (await this.parts.read(entry.content, signal)).map(toWireBlock).map(toWireJson))
  }

  /** Returns the `text` that makes the history end with a user message, and the full history hash as `prefix`. */
  getSuffix(): { text: string; prefix: string } {
    const text = this.lastRole === 'user' ? '' : this.getSeparator() + PLACEHOLDER_PROMPT
    return { text, prefix: this.hash.copy().update(text).digest('base64url') }
  }

  private writeReply(entry: ReplyEntry): string {
    const { message, exchanges } = entry
    if (exchanges.length === 0 && !message.content.some((block) => block.type === 'text' && block.text.trim()))
      return ''
    const { text: prompt, prefix } = this.getSuffix()
    this.hash.update(prompt)
    this.lastRole = 'user'

    const blockSignatures = this.getValidSignatures(entry, prefix)
    if (!this.inToolLoop) this.inUnsignedTurn = blockSignatures.length === 0 || message.content[0]?.type !== 'reasoning'
    this.inToolLoop = exchanges.length > 0
    this.inUnsignedTurn &&= this.inToolLoop

    const calls = exchanges.map(({ call }) => call)
    const blocks = message.content.flatMap((block) => {
      if (block.type === 'tool-call') return [serializeToolUse(calls.shift()!)]
      if (block.type === 'reasoning')
        return blockSignatures.length > 0 ? [serializeThinking(block.text, blockSignatures.shift()!)] : []
      return block.type === 'text' && block.text.trim() ? [toWireJson({ type: 'text', text: block.text })] : []
    })
    return prompt + this.writeMessage('assistant', blocks)
  }

  /** Returns an empty list unless the current model signed this reply with the same `prefix`. */
  private getValidSignatures(
    { message: { source, content }, exchanges, isFromTargetModel: own }: ReplyEntry,
    prefix: string,
  ): BlockSignature[] {
    const state = (source.kind === 'model' && source.replayState) as Partial<SignedThinking> | undefined
    if (!own || !this.signatures || !state || !Array.isArray(state.seals)) return []
    // A repaired tool call no longer matches its signature.
    const calls = exchanges.map(({ call }) => call)
    const sent = content.map((block) => (block.type === 'tool-call' ? calls.shift()! : block))
    return state.binding === computeBinding(prefix, sent) ? [...state.seals] : []
  }

  private async writeResults({ exchanges }: ReplyEntry, signal: AbortSignal | undefined): Promise<string> {
    const blocks: string[] = []
    for (const { call, result } of exchanges) {
      const parts = await this.parts.read(result.content, signal)
      const content = parts.length > 0 ? parts.map(toWireBlock) : '(no output)'
      blocks.push(toWireJson({ type: 'tool_result', tool_use_id: call.id, content, is_error: result.isError }))
    }
    return this.writeMessage('user', blocks)
  }

  /** Consecutive user messages need no merging: the server concatenates them. */
  private writeMessage(role: 'user' | 'assistant', blocks: string[]): string {
    if (blocks.length === 0) return ''
    const text = this.getSeparator() + serializeMessage(role, blocks)
    this.lastRole = role
    this.hash.update(text)
    return text
  }

  private getSeparator(): string {
    return this.lastRole ? ',' : ''
  }
}

function serializeMessage(role: string, blocks: string[]): string {
  return `{"role":"${role}","content":[${blocks.join(',')}]}`
}

function toWireBlock(part: Part): object {
  if (part.type === 'text') return part
  return { type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.base64 } }
}

/** Repaired arguments are a JSON object and are embedded verbatim, so that numbers lose no precision. */
function serializeToolUse({ id, name, arguments: input }: ToolCallBlock): string {
  return `${toWireJson({ type: 'tool_use', id, name }).slice(0, -1)},"input":${input}}`
}

function serializeThinking(text: string, blockSignature: BlockSignature): string {
  return toWireJson(
    'data' in blockSignature
      ? { type: 'redacted_thinking', ...blockSignature }
      : { type: 'thinking', thinking: text, ...blockSignature },
  )
}
