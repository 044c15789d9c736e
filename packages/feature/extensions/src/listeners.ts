import { isWithinFiber } from '@dsh/boot'
import type { Context, Events } from 'cordis'
import { runOutsidePlugins, type ErrorScope } from './uncaught-errors.ts'

type Listener = (...args: unknown[]) => unknown

/**
 * Calls `onError` with errors thrown by listeners registered under `ctx`. The error still propagates to the emitter,
 * because suppressing it would allow a call that the listener was meant to validate.
 */
export function guardListeners(ctx: Context, errorScope: ErrorScope, onError: (error: unknown) => void): void {
  let isReplacing = false
  ctx.on('internal/listener', function (this: Context, name, listener, options) {
    if (isReplacing || !isWithinFiber(this.fiber, ctx.fiber)) return undefined
    isReplacing = true
    try {
      return this.on(name as keyof Events, wrapListener(listener as Listener, errorScope, onError) as never, options)
    } finally {
      isReplacing = false
    }
  })
}

function wrapListener(listener: Listener, errorScope: ErrorScope, onError: (error: unknown) => void): Listener {
  return function (this: unknown, ...args) {
    // Errors from downstream waterfall listeners are not attributed to `listener`.
    const downstreamErrors = new Set<unknown>()
    const next = args.at(-1)
    const callNext: Listener = (...nextArgs) =>
      runOutsidePlugins(() =>
        tapErrors(
          () => (next as Listener)(...nextArgs),
          (error) => downstreamErrors.add(error),
        ),
      )
    const callListener = (): unknown =>
      listener.apply(this, typeof next === 'function' ? args.with(-1, callNext) : args)
    return errorScope.run(() => tapErrors(callListener, (error) => downstreamErrors.has(error) || onError(error)))
  }
}

/** Calls `onError` with the error that `callback` throws or rejects with, then rethrows it. */
function tapErrors(callback: () => unknown, onError: (error: unknown) => unknown): unknown {
  const rethrowError = (error: unknown): never => {
    onError(error)
    throw error
  }
  try {
    const result = callback()
    return result instanceof Promise ? result.catch(rethrowError) : result
  } catch (error) {
    return rethrowError(error)
  }
}
