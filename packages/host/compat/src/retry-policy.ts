import { DEFAULT_RETRY_POLICY as DEFAULTS, type RetryPolicy } from '@dsh/llm'
import { isRecord } from '@dsh/util'
import * as z from 'zod'

const delay = z.number().min(0).max(86_400_000)

const Policy = z.strictObject({
  mode: z.literal('normal').default('normal'),
  maxRetries: z.int().min(0).default(DEFAULTS.maxRetries),
  initialDelayMs: delay.default(DEFAULTS.initialDelayMs),
  maxDelayMs: delay.default(DEFAULTS.maxDelayMs),
  jitterRatio: z.number().min(0).max(1).default(DEFAULTS.jitterRatio),
  retryableCodes: z.array(z.string()).default([...DEFAULTS.retryableCodes]),
})

/** Applies defaults to an adapter's retry `config`, whose delays may be nested in `backoff`. `path` prefixes errors. */
export function resolveRetryPolicy(config: unknown, path: string): RetryPolicy {
  const { data, error } = Policy.safeParse(isRecord(config) ? flattenBackoff(config) : (config ?? {}))
  if (data) return Object.freeze(data)
  const [{ path: issuePath, message }] = error.issues as [z.core.$ZodIssue]
  throw new TypeError(`${[path, ...issuePath].join('.')}: ${message}`)
}

function flattenBackoff({ backoff, ...rest }: Record<string, unknown>): object {
  return { ...rest, ...(backoff as object) }
}
