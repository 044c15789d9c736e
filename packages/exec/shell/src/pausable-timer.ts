/** A timeout that excludes the time during which it is paused. */
export class PausableTimer {
  private readonly onTimeout: () => void
  private remainingMs: number
  private resumedAt = 0
  private pauseCount = 0
  private timer: NodeJS.Timeout | undefined

  constructor(timeoutMs: number, onTimeout: () => void) {
    this.remainingMs = timeoutMs
    this.onTimeout = onTimeout
    this.start()
  }

  /** Pauses may overlap. The timer resumes when every `promise` has settled. */
  pauseUntil(promise: Promise<unknown>): void {
    this.pause()
    void Promise.allSettled([promise]).then(() => --this.pauseCount === 0 && this.start())
  }

  /** Pauses the timer permanently. */
  pause(): void {
    if (this.pauseCount++ > 0) return
    clearTimeout(this.timer)
    this.remainingMs -= performance.now() - this.resumedAt
  }

  private start(): void {
    this.resumedAt = performance.now()
    this.timer = setTimeout(this.onTimeout, Math.max(0, this.remainingMs))
  }
}
