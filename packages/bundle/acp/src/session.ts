import type * as acp from '@agentclientprotocol/sdk'
import type { Agent } from '@dsh/agent'
import { handleRequests, measureUsage, getOutcome, type ChatSession, type Outcome } from '@dsh/chat'
import type { SessionEvent } from '@dsh/session'
import type {} from '@dsh/session-title'
import { CodedError, Queue } from '@dsh/util'
import type { Context } from 'cordis'
import { requestApproval } from './approvals.ts'
import { ToolCallTracker } from './calls.ts'
import { Channel, type Editor } from './channel.ts'
import { EditorSettings } from './settings.ts'
import { Conversation } from './conversation.ts'
import { toPromptInput } from './prompt.ts'
import { askQuestions } from './questions.ts'
import { SessionServers } from './mcp-servers.ts'

const STOP_REASONS: Record<Exclude<Outcome['reason'], 'error'>, acp.StopReason> = {
  completed: 'end_turn',
  'max-tokens': 'max_tokens',
  limit: 'max_turn_requests',
  blocked: 'refusal',
  aborted: 'cancelled',
  interrupted: 'cancelled',
}

/** One agent, as an editor drives it. */
export class EditorSession {
  readonly id: string
  readonly cwd: string
  readonly settings: EditorSettings
  readonly servers: SessionServers
  private readonly agent: Agent
  private readonly channel: Channel
  /** The calls of the agent and of its live subagents, by session. */
  private readonly callTrackers = new Map<string, ToolCallTracker>()
  /** Serialises prompts. */
  private readonly queue = new Queue()
  /** `cancel` aborts this for all earlier prompts, and then replaces it. */
  private cancelled = new AbortController()
  private isAnswering = false
  private title: string | undefined
  private pendingCommandUpdate: NodeJS.Immediate | undefined

  constructor(
    private readonly ctx: Context,
    editor: Editor,
    private readonly chat: ChatSession,
  ) {
    const agent = (this.agent = chat.agent)
    this.id = agent.id
    this.cwd = chat.cwd
    this.channel = new Channel(ctx, editor, agent.id)
    this.settings = new EditorSettings(ctx, this.channel, chat)
    this.servers = new SessionServers(ctx, this.channel, agent)
    this.subscribeToEvents()
  }

  /** Returns the initial state of a newly opened session, and schedules sending its commands. */
  async getInitialState(): Promise<acp.LoadSessionResponse> {
    const configOptions = await this.settings.listOptions()
    this.sendCommands()
    return { modes: this.settings.getModes(), configOptions }
  }

  async replay(): Promise<void> {
    const conversation = new Conversation(this.ctx, this.channel, this.agent)
    for (const event of this.agent.session.snapshotEvents()) conversation.replayEvent(event)
    this.sendUsage()
    await this.channel.flush()
  }

  async prompt(blocks: acp.ContentBlock[], requestSignal: AbortSignal): Promise<acp.PromptResponse> {
    const signal = AbortSignal.any([this.cancelled.signal, requestSignal])
    const answer = this.queue.run(() => this.runPrompt(blocks, signal).finally(() => this.channel.flush()))
    return { stopReason: await answer }
  }

  cancel(): void {
    this.cancelled.abort()
    this.cancelled = new AbortController()
    // A job that ends may have started a turn that no prompt waits for.
    this.chat.cancel()
  }

  async close(): Promise<void> {
    this.cancel()
    await this.queue.idle
    await this.chat.close()
  }

  private async runPrompt(blocks: acp.ContentBlock[], signal: AbortSignal): Promise<acp.StopReason> {
    const { ctx, chat } = this
    this.isAnswering = true
    const events = await chat
      .runUntilIdle(() => chat.submit(toPromptInput(blocks), signal), signal)
      .finally(() => (this.isAnswering = false))
    await ctx.sessions.flush(chat.agent.session)
    return signal.aborted ? 'cancelled' : getStopReason(events)
  }

