import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 12

/** Synchronous file calls are several times faster than asynchronous ones, so long tasks use them in time slices. */
export class TimeSlicer {
  private deadline = performance.now() + SLICE_MS

  constructor(private readonly signal?: AbortSignal) {}

  get shouldYield(): boolean {
    return performance.now() > this.deadline
  }

  async yieldToEventLoop(): Promise<void> {
    await setImmediate()
    this.signal?.throwIfAborted()
    this.deadline = performance.now() + SLICE_MS
  }
}
