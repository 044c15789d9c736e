import { randomUUID } from 'node:crypto'
import { notifierOf, scopeOf, type Notify } from '@dsh/boot'
import { CodedError, seal } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { SESSION_FORMAT_VERSION, type SessionEvent, type SessionHeader, type SessionMeta } from './events.ts'
import { closeTurn, position } from './repair.ts'
import { Session } from './session.ts'

declare module 'cordis' {
  interface Context {
    sessions: Sessions
  }
  interface Events {
    /** A session became live, with any events it was seeded or loaded with. */
    'session/created'(session: Session): void
    /** Emitted synchronously after each append. A listener must not append. */
    'session/event'(session: Session, event: SessionEvent): void
    /** Parallel. Listeners store what they hold of the session, and reject if they cannot. */
    'session/flush'(session: Session, options?: FlushOptions): void | Promise<void>
    'session/disposed'(session: Session): void
    /** Serial. A listener that has stored this session takes it for writing, and returns what `open` makes of it. */
    'session/load'(id: string, open: SessionOpener): Promise<Session | undefined>
  }
}

export type SessionOpener = (header: SessionHeader, events: readonly SessionEvent[]) => Session

export interface FlushOptions {
  /** `false` is enough to outlive the process, but does not wait for the disk, so a power cut may undo it. */
  durable: boolean
}

export interface CreateSessionOptions {
  meta?: SessionMeta
  /** Events to start from, numbered from 0. */
  seed?: readonly SessionEvent[]
}

export class SessionError extends CodedError {}

/** The live sessions. Each lasts as long as the plugin or scope that opened it. */
export class Sessions extends Service {
  private readonly live = new Map<string, Session>()
  private readonly named = new WeakSet<Session>()
  private readonly notify: Notify

  constructor(ctx: Context) {
    super(ctx, 'sessions')
    this.notify = notifierOf(ctx)
  }

  get(id: string): Session | undefined {
    return this.live.get(id)
  }

  list(): Session[] {
    return [...this.live.values()]
  }

  create(id?: string, { meta, seed = [] }: CreateSessionOptions = {}): Session {
    const fixed = { version: SESSION_FORMAT_VERSION, id: id ?? randomUUID() }
    // These lead the stored line, and stand even where `meta` is a copy of another session's header.
    const header = Object.assign({ ...fixed, createdAt: Date.now() }, meta, fixed)
    const session = this.open(header, seed.map(seal))
    if (id === undefined) this.named.add(session)
    return session
  }

  /** Whether its id was made for it here, so that no other session can have it. */
  hasNewId(session: Session): boolean {
    return this.named.has(session)
  }

  /** Makes a stored session live. A turn that its last process left open is closed as `interrupted`. */
  async resume(id: string): Promise<Session> {
    this.assertFree(id)
    const session = await this.ctx.serial('session/load', id, (header, events) => this.open(header, events))
    if (!session) throw new SessionError('SESSION_NOT_FOUND', `There is no session ${id}.`)
    return session
  }

  /** A new session that starts as a copy of a live one up to `lastSeq`, which must lie between turns. */
  fork(original: Session | string, lastSeq?: number, childId?: string): Session {
    const source = typeof original === 'string' ? this.live.get(original) : original
    if (!source) throw new SessionError('SESSION_NOT_FOUND', `There is no live session ${original as string}.`)
    if (lastSeq !== undefined && lastSeq !== -1 && !source.eventAt(lastSeq))
      throw new SessionError('NO_SUCH_EVENT', `The session has no event ${lastSeq}.`)
    const events = source.snapshotEvents(0, lastSeq === undefined ? undefined : lastSeq + 1)
    if (events.reduce((state, event) => position.apply(state, event), position.init()).inTurn) {
      throw new SessionError('FORK_INSIDE_TURN', 'A session can be forked only between turns.')
    }
    return this.create(childId, forkOf(source.header, events))
  }

  /** Resolves once every listener has stored the session so far. Rejects with the first failure. */
  async flush(session: Session, options: FlushOptions = { durable: true }): Promise<void> {
    try {
      await this.ctx.parallel('session/flush', session, options)
    } catch (error) {
      throw error instanceof AggregateError ? error.errors[0] : error
    }
  }

  private open(header: SessionHeader, events: readonly SessionEvent[]): Session {
    const { live, notify } = this
    this.assertFree(header.id)
    const scope = scopeOf(this.ctx)
    const session: Session = new Session(header, events, (event) => {
      if (live.get(header.id) === session) notify(scope, 'session/event', session, event)
    })
    this.ctx.effect(() => {
      live.set(session.id, session)
      return () => {
        live.delete(session.id)
        notify(scope, 'session/disposed', session)
      }
    })
    notify(scope, 'session/created', session)
    closeTurn(session, { kind: 'interrupted' })
    return session
  }

  private assertFree(id: string): void {
    if (this.live.has(id)) throw new SessionError('SESSION_IN_USE', `Session ${id} is in use.`)
  }
}

/**
 * What to create a fork from: a whole log, or the part before a turn. The original may be in the middle of a turn,
 * which is closed in the copy.
 */
export function forkOf(
  parent: SessionHeader,
  events: readonly SessionEvent[],
  beforeTurn?: number,
): CreateSessionOptions {
  const copy = new Session(parent, beforeTurn === undefined ? events : eventsBeforeTurn(events, beforeTurn))
  closeTurn(copy, { kind: 'interrupted' })
  const seed = copy.events
  const { cwd, machine, agentPreset, id: parentSession } = parent
  return { seed, meta: { cwd, machine, agentPreset, parentSession, seedLength: seed.length } }
}

/** The log up to the end of the turn before `turn`. */
function eventsBeforeTurn(events: readonly SessionEvent[], turn: number): readonly SessionEvent[] {
  const start = events.findIndex(({ type, data }) => type === 'turn/start' && data.turn === turn)
  if (start < 0) throw new SessionError('NO_SUCH_TURN', `The session has no turn ${turn}.`)
  return events.slice(0, events.slice(0, start).findLastIndex(({ type }) => type === 'turn/end') + 1)
}
