const CHUNK_LINES = 50
const CHUNK_CHARS = 4000

// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Replaces control characters with visible symbols, including bidi controls, which can misrepresent code. */
export function escapeControlCharacters(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, (char) => {
    const code = char.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`
  })
}

/**
 * Splits `text` into chunks of lines that the browser can lay out or skip independently. Unchanged chunks of
 * `previous` are reused, so appending text changes only the last chunk.
 */
export function toChunks(text: string, previous: readonly string[] = []): string[] {
  const chunks: string[] = []
  for (let start = 0; start < text.length; start += chunks.at(-1)!.length) {
    const old = chunks.length < previous.length - 1 && previous[chunks.length]
    const isUnchanged = old && text.slice(start, start + old.length) === old
    // A slice retains its parent string in memory, and each streamed update is a new string.
    chunks.push(isUnchanged ? old : structuredClone(takeFirstChunk(text.slice(start, start + CHUNK_CHARS))))
  }
  return chunks
}

function takeFirstChunk(window: string): string {
  let end = 0
  for (let lines = 0; lines < CHUNK_LINES; lines++) {
    const newline = window.indexOf('\n', end)
    if (newline < 0) {
      if (window.length < CHUNK_CHARS) return window
      break
    }
    end = newline + 1
  }
  return end ? window.slice(0, end) : window.replace(/[\ud800-\udbff]$/, '')
}

export function countLines(text: string): number {
  return text.split('\n').length - (text.endsWith('\n') ? 1 : 0)
}
