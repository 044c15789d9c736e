import type { ChatItem } from './items.ts'

type RetryWait = Pick<Extract<ChatItem, { code: 'retry' }>, 'time' | 'delayMs' | 'retryCount' | 'maxRetries'>

/** Formats the time until a retry, for terminals. Returns `undefined` after `delayMs` has elapsed. */
export function formatRetryCountdown({ time, delayMs, retryCount, maxRetries }: RetryWait): string | undefined {
  const seconds = Math.ceil((time + delayMs - Date.now()) / 1000)
  return seconds > 0 ? `Retrying in ${seconds} s (${retryCount} of ${maxRetries})` : undefined
}
