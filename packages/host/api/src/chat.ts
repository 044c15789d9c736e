import type { ChatSession } from '@dsh/chat'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
import type { Answer, ChatItem, Choices, CommandEntry, OpenedSession, Prompt, Rating } from './index.ts'
import type {} from './views.ts'

/** One session's conversation. */
export default class ChatApi extends TypertRemoteService {
  static readonly inject = ['agents', 'apiEvents', 'commands', 'llm', 'messageFeedback', 'sessions', 'sessionViews']

  constructor(ctx: Context) {
    super(ctx, 'chatApi', { namespace: 'chat' })
    ctx.on('commands/change', () => ctx.apiEvents.publish({ type: 'changed', topic: 'commands' }))
  }

  @Remote
  async open(id: string): Promise<OpenedSession> {
    return this.ctx.sessionViews.open(id)
  }

  @Remote
  async earlier(id: string, beforeIndex: number): Promise<ChatItem[]> {
    return this.ctx.sessionViews.listItemsBefore(id, beforeIndex)
  }

  /** Resolves once the message is stored, not when it is answered. */
  @Remote
  async send(id: string, prompt: Prompt): Promise<void> {
    const chat = await this.loadSession(id)
    await chat.prompt(prompt)
    await this.ctx.sessions.flush(chat.agent.session, { durable: false })
  }

  /** Queued messages remain queued until `resume` or the next message. */
  @Remote
  async stop(id: string): Promise<void> {
    if (this.ctx.agents.get(id)) (await this.loadSession(id)).cancel({ keepQueue: true })
  }

  /** Resumes after an error or a cancellation: with the first queued message, or else with a request to continue. */
  @Remote
  async resume(id: string): Promise<void> {
    const { queue } = await this.loadSession(id)
    queue.resume()
  }

  /** Replaces the text of a queued message and keeps its attachments. Without `text`, removes the message. */
  @Remote
  async editQueued(id: string, messageId: string, text?: string): Promise<void> {
    const { queue } = await this.ctx.sessionViews.controller.load(id, { allowMissingWorkspace: true })
    queue.edit(messageId, text)
  }

  /** Sets the session's settings, effective from the next step. */
  @Remote
  async choose(id: string, choices: Choices): Promise<void> {
    const { sessionViews, llm } = this.ctx
    await Promise.all([llm.resolveModelInfo(choices.provider, choices.model), sessionViews.getSession(id)])
    await sessionViews.controller.setSettings(id, choices)
    sessionViews.markChanged(id)
  }

  @Remote
  async answer(pendingId: string, answer: Answer): Promise<void> {
    this.ctx.sessionViews.pending.answer(pendingId, answer)
  }

  /** Without `rating`, clears the message's rating. */
  @Remote
  async rate(id: string, messageId: string, rating?: Rating, note?: string): Promise<void> {
    const { messageFeedback, sessionViews } = this.ctx
    await sessionViews.getSession(id)
    await (rating ? messageFeedback.set(id, messageId, { rating, note }) : messageFeedback.clear(id, messageId))
    sessionViews.markChanged(id)
  }

  @Remote
  async commands(id?: string): Promise<CommandEntry[]> {
    const agent = id === undefined ? undefined : this.ctx.agents.get(id)
    return this.ctx.commands
      .list(agent)
      .map(({ name, description, input }) => ({ name, description, hint: input?.hint }))
  }

  /** Resolves to false if `line` names no command. The result is appended to the transcript. */
  @Remote
  async runCommand(id: string, line: string): Promise<boolean> {
    const chat = await this.loadSession(id)
    return (await chat.runCommand(line)) !== undefined
  }

  private loadSession(id: string): Promise<ChatSession> {
    return this.ctx.sessionViews.controller.load(id)
  }
}
