import { randomBytes } from 'node:crypto'
import { countPromptTokens } from '@dsh/llm'
import type { Session, SessionEvent } from '@dsh/session'

export type Attributes = Record<string, string | number | undefined>

export interface Span {
  traceId: string
  spanId: string
  parentSpanId?: string
  name: string
  start: number
  end?: number
  attributes: Attributes
  /** A code, never a message: messages may quote the user's work. */
  error?: string
}

const generateId = (bytes: number): string => randomBytes(bytes).toString('hex')

/** Turns one session's events into a trace for each turn, named by OpenTelemetry's conventions for generative AI. */
export class Tracer {
  private readonly session: Session
  private readonly emit: (span: Span) => void
  private turn: Span | undefined
  private chat: Span | undefined
  private readonly calls = new Map<string, Span>()

  constructor(session: Session, emit: Tracer['emit']) {
    this.session = session
    this.emit = emit
  }

  handleEvent(event: SessionEvent): void {
    const { time } = event
    if (event.type === 'turn/start') {
      const attributes = {
        'gen_ai.operation.name': 'invoke_agent',
        'gen_ai.conversation.id': this.session.id,
        'dsh.turn': event.data.turn,
      }
      this.turn = { traceId: generateId(16), spanId: generateId(8), name: 'invoke_agent dsh', start: time, attributes }
    }
    if (!this.turn || typeof event.surfaceOp === 'object') return
    switch (event.type) {
      case 'step/start':
        this.chat = this.createChildSpan('chat', time, {})
        break
      case 'assistant/message': {
        const { usage } = event.data
        this.endChat(
          time,
          undefined,
          usage && {
            'gen_ai.usage.input_tokens': countPromptTokens(usage),
            'gen_ai.usage.output_tokens': usage.outputTokens,
            'gen_ai.usage.cache_read.input_tokens': usage.cacheReadTokens,
            'dsh.cost_usd': usage.costUsd,
          },
        )
        break
      }
      case 'tool/call':
        this.calls.set(
          event.data.callId,
          this.createChildSpan('execute_tool', time, { 'gen_ai.tool.name': event.data.name }, event.data.name),
        )
        break
      case 'tool/result':
        this.endCall(event)
        break
      case 'turn/end': {
        const { reason } = event.data
        const error = reason.kind === 'error' ? reason.error.code : undefined
        this.endChat(time, error)
        this.emit({
          ...this.turn,
          end: time,
          error,
          attributes: { ...this.turn.attributes, 'dsh.reason': reason.kind },
        })
        this.turn = undefined
      }
    }
  }

  private createChildSpan(operation: string, start: number, attributes: Attributes, subject = ''): Span {
    const { traceId, spanId: parentSpanId } = this.turn!
    const name = `${operation} ${subject}`.trim()
    return {
      traceId,
      parentSpanId,
      spanId: generateId(8),
      name,
      start,
      attributes: { 'gen_ai.operation.name': operation, ...attributes },
    }
  }

  private endChat(end: number, error: string | undefined, usage?: Attributes): void {
    if (!this.chat) return
    const { provider, model = '' } = this.session.requestHeader()?.config ?? {}
    const attributes = {
      ...this.chat.attributes,
      'gen_ai.provider.name': provider,
      'gen_ai.request.model': model,
      ...usage,
    }
    this.emit({ ...this.chat, name: `chat ${model}`, end, error, attributes })
    this.chat = undefined
  }

  private endCall({ time, data }: SessionEvent<'tool/result'>): void {
    const [block] = data.message.content
    const span = block?.type === 'tool-result' && this.calls.get(block.toolCallId)
    if (!span) return
    this.calls.delete(block.toolCallId)
    this.emit({ ...span, end: time, error: block.isError ? (data.error?.code ?? 'ERROR') : undefined })
  }
}
