import { CodedError, isRecord, MAX_TIMER_MS } from '@dsh/util'

export const MAX_TIMER_DELAY_MS = MAX_TIMER_MS

export class TimeoutReason extends CodedError {
  readonly timeoutMs: number

  constructor(code: string, timeoutMs: number) {
    super(code, `${code}: timed out after ${timeoutMs} ms`)
    this.timeoutMs = timeoutMs
  }
}

/** Creates a signal that aborts with `upstream`, or after `ms` if `ms` is positive. Disposal clears the timer. */
export function deadline(
  upstream: AbortSignal | undefined,
  ms: number,
  code: string,
): Disposable & { signal: AbortSignal } {
  // Node fires a timer with a longer delay immediately.
  if (!(ms <= MAX_TIMER_DELAY_MS)) throw new RangeError(`A deadline must be at most ${MAX_TIMER_DELAY_MS} ms away.`)
  const controller = new AbortController()
  const timer = ms > 0 ? setTimeout(() => controller.abort(new TimeoutReason(code, ms)), ms) : undefined
  return {
    signal: upstream ? AbortSignal.any([upstream, controller.signal]) : controller.signal,
    [Symbol.dispose]: () => clearTimeout(timer),
  }
}

/** Returns `reason` if it is a timeout with `code`. Checked structurally, because a bundle may have a private copy. */
export function timeoutOf({ reason }: { reason?: unknown }, code?: string): TimeoutReason | undefined {
  const isTimeout = isRecord(reason) && reason.name === 'TimeoutReason' && (code === undefined || reason.code === code)
  return isTimeout ? (reason as unknown as TimeoutReason) : undefined
}