  private subscribeToEvents(): void {
    const { ctx, agent, channel, callTrackers } = this
    const conversation = new Conversation(ctx, channel, agent)
    this.trackCalls(agent, conversation.calls)
    agent.ctx.on('session/event', (session, event) => {
      if (session !== agent.session) return
      conversation.handleLiveEvent(event)
      this.syncState(event)
    })
    handleRequests(agent.ctx, {
      requestApproval: (prompt) => requestApproval(channel, callTrackers.get(prompt.agent.id), prompt),
      requestAnswers: (prompt) => askQuestions(channel, prompt),
    })
    agent.ctx.on('commands/change', () => this.sendCommands(), { global: true })
    agent.ctx.on('agent/created', ({ agent: other }) => this.trackSubagent(other), { global: true })
    agent.ctx.effect(() => () => clearImmediate(this.pendingCommandUpdate))
  }

  /** Displays a subagent's calls in the parent session, so that every edit is visible. */
  private trackSubagent(child: Agent): void {
    const { origin, parentSession = '' } = child.session.header
    if (origin !== 'subagent' || !this.callTrackers.has(parentSession)) return
    const calls = new ToolCallTracker(this.ctx, this.channel, child)
    this.trackCalls(child, calls)
    child.ctx.on('session/event', (session, event) =>
      session === child.session ? calls.handleEvent(event) : undefined,
    )
  }

  private trackCalls(agent: Agent, calls: ToolCallTracker): void {
    this.callTrackers.set(agent.id, calls)
    agent.ctx.effect(() => () => this.callTrackers.delete(agent.id))
    agent.ctx.on('tools/progress', (exec, output) => exec.agent === agent && calls.showProgress(exec.callId, output))
  }

  private syncState({ type, data }: SessionEvent): void {
    // A turn that a job started has no response to carry its failure.
    if (type === 'turn/end' && data.reason.kind === 'error' && !this.isAnswering)
      this.channel.warn(data.reason.error.message)
    if (type === 'step/start') this.servers.reportErrors()
    if (type === 'step/end' || type === 'command/done') this.sendUsage()
    if (type === 'step/end' || type === 'command/done' || type === 'plan/mode') this.settings.sync()
    if (type === 'step/start' || type === 'user/message' || type === 'session/title') this.sendTitle()
  }

  private sendUsage(): void {
    const { spent, contextTokens: used, contextWindow: size } = measureUsage(this.ctx, this.agent.session)
    if (size === undefined || !used) return
    const { costUsd } = spent
    const cost = costUsd === undefined ? undefined : { amount: costUsd, currency: 'USD' }
    this.channel.send({ sessionUpdate: 'usage_update', used: Math.round(used), size, cost })
  }

  private sendTitle(): void {
    const title = this.ctx.get('sessionTitle')?.get(this.agent.session)?.title
    if (title !== this.title) this.channel.send({ sessionUpdate: 'session_info_update', title })
    this.title = title
  }

  /** Deferred, because editors drop updates that precede the session's response, and changes arrive in bursts. */
  private sendCommands(): void {
    clearImmediate(this.pendingCommandUpdate)
    this.pendingCommandUpdate = setImmediate(() => {
      const availableCommands = (this.ctx.get('commands')?.list(this.agent) ?? []).map(
        ({ name, description, input }) => ({ name, description, input: input && { hint: input.hint } }),
      )
      this.channel.send({ sessionUpdate: 'available_commands_update', availableCommands })
    })
  }
}

function getStopReason(events: readonly SessionEvent[]): acp.StopReason {
  // Most commands start no turn.
  if (!events.some(({ type }) => type === 'turn/end')) return 'end_turn'
  const { reason, errorMessage = '', code = 'FAILED' } = getOutcome(events)
  if (reason === 'error') throw new CodedError(code, errorMessage)
  return STOP_REASONS[reason]
}
