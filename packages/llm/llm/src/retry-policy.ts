/** Which failures are retried, and the backoff. The delay doubles from `initialDelayMs` up to `maxDelayMs`. */
export interface RetryPolicy {
  readonly mode: 'normal'
  readonly maxRetries: number
  readonly initialDelayMs: number
  readonly maxDelayMs: number
  readonly jitterRatio: number
  readonly retryableCodes: readonly string[]
}

export const DEFAULT_RETRY_POLICY: RetryPolicy = Object.freeze({
  mode: 'normal',
  maxRetries: 5,
  initialDelayMs: 500,
  maxDelayMs: 10_000,
  jitterRatio: 0.1,
  retryableCodes: Object.freeze(['EMPTY_RESPONSE', 'RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT']),
})
