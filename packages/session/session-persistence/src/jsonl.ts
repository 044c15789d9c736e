import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { replaceFile, tryLock } from '@dsh/files'
import {
  type FlushOptions,
  Session,
  SESSION_FORMAT_VERSION,
  SessionError,
  type SessionEvent,
  type SessionHeader,
  type SessionOpener,
  type Sessions,
} from '@dsh/session'
import { errorChain, Queue, freezeJson } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { repairLog, moveLog, readHeader, readListing, readTail, removeLog } from './files.ts'
import { encodeLines, parseHeader, parseLog } from './format.ts'
import { SessionPersistence, type Changes, type ListedSession, type LogTail, type StoredSession } from './index.ts'
import { recordChange, readChanges } from './journal.ts'
import { checkLogName, countLogs, findLog, listLogs, getLogPath } from './layout.ts'
import { LogWriter } from './writer.ts'

/** The maximum write delay of events that are not explicitly flushed, such as streamed text. */
const BATCH_MS = 200

const Config = z.strictObject({ root: z.string().min(1) })

/** The writer and lock of an active session. */
interface LogHandle {
  writer: LogWriter
  unlock(): void
}

/** Stores each session as one append-only JSON Lines file. */
export default class JsonlPersistence extends SessionPersistence {
  static readonly inject = ['sessions']
  static readonly Config = Config

  private readonly root: string
  private readonly sessions: Sessions
  private readonly handles = new Map<Session, Promise<LogHandle>>()
  /** Caches the log paths from `list` by id, to avoid one directory search per read. */
  private readonly pathCache = new Map<string, string>()
  private readonly flushTimers = new Map<Session, NodeJS.Timeout>()
  /** Keyed by id, so that resuming a just-disposed session waits for its lock to be released. */
  private readonly releases = new Map<string, Promise<void>>()
  /** Serializes edits of inactive sessions, so that they do not fail on each other's locks. */
  private readonly edits = new Queue()

  constructor(ctx: Context, config: z.output<typeof Config>) {
    super(ctx)
    this.root = resolve(config.root)
    this.sessions = ctx.sessions
    const global = { global: true }
    ctx.on('session/load', (id, open) => this.loadSession(id, open))
    ctx.on('session/event', (session) => this.scheduleFlush(session), global)
    ctx.on('session/flush', (session, options = { durable: true }) => this.flush(session, options))
    ctx.on('session/disposed', (session) => this.releaseSession(session), global)
    ctx.effect(() => () => this.releaseAll())
  }

  async list({ cwd }: { cwd?: string } = {}): Promise<ListedSession[]> {
    const listings = listLogs(this.root, cwd).flatMap((file) => {
      try {
        const listing = readListing(file)
        if (listing) this.pathCache.set(checkLogName(file, listing.id), file)
        return listing ?? []
      } catch (error) {
        this.ctx.logger.warn('%s', errorChain(error))
        return []
      }
    })
    return listings.sort((a, b) => b.updatedAt - a.updatedAt)
  }

  async inspect(id: string): Promise<StoredSession> {
    await this.flushPending(id)
    const file = this.requireLogPath(id)
    const { meta, events, defect } = parseLog(readFileSync(file), file)
    if (defect !== 'damaged') return { meta, events }
    this.ctx.logger.warn('%s is damaged at line %d, so only what comes before that is read.', file, events.length + 2)
    return { meta, events, isDamaged: true }
  }

  override async readHeader(id: string): Promise<SessionHeader> {
    await this.flushPending(id)
    return readHeader(this.requireLogPath(id))
  }

  async tail(id: string, position?: string): Promise<LogTail | undefined> {
    const file = this.findLogPath(id)
    return file === undefined ? undefined : readTail(file, position)
  }

  async changes(cursor?: string): Promise<Changes> {
    return { ...readChanges(this.root, cursor), count: countLogs(this.root) }
  }

  async delete(id: string): Promise<void> {
    await this.withSessionLock(id, () => removeLog(this.requireLogPath(id)))
    await this.ctx.parallel('session/deleted', id)
    recordChange(this.root, id)
  }

  override async move(id: string, cwd: string): Promise<void> {
    await this.withSessionLock(id, () => moveLog(this.root, this.requireLogPath(id), cwd))
    recordChange(this.root, id)
  }

  async create(input: SessionHeader): Promise<void> {
    const bytes = encodeLines([{ ...input, version: SESSION_FORMAT_VERSION }])
    const header = parseHeader(bytes, 'The new session')
    const { id } = header
    await this.withSessionLock(id, () => {
      if (this.findLogPath(id) || this.sessions.get(id))
        throw new SessionError('SESSION_EXISTS', `There is already a session ${id}.`)
      replaceFile(getLogPath(this.root, header), bytes)
    })
    recordChange(this.root, id)
  }

  async append(id: string, events: readonly SessionEvent[]): Promise<void> {
    if (events.some(({ type }) => typeof type !== 'string')) throw new TypeError('Each event needs a type.')
    await this.withSessionLock(id, async () => {
      const file = this.requireLogPath(id)
      const log = parseLog(readFileSync(file), file)
      const session = new Session(log.meta, [...log.events, ...freezeJson(events)])
      if (log.defect) repairLog(file, log)
      const writer = this.createWriter(session, file, log.events.length)
      await writer.sync().finally(() => writer.close())
    })
  }

