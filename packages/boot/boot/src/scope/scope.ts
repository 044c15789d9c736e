import { Context } from 'cordis'

/** Any object, compared by identity. An agent is its own key. */
export type ScopeKey = object

export interface Scope {
  /** Registrations through this context apply only to the scope's key, and are disposed with the scope. */
  ctx: Context
  /** Waits for asynchronous cleanup, and rejects if `drain` rejects. Idempotent. */
  dispose: () => Promise<void>
}

const TAG = Symbol.for('dsh.scope')
const parents = new WeakMap<ScopeKey, ScopeKey>()

// A no-op plugin, mounted to obtain a fiber that owns the scope's effects.
function scope(): void {}

/** `drain` is awaited before any effect is disposed, whether the scope is disposed or its plugin unloads. */
export function createScope(ctx: Context, key: ScopeKey, drain?: () => Promise<void>): Scope {
  const fiber = ctx.plugin(scope)
  let disposal: Promise<void> | undefined
  const dispose = (): Promise<void> => (disposal ??= closeScope())
  async function closeScope(): Promise<void> {
    try {
      // Cordis skips the cleanup of a fiber that is disposed before its first start, so wait for the start.
      await fiber.await()
      await drain?.()
    } finally {
      await fiber.dispose()
      void release()
    }
  }
  // Yielding `fiber.dispose` detaches it from the parent, which would otherwise run it concurrently with `drain`.
  const release = ctx.effect(function* () {
    yield fiber.dispose
    yield () => dispose().catch(() => {})
  })
  return { ctx: fiber.ctx.extend({ [TAG]: key }), dispose }
}

/** Returns the scope key of `ctx` or of its nearest scoped ancestor. */
export function getScopeKey(ctx: Context): ScopeKey | undefined {
  return (ctx as { [TAG]?: ScopeKey })[TAG]
}

/** Makes `key` inherit the registrations of `parent`. Call it before the first lookup for `key`. */
export function setScopeParent(key: ScopeKey, parent: ScopeKey): void {
  if (getScopeChain(parent).includes(key)) throw new Error('A scope cannot be its own ancestor.')
  parents.set(key, parent)
}

/** Returns the ancestors of `key`, root first, followed by `key`. */
export function getScopeChain(key: ScopeKey | undefined): ScopeKey[] {
  return key ? [...getScopeChain(parents.get(key)), key] : []
}

/**
 * Creates the receiver for dispatching an event about `key`. It accepts unscoped listeners and those of `key` or its
 * ancestors, so a scope never receives a sibling's events.
 */
export function createEventFilter(key: ScopeKey | undefined): object {
  return {
    [Context.filter](listener: Context): boolean {
      const owner = getScopeKey(listener)
      return !owner || getScopeChain(key).includes(owner)
    },
  }
}

/** Creates a receiver that accepts only the listeners of `key`, to replay an event that the others have received. */
export function createExactEventFilter(key: ScopeKey): object {
  return { [Context.filter]: (listener: Context): boolean => getScopeKey(listener) === key }
}
