import { vi } from 'vitest'

const POLL_OPTIONS = { timeout: 30_000, interval: 10 }

/**
 * Calls `condition` until it neither throws nor returns `false`, and resolves to its result. On timeout, rejects with
 * its last error.
 */
export function waitUntil<T>(condition: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(async () => {
    const result = await condition()
    if (result === false) throw new Error(`The condition stayed false: ${String(condition)}`)
    return result
  }, POLL_OPTIONS)
}
