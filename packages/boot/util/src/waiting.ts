/** The maximum `setTimeout` delay. A longer delay overflows and fires immediately. */
export const MAX_TIMER_MS = 2 ** 31 - 1

export const ABORTED = Symbol('aborted')

/** Resolves to the result of `start`, or to `ABORTED` on abort. Does not call `start` if `signal` is aborted. */
export async function runUntilAborted<T>(
  signal: AbortSignal | undefined,
  start: () => Promise<T>,
): Promise<T | typeof ABORTED> {
  if (signal?.aborted) return ABORTED
  const { promise: aborted, resolve } = Promise.withResolvers<typeof ABORTED>()
  const onAbort = (): void => resolve(ABORTED)
  signal?.addEventListener('abort', onAbort)
  try {
    return await Promise.race([start(), aborted])
  } finally {
    signal?.removeEventListener('abort', onAbort)
  }
}

/** Resolves to whether `work` settled within `ms` milliseconds. */
export async function waitWithTimeout(ms: number, work: Promise<unknown> | undefined): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined
  const timeout = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, ms, false)))
  return Promise.race([Promise.allSettled([work]).then(() => true), timeout]).finally(() => clearTimeout(timer))
}
