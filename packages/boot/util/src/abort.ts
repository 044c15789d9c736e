/** How long `work` may take to settle after the abort. */
const GRACE_MS = 3000

/**
 * Waits for `work`, but rejects with `signal.reason` if it has not settled `GRACE_MS` after the abort.
 * This prevents code that ignores `signal` from blocking a turn indefinitely.
 */
export function abandonOnAbort<T>(signal: AbortSignal, work: T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined
    const startGraceTimer = (): void => void (timer = setTimeout(() => reject(signal.reason), GRACE_MS))
    if (signal.aborted) startGraceTimer()
    else signal.addEventListener('abort', startGraceTimer)
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => {
        clearTimeout(timer)
        signal.removeEventListener('abort', startGraceTimer)
      })
  })
}
