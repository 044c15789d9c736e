import { setTimeout as sleep } from 'node:timers/promises'
import type {} from '@dsh/agent'
import type { Context } from 'cordis'

const INITIAL_BACKOFF_MS = 500
const MAX_BACKOFF_MS = 60_000
/** About 90 minutes of backoff. A longer rate limit probably indicates a closed account. */
const MAX_ATTEMPTS = 100

/** Pauses all requests when one fails with `RATE_LIMIT`, and retries that request. */
export class RateLimiter {
  /** Called for each pause that this process starts, so that it can be propagated to other workers. */
  onPause: ((ms: number) => void) | undefined
  private pausedUntil = 0

  constructor(ctx: Context) {
    const waitForResume = (signal: AbortSignal | undefined): Promise<void> => this.waitForResume(signal)
    ctx.on('llm/stream', async function* ({ signal }, next) {
      await waitForResume(signal)
      yield* next()
    })
    ctx.on(
      'agent/request-error',
      async ({ failure, attempt }, next) => {
        if (failure.code !== 'RATE_LIMIT' || attempt > MAX_ATTEMPTS) return next()
        const backoff = Math.min(INITIAL_BACKOFF_MS * 2 ** (attempt - 1), MAX_BACKOFF_MS)
        const ms = Math.max(failure.providerRetryAfterMs ?? 0, backoff)
        if (this.pausedUntil < Date.now())
          ctx.logger.warn('Provider rate limit reached. Pausing requests for %d ms.', ms)
        if (this.pause(ms)) this.onPause?.(ms)
        return { kind: 'retry' }
      },
      { prepend: true },
    )
  }

  /** Pauses requests for `ms`. Returns whether this extends the current pause. */
  pause(ms: number): boolean {
    const previousDeadline = this.pausedUntil
    this.pausedUntil = Math.max(previousDeadline, Date.now() + ms)
    return this.pausedUntil > previousDeadline
  }

  private async waitForResume(signal: AbortSignal | undefined): Promise<void> {
    while (this.pausedUntil > Date.now()) {
      // Add jitter, so that the waiting requests do not resume simultaneously.
      const ms = Math.min(this.pausedUntil - Date.now(), MAX_BACKOFF_MS) * (1 + Math.random() / 4)
      await sleep(ms, undefined, { signal })
    }
  }
}