  private withSessionLock(id: string, task: () => void | Promise<void>): Promise<void> {
    return this.edits.run(async () => {
      await this.releases.get(id)
      const unlock = await this.acquireLock(id)
      try {
        await task()
      } finally {
        unlock()
      }
    })
  }

  /** Flushes this process's buffered events of session `id`, so that a read includes every emitted event. */
  private async flushPending(id: string): Promise<void> {
    await this.releases.get(id)
    const pendingSession = [...this.flushTimers.keys()].find((session) => session.id === id)
    if (pendingSession) await this.flush(pendingSession, { durable: false })
  }

  private findLogPath(id: string): string | undefined {
    const cachedPath = this.pathCache.get(id)
    return cachedPath && existsSync(cachedPath) ? cachedPath : findLog(this.root, id)
  }

  private requireLogPath(id: string): string {
    const file = this.findLogPath(id)
    if (!file) throw new SessionError('SESSION_NOT_FOUND', `There is no session ${id}.`, { params: { sessionId: id } })
    return file
  }

  private async loadSession(id: string, open: SessionOpener): Promise<Session | undefined> {
    await this.releases.get(id)
    const file = this.findLogPath(id)
    if (!file) return undefined
    const unlock = await this.acquireLock(id)
    try {
      const log = parseLog(readFileSync(file), file)
      checkLogName(file, log.meta.id)
      const backupPath = log.defect && repairLog(file, log)
      if (log.defect === 'damaged') {
        this.ctx.logger.warn(
          'Session %s is damaged after event %d and continues from that event. The old file is kept as %s.',
          id,
          log.events.length,
          backupPath,
        )
      }
      const session = open(log.meta, log.events)
      this.handles.set(
        session,
        Promise.resolve({ writer: this.createWriter(session, file, log.events.length), unlock }),
      )
      return session
    } catch (error) {
      unlock()
      throw error
    }
  }

  private scheduleFlush(session: Session): void {
    if (this.flushTimers.has(session)) return
    // The error can be ignored: the next flush retries the same events and reports a failure to its caller.
    const flushBatch = (): void => void this.flush(session, { durable: false }).catch(() => {})
    this.flushTimers.set(session, setTimeout(flushBatch, BATCH_MS))
  }

  private async flush(session: Session, { durable }: FlushOptions): Promise<void> {
    clearTimeout(this.flushTimers.get(session))
    this.flushTimers.delete(session)
    if (!session.seq) return
    const { writer } = await this.getHandle(session)
    if (durable) await writer.sync()
    else writer.write()
  }

  private getHandle(session: Session): Promise<LogHandle> {
    let handle = this.handles.get(session)
    if (!handle) {
      this.handles.set(session, (handle = this.openHandle(session)))
      handle.catch(() => this.handles.delete(session))
    }
    return handle
  }

  /** Creates the log, or reopens the log that `session` had before the plugin was reloaded. */
  private async openHandle(session: Session): Promise<LogHandle> {
    const file = getLogPath(this.root, session.header)
    const unlock = await this.acquireLock(session.id)
    try {
      // Skip the search if possible: it scans every workspace directory, and a batch creates thousands.
      const mayBeStored = existsSync(file) || !this.sessions.hasNewId(session)
      return {
        writer: this.createWriter(session, file, mayBeStored ? this.countStoredEvents(session) : undefined),
        unlock,
      }
    } catch (error) {
      unlock()
      throw error
    }
  }

  private createWriter(session: Session, file: string, storedCount: number | undefined): LogWriter {
    return new LogWriter(session, file, storedCount, () => recordChange(this.root, session.id))
  }

  private countStoredEvents({ id, header, seq }: Session): number | undefined {
    const file = this.findLogPath(id)
    if (!file) return undefined
    const log = parseLog(readFileSync(file), file)
    if (log.meta.createdAt !== header.createdAt || log.events.length > seq) {
      throw new SessionError('SESSION_EXISTS', `Another session is already stored as ${id}.`)
    }
    if (log.defect) repairLog(file, log)
    return log.events.length
  }

  private async acquireLock(id: string): Promise<() => void> {
    const unlock = await tryLock(join(this.root, '.locks'), id).catch((cause: unknown) => {
      throw new SessionError(
        'SESSION_WRITE_FAILED',
        `The session could not be saved in ${this.root}: ${errorChain(cause)}`,
        { cause },
      )
    })
    if (unlock) return unlock
    throw new SessionError('SESSION_IN_USE', `Session ${id} is in use by another dsh. Wait for it to finish.`, {
      params: { sessionId: id },
    })
  }

  private async releaseAll(): Promise<void> {
    for (const session of [...this.flushTimers.keys(), ...this.handles.keys()]) void this.releaseSession(session)
    await Promise.all(this.releases.values())
  }

  private releaseSession(session: Session): Promise<void> {
    const release =
      this.releases.get(session.id) ?? this.closeSession(session).finally(() => this.releases.delete(session.id))
    this.releases.set(session.id, release)
    return release
  }

  private async closeSession(session: Session): Promise<void> {
    await this.flush(session, { durable: true }).catch((error: unknown) =>
      this.ctx.logger.error('%s', errorChain(error)),
    )
    const handle = await this.handles.get(session)
    this.handles.delete(session)
    await handle?.writer.close()
    handle?.unlock()
  }
}
