import type {} from '@dsh/compaction'
import type {} from '@dsh/interaction'
import { getText, type Chunk } from '@dsh/llm'
import { addEventUsage, NO_USAGE, type Session, type SessionEvent } from '@dsh/session'
import type { ToolDefinition } from '@dsh/tools'
import type {} from '@dsh/workflow'
import { getEndedCall, getStartedCall, type EndedCall, type LoggedCall } from './calls.ts'
import type { Card, ChatItem, ItemBody, ItemChange } from './items.ts'
import {
  createCard,
  createEndNotice,
  listImageRefs,
  createPlainCard,
  truncateForDisplay,
  toUsageSummary,
  toFailureText,
  toUserBody,
} from './present.ts'

type Item<Kind> = Extract<ChatItem, { kind: Kind }>
type RetryItem = Extract<ChatItem, { code: 'retry' }>

const RETRY_END_EVENTS = new Set(['assistant/chunk', 'compaction/end', 'llm/fallback', 'llm/retry', 'turn/end'])

/** The display form of a session log. Includes the messages that compaction removed from the model's history. */
export class Transcript {
  private readonly items: ChatItem[] = []
  private readonly session: Session
  private readonly findTool: (name: string) => ToolDefinition | undefined
  private seq = 0
  private turn = { number: 0, startedAt: 0, usage: NO_USAGE }
  /** Items that later events change. */
  private reply: Item<'assistant'> | undefined
  private retry: RetryItem | undefined
  private compaction: (Item<'notice'> & { tokensBefore: number }) | undefined
  private readonly calls = new Map<string, { item: Item<'tool'>; args: string }>()
  private readonly commands = new Map<string, Extract<ChatItem, { commandName: string }>>()
  private readonly changes = new Map<number, ItemChange>()
  /** Deferred card factories. Presenters are slow, and few calls of a long session are displayed. */
  private readonly pendingCards = new Map<ChatItem, () => Card>()

  constructor(session: Session, findTool: Transcript['findTool']) {
    this.session = session
    this.findTool = findTool
    this.applyNewEvents()
    this.changes.clear()
  }

  get length(): number {
    return this.items.length
  }

  /** The notice of the retry that has no response yet. */
  get pendingRetry(): RetryItem | undefined {
    return this.retry
  }

  at(index: number): ChatItem {
    return this.resolveCard(this.items[index]!)
  }

  slice(start?: number, end?: number): ChatItem[] {
    return this.items.slice(start, end).map((item) => this.resolveCard(item))
  }

  /** Returns the text of each user message. */
  listPrompts(): string[] {
    return this.items.filter((item) => item.kind === 'user').map(({ text }) => text)
  }

  /** Applies the new log events, and returns the changes since the previous call. */
  takeChanges(): ItemChange[] {
    this.applyNewEvents()
    const changes = [...this.changes.values()]
    this.changes.clear()
    for (const change of changes) if ('item' in change) this.resolveCard(change.item)
    return changes
  }

  showProgress(callId: string, output: string): void {
    this.applyNewEvents()
    const call = this.calls.get(callId)
    if (call) this.updateItem(call.item, { output: truncateForDisplay(output) })
  }

  private resolveCard(item: ChatItem): ChatItem {
    const cardFactory = this.pendingCards.get(item)
    this.pendingCards.delete(item)
    return cardFactory ? Object.assign(item, { card: cardFactory() }) : item
  }

  private applyNewEvents(): void {
    for (; this.seq < this.session.seq; this.seq++) this.applyEvent(this.session.eventAt(this.seq)!)
  }

  private applyEvent(event: SessionEvent): void {
    this.turn.usage = addEventUsage(this.turn.usage, event)
    if (this.retry && RETRY_END_EVENTS.has(event.type)) {
      this.updateItem(this.retry, { isPending: false })
      this.retry = undefined
    }
    if (typeof event.surfaceOp === 'object') return
    const startedCall = getStartedCall(event)
    if (startedCall) return this.startCall(event, startedCall)
    const endedCall = getEndedCall(event)
    if (endedCall) return this.endCall(endedCall)
    switch (event.type) {
      case 'turn/start':
        this.turn = { number: event.data.turn, startedAt: event.time, usage: NO_USAGE }
        break
      case 'user/message':
        this.addInput(event)
        break
      case 'assistant/chunk':
        this.applyChunk(event, event.data.chunk)
        break
      case 'assistant/message':
        this.endReply(event)
        break
      case 'tool-workflow/agent-start':
      case 'tool-workflow/agent-end':
        this.trackAgent(event)
        break
      case 'turn/end':
        this.endTurn(event)
        break
      default:
        this.applyNoticeEvent(event)
    }
  }

