/** A file for output that is too long to keep in memory. */
export interface Spill {
  readonly path: string
  /** Maximum file size. */
  readonly maxBytes: number
  /** Whether it was deleted to keep all spill files within their total limit. */
  isEvicted?(): boolean
  write(bytes: Buffer): void
  close(): void
}

export interface OutputSlice {
  text: string
  /** The byte offset for the next read. */
  nextOffset: number
  /** Whether `text` omits part of the output. A note marks the gap. */
  lossy: boolean
  spillPath?: string
}

export interface CollectedOutput {
  readFrom(offset: number): OutputSlice
}

/** A snapshot of a collector, for a replica in another process. */
export interface CollectorState {
  head: Buffer | undefined
  recent: Buffer
  total: number
  spillPath: string | undefined
  spilled: number
  isSpillEvicted: boolean
  ended: boolean
}

/** Retains the head and the tail of a stream, `maxBytes` in total. Truncates only at character boundaries. */
export class OutputCollector implements CollectedOutput {
  private readonly headBytes: number
  private readonly tailBytes: number
  private readonly openSpill: (() => Spill) | undefined
  /** Set when the output exceeds `maxBytes`. Until then, `chunks` contains all of it. */
  private head: Buffer | undefined
  private chunks: Buffer[] = []
  private bufferedBytes = 0
  private total = 0
  private spill: Spill | undefined
  private spillPath: string | undefined
  private spilled = 0
  private isSpillEvicted = false
  private ended = false

  constructor(maxBytes: number, openSpill?: () => Spill) {
    this.headBytes = Math.floor(maxBytes / 2)
    this.tailBytes = maxBytes - this.headBytes
    this.openSpill = openSpill
  }

  push(chunk: Buffer): void {
    this.chunks.push(chunk)
    this.bufferedBytes += chunk.length
    this.total += chunk.length
    if (this.head) {
      this.writeSpill(chunk)
    } else if (this.total > this.headBytes + this.tailBytes) {
      const allBytes = Buffer.concat(this.chunks)
      this.head = Buffer.from(trimPartialEnd(allBytes.subarray(0, this.headBytes)))
      this.writeSpill(allBytes, this.openSpill)
    } else {
      return
    }
    while (this.bufferedBytes - this.chunks[0]!.length >= this.tailBytes && this.chunks.length > 1) {
      this.bufferedBytes -= this.chunks.shift()!.length
    }
  }

  end(): void {
    this.ended = true
    this.spill?.close()
  }

  readFrom(offset: number): OutputSlice {
    const { recent, spillPath } = this.getState()
    const start = this.total - recent.length
    // The last character may be incomplete.
    const completeBytes = this.ended ? recent : trimPartialEnd(recent)
    const nextOffset = start + completeBytes.length
    if (offset >= start)
      return { text: completeBytes.toString('utf8', offset - start), nextOffset, lossy: false, spillPath }

    const head = this.head!.subarray(offset)
    const tail = trimPartialStart(completeBytes)
    const note = this.describeGap(nextOffset - offset - head.length - tail.length)
    return { text: `${head.toString()}\n[${note}]\n${tail.toString()}`, nextOffset, lossy: true, spillPath }
  }

  getState(): CollectorState {
    if (this.spill?.isEvicted?.()) {
      this.isSpillEvicted = true
      this.spill = this.spillPath = undefined
    }
    const { head, total, spillPath, spilled, isSpillEvicted, ended } = this
    const buffered = Buffer.concat(this.chunks)
    return {
      head,
      recent: head ? buffered.subarray(-this.tailBytes) : buffered,
      total,
      spillPath,
      spilled,
      isSpillEvicted,
      ended,
    }
  }

  restore({ recent, ...state }: CollectorState): void {
    Object.assign(this, state)
    this.chunks = [recent]
  }

  private writeSpill(bytes: Buffer, open?: () => Spill): void {
    try {
      this.spill ??= open?.()
      this.spillPath = this.spill?.path
      if (!this.spill || this.spilled === this.spill.maxBytes) return
      const part = bytes.subarray(0, this.spill.maxBytes - this.spilled)
      this.spill.write(part)
      this.spilled += part.length
    } catch {
      // A full disk must not fail the command. The truncation note then omits the path.
      this.spill?.close()
      this.spill = this.spillPath = undefined
    }
  }

  private describeGap(bytes: number): string {
    const gap = `${bytes} bytes cut here`
    if (this.isSpillEvicted) return `${gap}. Their file was deleted, because saved output exceeded its total size limit`
    if (!this.spillPath) return gap
    if (this.spilled === this.total) return `${gap}. The whole is in ${this.spillPath}`
    return `${gap}. The file is capped: only the first ${this.spilled} of ${this.total} bytes are in ${this.spillPath}`
  }
}

const isContinuation = (byte: number | undefined): boolean => byte !== undefined && byte >> 6 === 0b10

function trimPartialStart(bytes: Buffer): Buffer {
  let start = 0
  while (start < 3 && isContinuation(bytes[start])) start++
  return bytes.subarray(start)
}

function trimPartialEnd(bytes: Buffer): Buffer {
  let leadIndex = bytes.length - 1
  while (leadIndex > bytes.length - 4 && isContinuation(bytes[leadIndex])) leadIndex--
  // A lead byte starts with as many one bits as its character has bytes.
  const length = Math.clz32(~((bytes[leadIndex] ?? 0) << 24))
  return leadIndex + length > bytes.length ? bytes.subarray(0, leadIndex) : bytes
}
