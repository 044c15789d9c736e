import {
  type Dialect,
  type EntryWriter,
  type Extras,
  type HistoryEntry,
  type Part,
  PartReader,
  type ReplyEntry,
  getText,
  toWireJson,
} from '@dsh/llm'
import type { ChatReplay } from './wire.ts'

/** Inserted where a strict template requires a message that the history lacks. */
const FILLER = { user: 'Continue.', assistant: '(no reply)' }

/** Serialises history as Chat Completions messages, each with a leading comma. */
export class ChatWriter implements EntryWriter {
  readonly parts: PartReader
  private readonly dialect: Dialect
  private readonly signatures: boolean
  /** With `alternatesRoles`: the user content since the last reply, which later user entries may extend. */
  private pendingParts: Part[] | undefined
  /** With `alternatesRoles`: whether the last message that a template counts is the user's. */
  private isAssistantTurn = false

  constructor(dialect: Dialect, { attachments, signatures }: Extras) {
    this.parts = new PartReader(attachments)
    this.dialect = dialect
    this.signatures = signatures
  }

  async write(entry: HistoryEntry, signal?: AbortSignal): Promise<string> {
    // A system entry is sent with the user role: many local chat templates reject one that is not the first message.
    if (entry.role !== 'assistant') return this.writeUserParts(await this.parts.read(entry.content, signal))
    const { messages, imageParts } = await this.toResultMessages(entry, signal)
    const text = this.flushBeforeReply(entry) + encodeMessages([this.toAssistantMessage(entry), ...messages])
    return imageParts.length > 0 ? text + this.writeUserParts(imageParts) : text
  }

  /** The messages that end the request after the written ones. The next reply's `write` starts with the same text. */
  getSuffix(): string {
    const { pendingParts, isAssistantTurn, dialect } = this
    if (!pendingParts) return ''
    const reasoning = dialect.reasoningField && { [dialect.reasoningField]: '' }
    const filler = isAssistantTurn ? [{ role: 'assistant', content: FILLER.assistant, ...reasoning }] : []
    return encodeMessages([...filler, toUserMessage(pendingParts)])
  }

  private writeUserParts(parts: Part[]): string {
    if (!this.dialect.alternatesRoles) return encodeMessages([toUserMessage(parts)])
    this.pendingParts = [...(this.pendingParts ?? []), ...parts]
    return ''
  }

  private flushBeforeReply({ exchanges }: ReplyEntry): string {
    if (!this.dialect.alternatesRoles) return ''
    if (!this.isAssistantTurn) this.pendingParts ??= [{ type: 'text', text: FILLER.user }]
    const text = this.getSuffix()
    this.pendingParts = undefined
    // Templates do not count a reply that has tool calls.
    this.isAssistantTurn = exchanges.length > 0
    return text
  }

  private toAssistantMessage({ message, exchanges, isFromTargetModel: own }: ReplyEntry): object {
    const { reasoningField, foreignCallExtra } = this.dialect
    const state = own && this.signatures && message.source.kind === 'model' ? message.source.replayState : undefined
    const { details, callExtras } = (state ?? {}) as ChatReplay
    const text = getText(message.content)
    const reply: Record<string, unknown> = {
      role: 'assistant',
      content: text || (exchanges.length > 0 ? '' : FILLER.assistant),
    }
    // Sent even when empty: DeepSeek rejects a history in which any reply lacks the field.
    const reasoning = message.content.map((block) => (block.type === 'reasoning' ? block.text : '')).join('')
    if (reasoningField) reply[reasoningField] = reasoning
    reply.reasoning_details = details
    if (exchanges.length > 0) {
      reply.tool_calls = exchanges.map(({ call }, index) => ({
        id: call.id,
        type: 'function',
        function: { name: call.name, arguments: call.arguments },
        extra_content: callExtras?.[index] ?? (index === 0 ? foreignCallExtra : undefined),
      }))
    }
    return this.dialect.transformMessage?.(reply, own ? reasoning : '') ?? reply
  }

  /** A tool message holds only text, so the results' images follow in one user message. */
  private async toResultMessages(
    { exchanges }: ReplyEntry,
    signal: AbortSignal | undefined,
  ): Promise<{ messages: object[]; imageParts: Part[] }> {
    const messages: object[] = []
    const imageParts: Part[] = []
    for (const { call, result } of exchanges) {
      const parts = await this.parts.read(result.content, signal)
      const images = parts.filter(({ type }) => type === 'image')
      if (images.length > 0) imageParts.push({ type: 'text', text: `From the result of ${call.id}:` }, ...images)
      const content = joinTextParts(parts) || (images.length > 0 ? '(the image follows)' : '(no output)')
      const message = { role: 'tool', tool_call_id: call.id, content }
      messages.push(this.dialect.transformMessage?.(message, '') ?? message)
    }
    return { messages, imageParts }
  }
}

const encodeMessages = (messages: object[]): string => messages.map((message) => `,${toWireJson(message)}`).join('')

/** Text-only content is sent as a string, the only form that some servers accept. */
function toUserMessage(parts: Part[]): object {
  if (parts.every(({ type }) => type === 'text')) return { role: 'user', content: joinTextParts(parts) || '(empty)' }
  const content = parts.map((part) =>
    part.type === 'text'
      ? part
      : { type: 'image_url', image_url: { url: `data:${part.mediaType};base64,${part.base64}` } },
  )
  return { role: 'user', content }
}

const joinTextParts = (parts: Part[]): string =>
  parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n')
