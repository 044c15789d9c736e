import { statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import type * as acp from '@agentclientprotocol/sdk'
import { SessionController, type SessionOptions } from '@dsh/chat'
import { resolveRealPath } from '@dsh/sandbox'
import type {} from '@dsh/session-query'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { Editor } from './channel.ts'
import { createInvalidParamsError } from './errors.ts'
import { EditorSession } from './session.ts'

const PAGE_SIZE = 50

/** The sessions that the editor has open. Each holds its log's lock until it is closed. */
export class OpenSessions {
  private readonly open = new Map<string, EditorSession>()
  private readonly controller: SessionController

  constructor(
    private readonly ctx: Context,
    private readonly defaults: SessionOptions,
  ) {
    this.controller = new SessionController(ctx)
  }

  get(id: string): EditorSession {
    const session = this.open.get(id)
    if (session) return session
    throw new CodedError('SESSION_NOT_FOUND', `The session "${id}" is not open. Load it, or start a new one.`)
  }

  async create(editor: Editor, { cwd, mcpServers }: acp.NewSessionRequest): Promise<acp.NewSessionResponse> {
    const session = await this.start(editor, { ...this.defaults, cwd: resolveDirectory(cwd) })
    await session.servers.replace(mcpServers)
    return { sessionId: session.id, ...(await session.getInitialState()) }
  }

  async load(
    editor: Editor,
    { sessionId, cwd, mcpServers = [] }: acp.ResumeSessionRequest,
    { replay }: { replay: boolean },
  ): Promise<acp.LoadSessionResponse> {
    const directory = resolveDirectory(cwd)
    const openSession = this.open.get(sessionId)
    const session = openSession ?? (await this.start(editor, { resume: sessionId }))
    // Otherwise it would change files in one project while the editor shows another.
    if (resolveRealPath(session.cwd) !== directory) {
      if (!openSession) await this.close(sessionId)
      throw createInvalidParamsError(`This session works in ${session.cwd}. Open that directory to resume it.`)
    }
    await session.servers.replace(mcpServers)
    if (replay) await session.replay()
    return session.getInitialState()
  }

  async list({ cwd, cursor }: acp.ListSessionsRequest): Promise<acp.ListSessionsResponse> {
    if (cursor && !/^\d{1,9}$/.test(cursor)) throw createInvalidParamsError(`"${cursor}" is not a valid cursor.`)
    const offset = Number(cursor ?? 0)
    const query = { cwd: cwd ? resolveRealPath(cwd) : undefined, offset, limit: PAGE_SIZE }
    const page = (await this.ctx.get('sessionQuery')?.list(query)) ?? []
    return {
      sessions: page.flatMap(({ id, cwd: sessionCwd, title, updatedAt }) =>
        sessionCwd ? { sessionId: id, cwd: sessionCwd, title, updatedAt: new Date(updatedAt).toISOString() } : [],
      ),
      nextCursor: page.length === PAGE_SIZE ? String(offset + PAGE_SIZE) : undefined,
    }
  }

  /** Ignores an unknown `id`: a cancel notification may race with a close, and has no response for an error. */
  cancel(id: string): void {
    this.open.get(id)?.cancel()
  }

  async close(id: string): Promise<void> {
    const session = this.get(id)
    this.open.delete(id)
    await session.close()
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.open.keys()].map((id) => this.close(id)))
  }

  private async start(editor: Editor, options: SessionOptions): Promise<EditorSession> {
    const chat = await this.controller.open(options)
    const session = new EditorSession(this.ctx, editor, chat)
    this.open.set(session.id, session)
    // The agent loop may also dispose the agent, after which the session can be loaded again.
    chat.agent.ctx.effect(() => () => this.open.get(session.id) === session && this.open.delete(session.id))
    return session
  }
}

/** Returns the real path of `cwd`, as stored by sessions that start in a terminal. */
function resolveDirectory(cwd: string): string {
  if (isAbsolute(cwd) && statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return resolveRealPath(cwd)
  throw createInvalidParamsError(`cwd must be the absolute path of a directory, and "${cwd}" is not one.`)
}
