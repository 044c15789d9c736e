import type { AgentHandle } from '@dsh/agent'
import type { Session } from '@dsh/session'
import type { Context } from 'cordis'
import { ChatSession } from './chat-session.ts'
import type { Choices } from './items.ts'
import { startAgent, type OpenOptions } from './open.ts'
import type { RetainedSettings } from './retained-settings.ts'
import { applySettings, getAgentSettings, resolveSettings } from './settings.ts'

/** An app's open sessions. Each holds its log's lock until it is closed, or until the app's `ctx` is disposed. */
export class SessionController {
  private readonly sessions = new Map<string, ChatSession>()
  private readonly loading = new Map<string, Promise<ChatSession>>()
  private readonly closing = new Map<string, Promise<void>>()

  /** With `retained`, a session keeps its settings while it is closed. */
  constructor(
    private readonly ctx: Context,
    private readonly retained?: RetainedSettings,
  ) {}

  get(id: string): ChatSession | undefined {
    return this.sessions.get(id)
  }

  /** Opens a new session, a stored one, or a fork of either. */
  async open(options: OpenOptions = {}): Promise<ChatSession> {
    const session = this.register(await startAgent(this.ctx, options))
    if (options.settings) await this.retained?.save(session.id, options.settings)
    return session
  }

  /** Returns the session, and resumes it if it is not open. Concurrent calls share one resume. */
  async load(id: string, options: Pick<OpenOptions, 'allowMissingWorkspace'> = {}): Promise<ChatSession> {
    // No `await` between the last check and the lookup, or a `close` could start in between.
    while (this.closing.has(id)) await this.closing.get(id)
    const existing = this.loading.get(id) ?? this.sessions.get(id)
    if (existing) return existing
    const external = this.ctx.agents.get(id)
    if (external) return this.register({ agent: external })
    const resumed = this.open({ ...options, ...this.retained?.get(id), resume: id })
    this.loading.set(id, resumed)
    return resumed.finally(() => this.loading.delete(id))
  }

  /** Cancels the turn, stores the session and releases its lock. An agent that a plugin started stays active. */
  async close(id: string): Promise<void> {
    while (this.loading.has(id)) await Promise.allSettled([this.loading.get(id)])
    const session = this.sessions.get(id)
    if (session && !this.closing.has(id)) {
      const closed = session.close().catch((error: unknown) => this.ctx.logger.error(error))
      this.closing.set(
        id,
        closed.finally(() => this.closing.delete(id)),
      )
    }
    await this.closing.get(id)
  }

  /** The settings of the next step of `session`, which may be a stored copy. Without it, those of a new session. */
  getSettings(session?: Session): Choices {
    const agent = session && this.ctx.agents.get(session.id)
    if (agent) return getAgentSettings(this.ctx, agent)
    return resolveSettings(this.ctx, session, (session && this.retained?.get(session.id)) ?? {})
  }

  /** Applies from the next step. It does not open the session. */
  async setSettings(id: string, settings: Choices): Promise<void> {
    // A resume in progress has read the previous settings, and a close in progress would retain them.
    while (this.loading.has(id) || this.closing.has(id))
      await Promise.allSettled([this.loading.get(id), this.closing.get(id)])
    const agent = this.ctx.agents.get(id)
    if (agent) applySettings(this.ctx, agent, settings)
    await this.retained?.save(id, settings)
  }

  private register({ agent, dispose }: Pick<AgentHandle, 'agent'> & Partial<AgentHandle>): ChatSession {
    const session = new ChatSession(this.ctx, agent, dispose)
    this.sessions.set(agent.id, session)
    // An effect, because a driver can dispose its agents too, for example when its row reloads.
    agent.ctx.effect(() => () => {
      if (this.sessions.get(agent.id) === session) this.sessions.delete(agent.id)
      if (session.isOwned) this.retained?.retain(agent)
    })
    return session
  }
}
