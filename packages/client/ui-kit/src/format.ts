export { formatCost, formatTokens } from '@dsh/util'

export function formatDuration(ms: number): string {
  if (Math.round(ms) < 1000) return `${Math.round(ms)}ms`
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return `${seconds}s`
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`
}

const UNITS = [
  ['year', 365 * 86_400_000],
  ['month', 30 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

// Cached by locale, because constructing a formatter is slow and the session list formats every row.
const relativeFormatters = new Map<string, Intl.RelativeTimeFormat>()

export function formatRelativeTime(time: number, locale = 'en', now = Date.now()): string {
  const format =
    relativeFormatters.get(locale) ?? new Intl.RelativeTimeFormat(locale, { style: 'narrow', numeric: 'auto' })
  relativeFormatters.set(locale, format)
  const unit = UNITS.find(([, ms]) => Math.abs(time - now) >= ms)
  return unit ? format.format(Math.trunc((time - now) / unit[1]), unit[0]) : format.format(0, 'second')
}
