import { createNotifier } from '@dsh/boot'
import type { Fold, Session, SessionEvent } from '@dsh/session'
import { errorChain, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'

/** A zod schema, or anything that parses like one. */
interface Parser<T> {
  parse(value: unknown): T
}

/** A named fold whose state is JSON, so that it can be cached. It must be pure and must not mutate the state. */
export interface Projection<State = unknown, View = unknown> extends Fold<State> {
  key: string
  /** Increment it when `apply` or the state's shape changes. Cached states of another version are recomputed. */
  stateVersion: number
  stateSchema: Parser<State>
  /** The view that is sent to user interfaces. Without it, the state is not exposed to clients. */
  wire?: { viewSchema: Parser<View>; view(state: State): View }
}

/** The views of one session, all as of the same event. */
export interface ProjectionSnapshot {
  /** -1 for a session with no events. */
  asOfSeq: number
  values: Record<string, unknown>
}

/** Reads the views of a stored session without loading it. */
export interface ProjectionCache {
  /** Resolves to `undefined` if session `id` does not exist. */
  read(id: string): Promise<ProjectionSnapshot | undefined>
}

declare module 'cordis' {
  interface Context {
    sessionProjections: SessionProjections
    /** @core */
    sessionProjectionCache: ProjectionCache
  }
  interface Events {
    /** The event `seq` changed a view. It is emitted while that event is appended, so a listener must not append. */
    'session/projection'(session: Session, change: { key: string; value: unknown; seq: number }): void
  }
}

/** Updates every registered projection for every active session. */
export default class SessionProjections extends Service {
  private readonly units = new Map<string, Projection>()

  constructor(ctx: Context) {
    super(ctx, 'sessionProjections')
    const notify = createNotifier(ctx)
    const { units } = this
    const emittedStates = new WeakMap<Session, Map<Projection, unknown>>()

    const emitChanges = (session: Session, { seq }: SessionEvent): void => {
      const states = emittedStates.get(session) ?? emittedStates.set(session, new Map()).get(session)!
      for (const unit of units.values()) {
        if (!unit.wire) continue
        const state = session.fold(unit)
        if (states.has(unit) && states.get(unit) === state) continue
        states.set(unit, state)
        notify(undefined, 'session/projection', session, { key: unit.key, value: unit.wire.view(state), seq })
      }
    }
    ctx.on('session/event', emitChanges, { global: true })
  }

  /** `projection` folds existing events lazily. Its exceptions do not affect other projections. */
  register<State, View>(projection: Projection<State, View>): Disposer {
    const { ctx, units } = this
    const { key } = projection
    if (units.has(key)) throw new Error(`The projection "${key}" is already registered.`)
    let hasWarned = false
    const unit = isolateErrors(projection as Projection, (error) => {
      if (!hasWarned) ctx.logger.warn('The projection "%s" failed: %s', key, errorChain(error))
      hasWarned = true
    })
    return ctx.effect(() => {
      units.set(key, unit)
      return () => units.delete(key)
    })
  }

  list(): Projection[] {
    return [...this.units.values()]
  }

  stateOf(session: Session, key: string): unknown {
    const unit = this.units.get(key)
    return unit && session.fold(unit)
  }

  snapshot(session: Session): ProjectionSnapshot {
    return createSnapshot(this.list(), session.seq - 1, (unit) => session.fold(unit))
  }
}

export function createSnapshot(
  units: readonly Projection[],
  asOfSeq: number,
  getState: (unit: Projection) => unknown,
): ProjectionSnapshot {
  const views = units.flatMap((unit) => (unit.wire ? [[unit.key, unit.wire.view(getState(unit))] as const] : []))
  return { asOfSeq, values: Object.fromEntries(views) }
}

/** Wraps `projection` so that an event that throws is skipped, and a view that throws or is invalid is `null`. */
function isolateErrors(projection: Projection, onError: (error: unknown) => void): Projection {
  const runWithFallback = (task: () => unknown, fallback: unknown): unknown => {
    try {
      return task()
    } catch (error) {
      onError(error)
      return fallback
    }
  }
  const { wire } = projection
  return {
    ...projection,
    init: () => runWithFallback(() => projection.init(), null),
    apply: (state, event) => runWithFallback(() => projection.apply(state, event), state),
    wire: wire && { ...wire, view: (state) => runWithFallback(() => wire.viewSchema.parse(wire.view(state)), null) },
  }
}
