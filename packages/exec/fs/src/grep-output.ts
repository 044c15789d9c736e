import { LineExcerpt } from './excerpt.ts'

/** A Unicode noncharacter, which ripgrep inserts at the start and the end of each match. */
const MARKER = '\uFDD0'
const MARKER_BYTES = Buffer.from(MARKER)
/** Exceeds the longest path with a line number. */
const MAX_HEADER_BYTES = 8192
const NEWLINE = 0x0a

export const CONTENT_ARGS = ['--line-number', '--no-context-separator', `--replace=${MARKER}\${0}${MARKER}`]

export interface GrepRecord {
  /** `note` is a message from ripgrep, such as that a binary file matches. */
  kind: 'match' | 'context' | 'count' | 'note'
  path: string
  /** The line number, or for the kind `count` the number of matching lines. */
  number: number
  text: string
}

/** Parses ripgrep's output a chunk at a time. `--json` is unsuitable, because it requires a whole line in memory. */
export async function* parseGrepOutput(chunks: AsyncIterable<Buffer> | Buffer[]): AsyncIterable<GrepRecord[]> {
  let parser = new RecordParser()
  for await (const chunk of chunks) {
    const records: GrepRecord[] = []
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      records.push(parser.finish(chunk.subarray(start, end)))
      parser = new RecordParser()
      start = end + 1
    }
    parser.append(chunk.subarray(start))
    yield records
  }
}

class RecordParser {
  private readonly excerpt = new LineExcerpt()
  private header: Omit<GrepRecord, 'text'> | undefined
  private pending: Buffer = Buffer.alloc(0)

  append(bytes: Buffer): void {
    this.pending = Buffer.concat([this.pending, bytes])
    // The retained bytes may be the start of a marker.
    if (this.pending.length > MAX_HEADER_BYTES) this.flush(MARKER_BYTES.length - 1)
  }

  finish(bytes: Buffer): GrepRecord {
    this.pending = Buffer.concat([this.pending, bytes])
    const header = this.flush(0)
    return { ...header, text: this.excerpt.finish() }
  }

  private flush(retainedByteCount: number): Omit<GrepRecord, 'text'> {
    this.header ??= this.parseHeader()
    const { pending, excerpt } = this
    let start = 0
    for (let end = pending.indexOf(MARKER_BYTES); end >= 0; end = pending.indexOf(MARKER_BYTES, start)) {
      if (excerpt.isComplete) break
      excerpt.append(pending.subarray(start, end))
      excerpt.markBoundary()
      start = end + MARKER_BYTES.length
    }
    const end = Math.max(start, pending.length - retainedByteCount)
    if (!excerpt.isComplete) excerpt.append(pending.subarray(start, end))
    this.pending = pending.subarray(end)
    return this.header
  }

  /** Consumes `path NUL number separator`, or for a note `path: `. */
  private parseHeader(): Omit<GrepRecord, 'text'> {
    const start = this.pending.toString('latin1', 0, MAX_HEADER_BYTES)
    const [header = '', path = '', number, separator] =
      /^([^\0]*)\0(\d+)([:-]?)/.exec(start) ?? /^(.*?): /.exec(start) ?? []
    this.pending = this.pending.subarray(header.length)
    const kind = number === undefined ? 'note' : separator === ':' ? 'match' : separator ? 'context' : 'count'
    return { kind, path: Buffer.from(path, 'latin1').toString(), number: Number(number ?? 0) }
  }
}
