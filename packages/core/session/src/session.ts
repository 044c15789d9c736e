import type { Message } from '@dsh/llm'
import { freezeJson } from '@dsh/util'
import {
  SESSION_FORMAT_VERSION,
  type RequestHeader,
  type SessionEvent,
  type SessionEventMap,
  type SessionEventType,
  type SessionHeader,
  type SurfaceIntent,
} from './events.ts'
import { deriveEventMessage, isSurfaceEvent, Surface } from './surface.ts'

/** State derived from a log. `apply` is synchronous and returns the same state when nothing changes. */
export interface Fold<State> {
  init(): State
  apply(state: State, event: SessionEvent): State
}

const latestRequestHeader: Fold<RequestHeader | undefined> = {
  init: () => undefined,
  apply: (header, event) => (event.type === 'request/header' ? event.data.header : header),
}

/** An append-only log of frozen events. All other conversation state is derived from it. */
export class Session {
  readonly header: SessionHeader
  readonly surface = new Surface()
  private readonly log: SessionEvent[] = []
  private readonly folds = new WeakMap<Fold<unknown>, { state: unknown; seq: number }>()
  private history = { messages: [] as Message[], nodes: 0, generation: 0 }
  private snapshot: readonly SessionEvent[] | undefined
  private readonly onAppend: ((event: SessionEvent) => void) | undefined
  private notifying = false
  private readonly deferred: (() => void)[] = []

  /** `events` must be frozen and numbered from 0. */
  constructor(header: SessionHeader, events: readonly SessionEvent[] = [], onAppend?: (event: SessionEvent) => void) {
    this.header = freezeJson(header)
    this.onAppend = onAppend
    for (const event of events) this.commit(event)
  }

  /** Creates a detached session, which emits no events and is not persisted. */
  static create(id: string): Session {
    return new Session({ version: SESSION_FORMAT_VERSION, id, createdAt: Date.now() })
  }

  get id(): string {
    return this.header.id
  }

  /** The seq that the next event gets. */
  get seq(): number {
    return this.log.length
  }

  /** A copy of the full log, invalidated by each append. Prefer `eventAt` and `fold`, which do not copy. */
  get events(): readonly SessionEvent[] {
    return (this.snapshot ??= this.snapshotEvents())
  }

  eventAt(seq: number): SessionEvent | undefined {
    return this.log[seq]
  }

  snapshotEvents(from = 0, toExclusive = this.seq): readonly SessionEvent[] {
    return Object.freeze(this.log.slice(from, toExclusive))
  }

  /** The log without the events inherited from a fork's parent. */
  ownEvents(): readonly SessionEvent[] {
    return this.snapshotEvents(this.header.seedLength)
  }

  /** Message events need an `intent`. Throws, and logs nothing, if `data` is not JSON. */
  append<T extends SessionEventType>(type: T, data: SessionEventMap[T], intent?: SurfaceIntent): SessionEvent<T> {
    // Later listeners would otherwise receive the two events out of order.
    if (this.notifying) throw new Error(`Cannot append ${type} from inside a session/event listener.`)
    const event = Object.freeze({
      type,
      seq: this.seq,
      time: Date.now(),
      data: freezeJson(data),
      ...freezeJson(intent ?? null),
    })
    this.commit(event as SessionEvent)
    this.notifying = true
    try {
      this.onAppend?.(event as SessionEvent)
    } finally {
      this.notifying = false
    }
    while (this.deferred.length) this.deferred.shift()!()
    return event as SessionEvent<T>
  }

  /** Runs `task` immediately or, inside a `session/event` listener, after all listeners have returned. */
  whenAppendable(task: () => void): void {
    if (this.notifying) this.deferred.push(task)
    else task()
  }

  /** Returns the current state of `fold`. Events are applied lazily, and each only once. */
  fold<State>(fold: Fold<State>): State {
    let cursor = this.folds.get(fold)
    if (!cursor) this.folds.set(fold, (cursor = { state: fold.init(), seq: 0 }))
    for (; cursor.seq < this.log.length; cursor.seq++) {
      cursor.state = fold.apply(cursor.state as State, this.log[cursor.seq]!)
    }
    return cursor.state as State
  }

  requestHeader(): RequestHeader | undefined {
    return this.fold(latestRequestHeader)
  }

  /** Returns the model's history as a new array that shares the logged message objects. */
  deriveMessages(): Message[] {
    const { nodes, replaceGeneration: generation } = this.surface
    if (this.history.generation !== generation) this.history = { messages: [], nodes: 0, generation }
    for (; this.history.nodes < nodes.length; this.history.nodes++) {
      const message = deriveEventMessage(this.log[nodes[this.history.nodes]!]!)
      if (message) this.history.messages.push(message)
    }
    return this.history.messages.slice()
  }

  private commit(event: SessionEvent): void {
    if (event.seq !== this.seq) throw new RangeError(`Expected event ${this.seq}, but got event ${event.seq}.`)
    if (isSurfaceEvent(event) && !this.surface.applyEvent(event)) {
      throw new TypeError(`A ${event.type} event needs a well-formed message, and a surfaceOp that fits the surface.`)
    }
    this.log.push(event)
    this.snapshot = undefined
  }
}
