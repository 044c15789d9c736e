import type { Agent } from '@dsh/agent'
import { toUserBody } from '@dsh/chat'
import type {} from '@dsh/compaction'
import type {} from '@dsh/interaction'
import type { Message } from '@dsh/llm'
import type {} from '@dsh/planning'
import type { SessionEvent } from '@dsh/session'
import { escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import { ToolCallTracker } from './calls.ts'
import type { Channel } from './channel.ts'
import { readImageBlock, createTextBlock } from './content.ts'

const UPDATES = { text: 'agent_message_chunk', reasoning: 'agent_thought_chunk' } as const

/** Converts session events to editor updates. It shows the original messages, regardless of compaction. */
export class Conversation {
  readonly calls: ToolCallTracker
  /** The block types of the current reply that arrived as deltas. An adapter may send only complete blocks. */
  private readonly streamed = new Set<keyof typeof UPDATES>()
  /** Changes with each attempt, so that the editor does not concatenate consecutive replies. */
  private messageId = ''
  /** The line of the command that was last replayed, until a message follows it. */
  private command = ''

  constructor(
    private readonly ctx: Context,
    private readonly channel: Channel,
    agent: Agent,
  ) {
    this.calls = new ToolCallTracker(ctx, channel, agent)
  }

  /** Handles a live event. User input is not sent, because the editor already displays it. */
  handleLiveEvent(event: SessionEvent): void {
    const { type, data } = event
    if (type === 'assistant/chunk') {
      const { chunk } = data
      if (chunk.type === 'text-delta') this.streamDelta('text', chunk.text)
      else if (chunk.type === 'reasoning-delta') this.streamDelta('reasoning', chunk.text)
    } else if (type === 'llm/retry') {
      this.startReply(event)
      const delay = `${Math.ceil(data.delayMs / 1000)} s`
      this.channel.warn(
        `The request failed. Retrying in ${delay} (${data.retry} of ${data.maxRetries}): ${data.failure.message}`,
      )
    } else if (type === 'llm/fallback') {
      this.startReply(event)
      this.channel.warn(`Using ${data.to} for this turn, because ${data.from} failed: ${data.failure.message}`)
    } else this.showEvent(event)
  }

  /** Handles a stored event. */
  replayEvent(event: SessionEvent): void {
    const { type, data, seq, surfaceOp } = event
    if (type === 'user/message' && data.source.kind === 'user' && typeof surfaceOp !== 'object') this.showInput(data)
    else if (type === 'command/run') {
      this.command = `/${data.name}${data.args ?? ''}`
      this.channel.send({
        sessionUpdate: 'user_message_chunk',
        messageId: `command-${seq}`,
        content: createTextBlock(this.command),
      })
    } else if (type === 'turn/end' && data.reason.kind === 'error')
      this.channel.sendParagraph(data.reason.error.message)
    this.showEvent(event)
  }

  private showEvent(event: SessionEvent): void {
    if (typeof event.surfaceOp === 'object') return
    switch (event.type) {
      case 'step/start':
        return this.startReply(event)
      case 'assistant/message':
        return this.showReply(event.data.message)
      case 'todo/write': {
        const entries = event.data.todos.map(({ content, status }) => ({
          content: escapeControls(content),
          status,
          priority: 'medium' as const,
        }))
        return this.channel.send({ sessionUpdate: 'plan', entries })
      }
      case 'command/done':
        return event.data.text ? this.channel.sendParagraph(event.data.text) : undefined
      default:
        return this.calls.handleEvent(event)
    }
  }

  private startReply({ seq }: SessionEvent): void {
    this.streamed.clear()
    this.messageId = `reply-${seq}`
  }

  private streamDelta(part: keyof typeof UPDATES, delta: string): void {
    this.streamed.add(part)
    this.sendText(part, delta)
  }

  private showReply({ content }: Message): void {
    for (const block of content) {
      if ((block.type === 'text' || block.type === 'reasoning') && block.text && !this.streamed.has(block.type))
        this.sendText(block.type, block.text)
    }
  }

  private sendText(part: keyof typeof UPDATES, messageText: string): void {
    // A delta may end between the CR and the LF of a line break.
    const content = createTextBlock(escapeControls(messageText.replaceAll('\r', '')))
    this.channel.send({ sessionUpdate: UPDATES[part], messageId: this.messageId, content })
  }

  /** Omits attached files, because the text of `message` names them. */
  private showInput(message: Message): void {
    const chunk = { sessionUpdate: 'user_message_chunk', messageId: message.id } as const
    const messageText = toUserBody(message).text
    // A command such as `/plan` forwards its input as a message, which must not be displayed twice.
    const isEcho = this.command.endsWith(` ${messageText}`) || this.command === messageText
    this.command = ''
    if (messageText && !isEcho) this.channel.send({ ...chunk, content: createTextBlock(messageText) })
    for (const block of message.content)
      if (block.type === 'image')
        this.channel.send(async () => ({ ...chunk, content: await readImageBlock(this.ctx, block) }))
  }
}
