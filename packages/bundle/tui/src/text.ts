import { takeHead, escapeControls, escapeBidiControls } from '@dsh/util'
import { truncateToWidth, wrapTextWithAnsi, type SelectListTheme } from '@earendil-works/pi-tui'

export type Style = (text: string) => string

/** Node segments a line into graphemes in quadratic time, so longer lines are first split into chunks. */
export const LONG_LINE = 2000
const CHUNK_PATTERN = new RegExp(`.{1,${LONG_LINE}}`, 'gsu')

const createSgrStyle =
  (on: number, off: number): Style =>
  (text) =>
    `\x1b[${on}m${text}\x1b[${off}m`

export const plain: Style = (text) => text
const createColourStyle = (code: number): Style =>
  process.stdout.hasColors?.() && !process.env.NO_COLOR ? createSgrStyle(code, 39) : plain

export const [bold, dim, italic, underline, strike] = [
  createSgrStyle(1, 22),
  createSgrStyle(2, 22),
  createSgrStyle(3, 23),
  createSgrStyle(4, 24),
  createSgrStyle(9, 29),
]
export const [red, green, yellow, cyan] = [
  createColourStyle(31),
  createColourStyle(32),
  createColourStyle(33),
  createColourStyle(36),
]

export const LIST_THEME: SelectListTheme = {
  selectedPrefix: cyan,
  selectedText: (text) => cyan(bold(text)),
  description: dim,
  scrollInfo: dim,
  noMatch: dim,
}

/** Escapes control characters and expands tabs in untrusted `text`. */
export const sanitizeText = (text: string): string => escapeBidiControls(text).replaceAll('\t', '    ')

/** Replaces a tab in the editor, which would convert it to spaces and so break a pasted Makefile. */
export const TAB_SYMBOL = '␉'

export const toEditorText = (text: string): string => escapeControls(text).replaceAll('\t', TAB_SYMBOL)

/** Sanitises `text` and wraps it to `width` columns. */
export function wrapText(text: string, width: number, style = plain): string[] {
  return sanitizeText(text)
    .split('\n')
    .flatMap((line) => (line.length > LONG_LINE ? line.match(CHUNK_PATTERN)! : line))
    .flatMap((line) => wrapTextWithAnsi(line, Math.max(2, width)))
    .map(style)
}

/** Sanitises `text` and truncates it to one line of `width` columns. */
export function truncateLine(text: string, width: number): string {
  const line = sanitizeText(takeHead(text, 4 * width)).replaceAll('\n', ' ')
  // The library appends an SGR reset when it truncates, which would also reset the caller's style.
  return truncateToWidth(line, Math.max(1, width), '…').replaceAll('\x1b[0m', '')
}

/** Puts a mark of one column before the first line, and indents the others to match. */
export const prefixWithMark = (mark: string, lines: string[]): string[] =>
  lines.map((line, index) => `${index ? ' ' : mark} ${line}`)

export const indentLines = (lines: string[]): string[] => prefixWithMark(' ', lines)

export const joinFields = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ')
