import { parseExactJson } from '@dsh/util'

/** An escaped backslash, an escaped surrogate pair, or (captured) an escaped lone surrogate. */
const ESCAPES = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/gi

/** Replaces escaped lone surrogates in `json` with U+FFFD, because providers reject a request that contains one. */
export function toWellFormedJson(json: string): string {
  return json.replaceAll(ESCAPES, (escape, loneSurrogate?: string) => (loneSurrogate ? '\ufffd' : escape))
}

export const toWireJson = (value: unknown): string => toWellFormedJson(JSON.stringify(value))

/** Parses a tool call's `arguments` without rounding integers. Text that is not JSON is returned unchanged. */
export function parseToolArguments(text: string): unknown {
  try {
    return parseExactJson(text.trim() || '{}')
  } catch {
    return text
  }
}

export const toStringOrEmpty = (value: unknown): string => (typeof value === 'string' ? value : '')

export const toCount = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0)