  private applyNoticeEvent(event: SessionEvent): void {
    switch (event.type) {
      case 'llm/retry': {
        const { retry: retryCount, maxRetries, delayMs, failure } = event.data
        const wait = { retryCount, maxRetries, delayMs, isPending: true }
        this.retry = this.addItem(event, { kind: 'notice', code: 'retry', ...wait, failure: toFailureText(failure) })
        break
      }
      case 'llm/fallback': {
        const { from, to, failure } = event.data
        this.addItem(event, { kind: 'notice', code: 'fallback', from, to, failure: toFailureText(failure) })
        break
      }
      case 'compaction/start':
        this.compaction = this.addItem(event, { kind: 'notice', code: 'compacting', tokensBefore: event.data.tokens })
        break
      case 'compaction/end':
        if (this.compaction)
          this.updateItem<Item<'notice'>>(this.compaction, { code: 'compacted', tokensAfter: event.data.tokens })
        break
      case 'command/run': {
        const { commandId, name: commandName } = event.data
        this.commands.set(commandId, this.addItem(event, { kind: 'notice', code: 'command', commandName, text: '' }))
        break
      }
      case 'command/done': {
        const item = this.commands.get(event.data.commandId)
        if (item)
          this.updateItem(item, {
            code: event.data.kind === 'error' ? 'command-failed' : 'command',
            text: event.data.text ?? '',
          })
      }
    }
  }

  private addInput(event: SessionEvent<'user/message'>): void {
    const { source, content } = event.data
    if (source.kind === 'user') this.addItem(event, toUserBody(event.data))
    else if (source.kind === 'plugin' && source.summary)
      this.addItem(event, {
        kind: 'notice',
        code: 'context',
        summary: source.summary,
        text: truncateForDisplay(getText(content)),
      })
  }

  private applyChunk(event: SessionEvent, chunk: Chunk): void {
    if (chunk.type === 'finish' && chunk.reason.kind === 'error' && this.reply) {
      // Clear the partial output of the failed attempt.
      this.updateItem(this.reply, { text: '', reasoning: '', streaming: false })
      this.reply = undefined
    }
    if (chunk.type !== 'text-delta' && chunk.type !== 'reasoning-delta') return
    const reply = (this.reply ??= this.addItem(event, {
      kind: 'assistant',
      text: '',
      reasoning: '',
      streaming: true,
    }) as Item<'assistant'>)
    const field = chunk.type === 'text-delta' ? 'text' : 'reasoning'
    reply[field] += chunk.text
    const change = this.changes.get(reply.index) ?? { index: reply.index, text: '', reasoning: '' }
    if (!('item' in change)) change[field] += chunk.text
    this.changes.set(reply.index, change)
  }

  private endReply(event: SessionEvent<'assistant/message'>): void {
    const { id: messageId, content } = event.data.message
    const reasoning = content.map((block) => (block.type === 'reasoning' ? block.text : '')).join('')
    const completeReply = { text: getText(content), reasoning, streaming: false, messageId }
    if (this.reply) this.updateItem(this.reply, completeReply)
    else if (completeReply.text || reasoning) this.addItem(event, { kind: 'assistant', ...completeReply })
    this.reply = undefined
  }

  private startCall(
    event: SessionEvent,
    { id: callId, name, inputText: args, parentId: parentCallId }: LoggedCall,
  ): void {
    const item = this.addItem(event, {
      kind: 'tool',
      callId,
      name,
      args: truncateForDisplay(args),
      card: createPlainCard(name),
      parentCallId,
      status: 'running',
      output: '',
      pictures: [],
    })
    this.pendingCards.set(item, () => createCard(this.findTool(name), name, args))
    this.calls.set(callId, { item, args })
  }

  private endCall(result: EndedCall): void {
    const call = this.calls.get(result.id)
    if (!call) return
    const { item, args } = call
    this.calls.delete(item.callId)
    // Only a crash ends a workflow before its agents.
    for (const agent of item.agents ?? []) if (agent.status === 'running') agent.status = 'error'
    this.pendingCards.set(item, () => createCard(this.findTool(item.name), item.name, args, result))
    this.updateItem(item, {
      status: result.isError ? 'error' : 'done',
      output: truncateForDisplay(getText(result.content)),
      pictures: listImageRefs(result.content),
    })
  }

  private trackAgent({ type, data }: SessionEvent<'tool-workflow/agent-start' | 'tool-workflow/agent-end'>): void {
    const item = this.calls.get(data.runId)?.item
    if (!item) return
    const { agents = [] } = item
    const agent = agents[data.index]
    if (type === 'tool-workflow/agent-start')
      agents.push({ childId: data.childId, label: data.label, phase: data.phase ?? '', status: 'running' })
    else if (agent) agent.status = data.stopReason === 'completed' ? 'done' : 'error'
    this.updateItem(item, { agents })
  }

  private endTurn(event: SessionEvent<'turn/end'>): void {
    if (this.reply) this.updateItem(this.reply, { streaming: false })
    this.reply = undefined
    // After a crash, only the model's own calls are given a result.
    for (const { item } of this.calls.values()) this.updateItem(item, { status: 'error' })
    this.calls.clear()
    const notice = createEndNotice(event.data.reason)
    if (notice) this.addItem(event, notice)
    else
      this.addItem(event, {
        kind: 'turn-end',
        spent: toUsageSummary(this.turn.usage),
        ms: event.time - this.turn.startedAt,
      })
  }

  private addItem<Body extends ItemBody>({ seq, time }: SessionEvent, body: Body): Body & Item<Body['kind']> {
    const item: ChatItem = Object.assign(body as ItemBody, {
      index: this.items.length,
      seq,
      time,
      turn: this.turn.number,
    })
    this.items.push(item)
    this.changes.set(item.index, { item })
    return item as Body & Item<Body['kind']>
  }

  private updateItem<Changed extends ChatItem>(item: Changed, change: Partial<Changed>): void {
    this.changes.set(item.index, { item: Object.assign(item, change) })
  }
}
