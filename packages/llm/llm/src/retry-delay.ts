import type { IncomingHttpHeaders } from 'node:http'

const UNIT_MS: Record<string, number> = {
  ms: 1,
  mil: 1,
  s: 1000,
  sec: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  hou: 3_600_000,
}
const DURATION_PART = /(\d{1,12}(?:\.\d+)?) ?(milliseconds?|ms|sec(?:ond)?s?|s|min(?:ute)?s?|m|hours?|h)(?![a-z])/gi
/** Matches `retry in 11.66s` (Gemini), `try again in 1m30s` (OpenAI, Groq) and `retry after 6 seconds` (Azure). */
const MESSAGE_DELAY = new RegExp(`(?:retry|try again) (?:in|after) ((?:${DURATION_PART.source} ?)+)`, 'i')
/** The field of Google's `RetryInfo`. */
const RETRY_INFO_DELAY = /"retryDelay":\s*"([^"]+)"/

/** Returns the delay that a provider requests in `headers` or, failing that, the longest one in `errorText`. */
export function parseRetryDelayMs(headers: IncomingHttpHeaders, errorText: string): number | undefined {
  // `RetryInfo` is rounded down to whole seconds, so the message may state a longer delay.
  const bodyDelays = [RETRY_INFO_DELAY, MESSAGE_DELAY]
    .map((pattern) => parseDurationMs(pattern.exec(errorText)?.[1] ?? ''))
    .filter((delayMs) => delayMs !== undefined)
  const delayMs = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    parseRetryAfterMs(headers['retry-after']),
    Math.max(...bodyDelays),
  ].find(Number.isFinite)
  return delayMs === undefined ? undefined : Math.max(0, Math.round(delayMs))
}

/** `header` is a number of seconds or an HTTP date. Returns `NaN` if it is absent or malformed. */
function parseRetryAfterMs(header: string | undefined): number {
  if (!header) return Number.NaN
  const seconds = Number(header)
  return Number.isNaN(seconds) ? Date.parse(header) - Date.now() : seconds * 1000
}

function parseDurationMs(duration: string): number | undefined {
  const parts = [...duration.toLowerCase().matchAll(DURATION_PART)]
  if (parts.length === 0) return undefined
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!.slice(0, 3)]!, 0)
}
