const isLowSurrogate = (unit: number): boolean => unit >= 0xdc00 && unit <= 0xdfff

/** Returns at most the first `length` UTF-16 code units, without splitting a surrogate pair. */
export function takeHead(text: string, length: number): string {
  return text.slice(0, Math.max(0, isLowSurrogate(text.charCodeAt(length)) ? length - 1 : length))
}

/** Returns at most the last `length` UTF-16 code units, without splitting a surrogate pair. */
export function takeTail(text: string, length: number): string {
  const start = Math.max(0, text.length - length)
  return text.slice(isLowSurrogate(text.charCodeAt(start)) ? start + 1 : start)
}

/** Collapses whitespace and truncates `text` to one line of at most `length` code units. */
export function toSingleLine(text: string, length: number): string {
  const line = text.replaceAll(/\s+/g, ' ').trim()
  return line.length > length ? `${takeHead(line, length - 1)}…` : line
}

/** Escapes control characters other than tab and newline, so that a terminal does not interpret them. */
export function escapeControls(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replaceAll(/[^\P{Cc}\t\n]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`)
}

/** Escapes control characters and bidirectional controls, which could spoof a command or a name. */
export function escapeBidiControls(text: string): string {
  return escapeControls(text).replaceAll(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16)}`,
  )
}

/** Quotes `text` as one POSIX shell word. */
export const quoteShellWord = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** Wraps `log` so that it is called once per distinct text. */
export function dedupeMessages(log: (text: string) => void): (text: string) => void {
  const logged = new Set<string>()
  return (text) => {
    if (!logged.has(text)) log(text)
    logged.add(text)
  }
}

/** The maximum length of a message to an agent, roughly the size of the largest context windows. */
export const MAX_MESSAGE_LENGTH = 4_000_000
