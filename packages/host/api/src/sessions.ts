import type {} from '@dsh/boot'
import { toJsonLines, toMarkdown, type SessionSummary } from '@dsh/session-query'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { Choices, SessionEntry } from './index.ts'
import type {} from './views.ts'

const MAX_PAGE = 200

/** Lists, creates, forks and deletes sessions. */
export default class SessionsApi extends TypertRemoteService {
  static readonly inject = [
    'apiEvents',
    'launch',
    'sessionPersistence',
    'sessionQuery',
    'sessions',
    'sessionTitle',
    'sessionViews',
    'workspaceRegistry',
  ]

  constructor(ctx: Context) {
    super(ctx, 'sessionsApi', { namespace: 'sessions' })
    ctx.on('session/deleted', () => this.publishChange())
  }

  /** Sorted by most recent update. */
  @Remote
  async list(cwd?: string, offset?: number, limit?: number): Promise<SessionEntry[]> {
    if (![offset, limit].every((count = 0) => Number.isSafeInteger(count) && count >= 0))
      throw new CodedError('invalid-arguments', 'offset and limit must be non-negative integers.')
    await this.flushActiveSessions()
    return (await this.ctx.sessionQuery.list({ cwd, offset, limit: Math.min(limit ?? 50, MAX_PAGE) })).map((row) =>
      this.toSessionEntry(row),
    )
  }

  @Remote
  async pinned(): Promise<SessionEntry[]> {
    const ids = this.ctx.workspaceRegistry.pinnedSessionIds()
    return ids.length
      ? (await this.ctx.sessionQuery.list({ ids, limit: ids.length })).map((row) => this.toSessionEntry(row))
      : []
  }

  @Remote
  async search(text: string): Promise<SessionEntry[]> {
    await this.flushActiveSessions()
    return (await this.ctx.sessionQuery.search(text, { limit: 50 })).map((hit) => ({
      ...this.toSessionEntry(hit),
      snippet: hit.snippet,
    }))
  }

  /** The default settings of a new session. */
  @Remote
  async defaults(): Promise<Choices> {
    return this.ctx.sessionViews.controller.getSettings()
  }

  /** Registers `cwd` (default: the launch directory) as a workspace. The session is stored on its first message. */
  @Remote
  async create(cwd: string, preset?: string, choices?: Choices): Promise<string> {
    const { path } = await this.ctx.workspaceRegistry.add(cwd || this.ctx.launch.cwd)
    return (await this.ctx.sessionViews.controller.open({ cwd: path, preset, settings: choices })).id
  }

  /** Copies the session, or only its events before `beforeTurn`. Resolves to the fork's id. */
  @Remote
  async fork(id: string, beforeTurn?: number): Promise<string> {
    const { sessionViews, sessions } = this.ctx
    const { controller } = sessionViews
    const settings = controller.getSettings(await sessionViews.getSession(id))
    const { agent } = await controller.open({
      resume: id,
      fork: true,
      beforeTurn,
      settings,
      allowMissingWorkspace: true,
    })
    await sessions.flush(agent.session)
    this.publishChange()
    return agent.id
  }

  @Remote
  async rename(id: string, title: string): Promise<void> {
    const { session } = (await this.ctx.sessionViews.controller.load(id, { allowMissingWorkspace: true })).agent
    this.ctx.sessionTitle.rename(session, title)
    await this.ctx.sessions.flush(session)
    this.publishChange()
  }

  @Remote
  async pin(id: string, pinned: boolean): Promise<void> {
    await this.ctx.workspaceRegistry.setPinned(id, pinned)
    this.publishChange()
  }

  /** Cancels the session first if it is running. */
  @Remote('delete')
  async remove(id: string): Promise<void> {
    await this.ctx.sessionViews.controller.close(id)
    await this.ctx.sessionPersistence.delete(id)
  }

  @Remote('export')
  async exportAs(id: string, format: 'markdown' | 'jsonl'): Promise<string> {
    const { header: meta, events } = await this.ctx.sessionViews.getSession(id)
    return [...(format === 'jsonl' ? toJsonLines : toMarkdown)({ meta, events })].join('')
  }

  private toSessionEntry({ id, title, cwd, updatedAt }: SessionSummary): SessionEntry {
    const pinned = this.ctx.workspaceRegistry.pinnedSessionIds().includes(id)
    return { id, title, cwd: cwd ?? '', updatedAt, pinned, status: this.ctx.sessionViews.getStatus(id) }
  }

  // The index reads the stored logs, which may lack buffered events.
  private async flushActiveSessions(): Promise<void> {
    const { sessions } = this.ctx
    await Promise.allSettled(sessions.list().map((session) => sessions.flush(session, { durable: false })))
  }

  private publishChange(): void {
    this.ctx.apiEvents.publish({ type: 'changed', topic: 'sessions' })
  }
}
