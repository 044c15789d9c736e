import { setTimeout as sleep } from 'node:timers/promises'
import { DEFAULT_RETRY_POLICY, LlmError, type LlmFailure, type RetryPolicy } from '@dsh/llm'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Agent } from './agent.ts'

export const name = 'llm-retry'
export const inject = ['llm']

/** Retry limit for `CONNECTION_REFUSED`: covers a local server restart, but fails fast if the server is down. */
const MAX_CONNECTION_REFUSED_RETRIES = 2
/** With the default backoff, 11 retries span at least 67 s, which outlasts a per-minute limit. */
const DEFAULT_RATE_LIMIT_RETRIES = 11

const delaySchema = z.int().min(0).max(86_400_000)

export const Config = z
  .strictObject({
    maxRetries: z.int().min(0).default(DEFAULT_RETRY_POLICY.maxRetries),
    /** Retries after `RATE_LIMIT`. Defaults to 11, or to `maxRetries` if that is changed. */
    maxRateLimitRetries: z.int().min(0).optional(),
    initialDelayMs: delaySchema.default(DEFAULT_RETRY_POLICY.initialDelayMs),
    maxDelayMs: delaySchema.default(DEFAULT_RETRY_POLICY.maxDelayMs),
    jitterRatio: z.number().min(0).max(1).default(DEFAULT_RETRY_POLICY.jitterRatio),
    maxRetryAfterMs: delaySchema.default(300_000),
    retryableCodes: z.array(z.string()).default([...DEFAULT_RETRY_POLICY.retryableCodes]),
  })
  .prefault({})

export function apply(
  ctx: Context,
  { maxRetryAfterMs, maxRateLimitRetries, ...policy }: z.output<typeof Config>,
): void {
  ctx.llm.setRetryPolicy({ mode: 'normal', ...policy })
  /**
   * By model and limit. Separate from `attempt`, so that neither retries by other plugins (after compaction) nor those
   * of another model consume the limit.
   */
  const retryCounts = new WeakMap<Agent, Map<string, number>>()

  ctx.on(
    'agent/request-error',
    async ({ agent, turn, step, provider, model, failure, retryPolicy, attempt, signal }, next) => {
      if (attempt === 1) retryCounts.delete(agent)
      const counts = retryCounts.getOrInsertComputed(agent, () => new Map())
      const countKey = `${provider} ${model} ${failure.code === 'RATE_LIMIT'}`
      const retry = (counts.get(countKey) ?? 0) + 1
      const maxRetries = isRetryable(failure, retryPolicy)
        ? getMaxRetries(failure, retryPolicy, maxRateLimitRetries)
        : 0
      if (retry > maxRetries) return next()
      counts.set(countKey, retry)

      const delayMs = Math.max(getRetryAfterMs(failure, maxRetryAfterMs), computeBackoffMs(retry, retryPolicy))
      agent.session.append('llm/retry', { turn, step, provider, retry, maxRetries, delayMs, failure })
      ctx.logger.warn(
        'Will retry in %s (%d of %d): %s',
        formatSeconds(delayMs),
        retry,
        maxRetries,
        toSingleLine(failure.message, 300),
      )
      await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted())
      return { kind: 'retry' }
    },
  )
}

function isRetryable({ code, providerShouldRetry }: LlmFailure, { retryableCodes }: RetryPolicy): boolean {
  // An unchanged request would overflow again, so compaction handles it.
  if (providerShouldRetry !== undefined && code !== 'CONTEXT_WINDOW_EXCEEDED') return providerShouldRetry
  return retryableCodes.includes(code) || (code === 'CONNECTION_REFUSED' && retryableCodes.includes('TRANSPORT'))
}

function getMaxRetries({ code }: LlmFailure, { maxRetries }: RetryPolicy, maxRateLimitRetries?: number): number {
  if (code === 'CONNECTION_REFUSED') return Math.min(maxRetries, MAX_CONNECTION_REFUSED_RETRIES)
  if (code !== 'RATE_LIMIT') return maxRetries
  const isDefaultLimit = maxRetries === DEFAULT_RETRY_POLICY.maxRetries
  return maxRateLimitRetries ?? (isDefaultLimit ? DEFAULT_RATE_LIMIT_RETRIES : maxRetries)
}

function getRetryAfterMs(failure: LlmFailure, maxRetryAfterMs: number): number {
  const { providerRetryAfterMs: retryAfterMs = 0 } = failure
  if (retryAfterMs <= maxRetryAfterMs) return retryAfterMs
  const reason = `Retry-After is ${formatSeconds(retryAfterMs)}, over the limit of ${formatSeconds(maxRetryAfterMs)} (maxRetryAfterMs).`
  const params = { ...failure.params, retryAfterSeconds: Math.ceil(retryAfterMs / 1000) }
  throw new LlmError(`${failure.message}\n${reason} Try again later.`, failure.code, { ...failure, params })
}

function computeBackoffMs(retry: number, { initialDelayMs, maxDelayMs, jitterRatio }: RetryPolicy): number {
  const jitter = 1 + jitterRatio * (2 * Math.random() - 1)
  return Math.round(Math.min(initialDelayMs * 2 ** Math.min(retry - 1, 32), maxDelayMs) * jitter)
}

const formatSeconds = (ms: number): string => `${Math.round(ms / 100) / 10} s`
