import { PendingRequests, RetainedSettings, SessionController, Transcript } from '@dsh/chat'
import type {} from '@dsh/extensions'
import type {} from '@dsh/jobs'
import { PERMISSION_MODES } from '@dsh/sandbox'
import { closeTurn, Session } from '@dsh/session'
import type {} from '@dsh/session-persistence'
import { defineDomain, domainTable } from '@dsh/storage-domain'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './events.ts'
import type { ChatItem, OpenedSession, SessionState, SessionStatus } from './index.ts'
import { describeSession } from './state.ts'

declare module 'cordis' {
  interface Context {
    sessionViews: SessionViews
  }
}

export const name = 'api-views'
export const inject = [
  'agents',
  'agentDefaultModel',
  'agentPresets',
  'apiEvents',
  'launch',
  'llm',
  'messageFeedback',
  'sandboxPolicy',
  'sessionPersistence',
  'sessionProjections',
  'sessions',
  'sessionTitle',
  'storageDomain',
  'tools',
]

export const Config = z.strictObject({ idleMs: z.int().positive().max(86_400_000).default(600_000) }).prefault({})

const PERMISSIONS_DOMAIN = defineDomain({
  name: 'web_permissions',
  version: 1,
  tables: { limits: domainTable(z.object({ mode: z.enum(PERMISSION_MODES), network: z.boolean() })) },
})

/** Changes within this interval are batched into one frame. */
const FRAME_MS = 30
const PAGE_ITEMS = 60
const PAGE_LENGTH = 1_000_000

interface View {
  session: Session
  transcript: Transcript
  usedAt: number
  /** The last state that was sent, as JSON. */
  lastSentState: string
}

/** The sessions that pages display or control. Viewing a session takes no lock, and idle sessions are unloaded. */
export class SessionViews {
  readonly controller: SessionController
  readonly pending: PendingRequests
  private readonly ctx: Context
  private readonly views = new Map<string, View>()
  private readonly changed = new Set<string>()
  private readonly statuses = new Map<string, string>()
  private timer: NodeJS.Timeout | undefined

  constructor(ctx: Context, retained: RetainedSettings, idleMs: number) {
    this.ctx = ctx
    this.controller = new SessionController(ctx, retained)
    this.pending = new PendingRequests(ctx, (id) => this.markChanged(id))
    const global = { global: true }
    ctx.on('session/event', ({ id }) => this.markChanged(id), global)
    ctx.on('agent/status', ({ agent }) => this.markChanged(agent.id), global)
    ctx.on('agent/created', ({ agent }) => this.replaceView(agent.session), global)
    ctx.on(
      'tools/progress',
      ({ agent, callId }, text) => {
        this.views.get(agent?.id ?? '')?.transcript.showProgress(callId, text)
        if (agent) this.markChanged(agent.id)
      },
      global,
    )
    ctx.on('session/deleted', (id) => {
      this.deleteView(id)
      // A page that displays the session reopens it, and receives a not-found error.
      ctx.apiEvents.publish({ type: 'session', sessionId: id, changes: [], reopen: true })
    })
    const sweep = setInterval(() => this.unloadIdleSessions(idleMs), Math.min(idleMs, 60_000)).unref()
    ctx.effect(() => () => [sweep, this.timer].forEach(clearTimeout))
  }

  /** Returns the active session, or a copy of the stored session. Callers must not append to it. */
  async getSession(id: string): Promise<Session> {
    return (await this.getView(id)).session
  }

  async open(id: string): Promise<OpenedSession> {
    // Another process may have written to the log since the view was created.
    if (!this.ctx.sessions.get(id)) this.views.delete(id)
    const view = await this.getView(id)
    this.publishChanges(id)
    return {
      state: this.getState(view.session),
      items: getPage(view.transcript),
      cursor: this.ctx.apiEvents.cursor,
    }
  }

  async listItemsBefore(id: string, index: number): Promise<ChatItem[]> {
    return getPage((await this.getView(id)).transcript, index)
  }

  getStatus(id: string): SessionStatus {
    return this.pending.list(id).length ? 'waiting' : (this.ctx.agents.get(id)?.status ?? 'idle')
  }

