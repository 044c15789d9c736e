import { hash } from 'node:crypto'

const MIN_CHUNK_BYTES = 64 * 2 ** 10
export const MAX_CHUNK_BYTES = 256 * 2 ** 10
/** A boundary occurs on average 32 KiB after the minimum size. */
const BOUNDARY_SHIFT = 17

const GEAR_TABLE = Int32Array.from({ length: 256 }, (_, byte) => hash('sha1', String(byte), 'buffer').readInt32BE())

/** Splits `content` at boundaries chosen by a rolling hash, so that an insertion changes only the adjacent chunks. */
export function* splitChunks(content: Buffer): Generator<Buffer> {
  for (let start = 0; start < content.length;) {
    const end = findBoundary(content, start)
    yield content.subarray(start, end)
    start = end
  }
}

function findBoundary(content: Buffer, start: number): number {
  const limit = Math.min(content.length, start + MAX_CHUNK_BYTES)
  let rollingHash = 0
  for (let offset = start + MIN_CHUNK_BYTES; offset < limit; offset++) {
    rollingHash = ((rollingHash << 1) + GEAR_TABLE[content[offset]!]!) | 0
    if (rollingHash >>> BOUNDARY_SHIFT === 0) return offset + 1
  }
  return limit
}
