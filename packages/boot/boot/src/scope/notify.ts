import type { Context, Events } from 'cordis'
import { createEventFilter, type ScopeKey } from './scope.ts'

export type Notify = <K extends keyof Events & string>(
  key: ScopeKey | undefined,
  name: K,
  ...args: Parameters<Events[K]>
) => void

/**
 * Creates a function that emits an event to a scope. Unlike with `ctx.emit`, a listener's exception or rejection is
 * logged, and affects neither the emitter nor later listeners.
 */
export function createNotifier(ctx: Context): Notify {
  // Looked up once: each access through a context costs microseconds, and this runs for every streamed chunk.
  const { events, logger } = ctx
  const parallel = events.parallel.bind(events)
  return (key, name, ...args) => {
    parallel(createEventFilter(key), name, ...args).catch((error: unknown) => logger.error(error))
  }
}
