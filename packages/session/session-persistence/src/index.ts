import { closeTurn, Session, SessionError, type SessionEvent, type SessionHeader } from '@dsh/session'
import { type Context, Service } from 'cordis'

export * from './workspace.ts'

declare module 'cordis' {
  interface Context {
    sessionPersistence: SessionPersistence
  }
  interface Events {
    /** Parallel. A stored session was deleted, so listeners delete their data for it. */
    'session/deleted'(id: string): void | Promise<void>
  }
}

export interface StoredSession {
  meta: SessionHeader
  events: readonly SessionEvent[]
  /** The log is corrupt after `events`. */
  isDamaged?: boolean
}

export interface ListedSession extends SessionHeader {
  /** When the log was last written, in epoch milliseconds. */
  updatedAt: number
}

/** The events of a log after a reader's position. */
export interface LogTail extends StoredSession {
  updatedAt: number
  /** Whether `events` starts at seq 0, which invalidates previously derived state. */
  fromStart: boolean
  /** Opaque. Pass it to the next call. */
  position: string
}

export interface Changes {
  /** The changed sessions. One with a running turn may be omitted. Undefined if any session may have changed. */
  ids?: string[]
  /** Opaque. Pass it to the next call. */
  cursor: string
  /** The number of logs, used to detect files that were added or removed manually. */
  count: number
}

/**
 * Reads stored sessions. A provider also stores every active session by subscribing to the `session/*` events,
 * so no explicit save call is needed.
 */
export abstract class SessionPersistence extends Service {
  constructor(ctx: Context) {
    super(ctx, 'sessionPersistence')
  }

  /** Sorted by `updatedAt`, descending. A log with an unreadable header is skipped with a warning. */
  abstract list(filter?: { cwd?: string }): Promise<ListedSession[]>

  /** Reads the valid prefix of the log. It is read-only and takes no lock, so it works on a session in use. */
  abstract inspect(id: string): Promise<StoredSession>

  /** Like `inspect`, but reads only the events after `position`. Resolves to `undefined` for a missing session. */
  abstract tail(id: string, position?: string): Promise<LogTail | undefined>

  abstract changes(cursor?: string): Promise<Changes>

  /** Permanently deletes the log and its backups. Rejects if the session is in use. */
  abstract delete(id: string): Promise<void>

  /** Stores an inactive session without events. Rejects if `header.id` already exists. */
  abstract create(header: SessionHeader): Promise<void>

  /** Appends to a stored session that is not in use. Stores nothing unless all `events` are valid. */
  abstract append(id: string, events: readonly SessionEvent[]): Promise<void>

  /** A provider overrides this if it can skip the events. */
  async readHeader(id: string): Promise<SessionHeader> {
    return (await this.inspect(id)).meta
  }

  /** Makes `cwd` the working directory of a stored session that is not in use. */
  async move(id: string, cwd: string): Promise<void> {
    throw new SessionError('NOT_SUPPORTED', `This session-persistence provider cannot move session ${id} to ${cwd}.`)
  }

  /** Like `inspect`, but ends an interrupted turn in the result, as resuming would. The stored log is unchanged. */
  async load(id: string): Promise<StoredSession> {
    const stored = await this.inspect(id)
    if (this.ctx.get('sessions')?.get(id)) return stored
    const copy = new Session(stored.meta, stored.events)
    closeTurn(copy, { kind: 'interrupted' })
    return { ...stored, events: copy.events }
  }

  async readFrom(id: string, seq: number): Promise<StoredSession> {
    const { meta, events } = await this.inspect(id)
    return { meta, events: events.slice(seq) }
  }
}