  /** Marks session `id` as changed. Its changes are published within `FRAME_MS`. */
  markChanged(id: string): void {
    this.changed.add(id)
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      for (const changed of this.changed) this.publishChanges(changed)
      this.changed.clear()
    }, FRAME_MS)
  }

  private publishChanges(id: string): void {
    const view = this.views.get(id)
    if (!view) return
    const { apiEvents } = this.ctx
    const changes = view.transcript.takeChanges()
    const state = this.getState(view.session)
    const text = JSON.stringify(state)
    if (changes.length || text !== view.lastSentState)
      apiEvents.publish({
        type: 'session',
        sessionId: id,
        changes,
        state: text === view.lastSentState ? undefined : state,
      })
    Object.assign(view, { lastSentState: text, usedAt: Date.now() })

    const { title, status } = state
    const summary = `${status} ${title}`
    if (this.statuses.get(id) === summary || !this.ctx.sessions.get(id) || view.session.header.origin) return
    this.statuses.set(id, summary)
    apiEvents.publish({ type: 'status', id, title, status })
  }

  private getState(session: Session): SessionState {
    const { id } = session
    return {
      ...describeSession(this.ctx, session),
      status: this.getStatus(id),
      choices: this.controller.getSettings(session),
      pending: this.pending.list(id),
    }
  }

  private async getView(id: string): Promise<View> {
    if (!this.views.has(id)) {
      const session = this.ctx.sessions.get(id) ?? (await this.readCopy(id))
      if (!this.views.has(id)) this.createView(session)
    }
    return Object.assign(this.views.get(id)!, { usedAt: Date.now() })
  }

  private async readCopy(id: string): Promise<Session> {
    const { meta, events } = await this.ctx.sessionPersistence.inspect(id)
    const copy = new Session(meta, events)
    closeTurn(copy, { kind: 'interrupted' })
    return copy
  }

  private replaceView(session: Session): void {
    this.createView(session)
    this.ctx.apiEvents.publish({ type: 'session', sessionId: session.id, changes: [], reopen: true })
  }

  private createView(session: Session): void {
    const { agents, tools } = this.ctx
    const transcript = new Transcript(session, (tool) => tools.get(tool, agents.get(session.id)))
    this.views.set(session.id, { session, transcript, usedAt: Date.now(), lastSentState: '' })
  }

  private unloadIdleSessions(idleMs: number): void {
    for (const [id, { usedAt }] of this.views) {
      const chat = this.controller.get(id)
      if (Date.now() - usedAt < idleMs || this.getStatus(id) !== 'idle' || chat?.isBusy) continue
      // An agent that a plugin started must be disposed by that plugin.
      if (this.ctx.agents.get(id) && !chat?.isOwned) continue
      // Unloading would kill its jobs.
      const jobs = this.ctx.get('jobs')?.list(id) ?? []
      if (jobs.some(({ info }) => info.status === 'running')) continue
      if (this.ctx.bail('extension/in-use', id)) continue
      this.deleteView(id)
      void this.controller.close(id)
    }
  }

  private deleteView(id: string): void {
    this.views.delete(id)
    this.statuses.delete(id)
  }
}

/** Returns the items before index `end`, limited by `PAGE_ITEMS` and `PAGE_LENGTH`. */
function getPage(transcript: Transcript, end = transcript.length): ChatItem[] {
  const page = transcript.slice(Math.max(0, end - PAGE_ITEMS), Math.max(0, end))
  let length = 0
  const firstIndex = page.findLastIndex((item) => (length += JSON.stringify(item).length) > PAGE_LENGTH)
  // Copy the items, because a streaming item may be mutated before the response is serialised.
  return page.slice(Math.max(0, firstIndex)).map((item) => ({ ...item }))
}

export async function apply(ctx: Context, { idleMs }: z.output<typeof Config>): Promise<void> {
  const domain = await ctx.storageDomain.open(PERMISSIONS_DOMAIN)
  ctx.effect(() => () => domain.close())
  ctx.provide('sessionViews', new SessionViews(ctx, new RetainedSettings(ctx, domain.table('limits')), idleMs))
}
