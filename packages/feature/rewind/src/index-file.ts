import { getFingerprint } from './workspace.ts'

/** Byte offsets in an entry. See `gitformat-index(5)`. */
const FIELD = { ctime: 0, mtime: 8, ino: 20, mode: 24, size: 36, id: 40, flags: 60, path: 62 }
const FLAG = { extended: 0x4000, stage: 0x3000 }
const HEADER_BYTES = 12
const FILE_TYPES = new Set([0o10, 0o12])

/** The merged files and symlinks of a git index with SHA-1 ids, in versions 2 to 4. Entries are decoded on demand. */
export class IndexFile {
  /** Maps a byte-string path to its entry's position in `ids`. */
  readonly positions = new Map<string, number>()
  readonly ids: string[] = []
  private readonly offsets: number[] = []

  /** Omits racily clean entries, whose files may have changed after git read them without a change of timestamps. */
  constructor(
    private readonly data: Buffer,
    indexTimeSeconds: number,
  ) {
    const version = data.readUInt32BE(4)
    if (data.toString('latin1', 0, 4) !== 'DIRC' || version > 4) throw new Error(`Unsupported index version ${version}`)
    let [offset, path] = [HEADER_BYTES, '']
    for (let remainingCount = data.readUInt32BE(8); remainingCount > 0; remainingCount--) {
      const flags = data.readUInt16BE(offset + FIELD.flags)
      let start = offset + FIELD.path + (flags & FLAG.extended ? 2 : 0)
      let prefix = ''
      if (version === 4) {
        // A varint gives the number of bytes to remove from the end of the previous path.
        let removedCount = data[start]! & 0x7f
        while (data[start++]! & 0x80) removedCount = (removedCount + 1) * 128 + (data[start]! & 0x7f)
        prefix = path.slice(0, path.length - removedCount)
      }
      const end = data.indexOf(0, start)
      if (end < 0) throw new Error(`The index is truncated at offset ${start}`)
      path = prefix + data.toString('latin1', start, end)
      const changeTime = Math.max(data.readUInt32BE(offset + FIELD.ctime), data.readUInt32BE(offset + FIELD.mtime))
      const isFile = FILE_TYPES.has(data.readUInt32BE(offset + FIELD.mode) >>> 12)
      if (isFile && !(flags & FLAG.stage) && changeTime < indexTimeSeconds) this.addEntry(path, offset)
      // Before version 4, an entry is padded to a multiple of 8 bytes.
      offset = version === 4 ? end + 1 : offset + ((end - offset + 8) & ~7)
    }
  }

  getSize(position: number): number {
    return this.data.readUInt32BE(this.offsets[position]! + FIELD.size)
  }

  getFingerprint(position: number): number {
    const offset = this.offsets[position]!
    return getFingerprint({
      ctimeMs: this.readTime(offset + FIELD.ctime),
      mtimeMs: this.readTime(offset + FIELD.mtime),
      ino: this.data.readUInt32BE(offset + FIELD.ino),
    })
  }

  private addEntry(path: string, offset: number): void {
    this.positions.set(path, this.ids.length)
    this.ids.push(this.data.toString('hex', offset + FIELD.id, offset + FIELD.flags))
    this.offsets.push(offset)
  }

  private readTime(offset: number): number {
    return this.data.readUInt32BE(offset) * 1e3 + this.data.readUInt32BE(offset + 4) / 1e6
  }
}
