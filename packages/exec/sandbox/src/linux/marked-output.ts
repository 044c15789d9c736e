import type { OutputCollector } from '@dsh/subprocess'

/** The marker is followed by a three-digit exit status and a four-letter runner state. */
const TRAILER_LENGTH = 7

/** Splits a stream into one segment per command. Bytes that arrive between commands are discarded. */
export class MarkedOutput {
  private readonly marker: Buffer
  private pending: Buffer = Buffer.alloc(0)
  private current: { collector: OutputCollector; resolve(trailer: string): void } | undefined

  constructor(marker: Buffer) {
    this.marker = marker
  }

  /** Writes to `collector` up to the next marker, and resolves to the trailer. */
  collectUntilMarker(collector: OutputCollector): Promise<string> {
    return new Promise((resolve) => (this.current = { collector, resolve }))
  }

  push(chunk: Buffer): void {
    const { current, marker } = this
    if (!current) return
    const bytes = this.pending.length ? Buffer.concat([this.pending, chunk]) : chunk
    const markerIndex = bytes.indexOf(marker)
    // A marker may span two chunks.
    const partialMarkerIndex = bytes.indexOf(marker[0]!, Math.max(0, bytes.length - marker.length))
    const splitIndex = markerIndex >= 0 ? markerIndex : partialMarkerIndex >= 0 ? partialMarkerIndex : bytes.length
    if (splitIndex) current.collector.push(bytes.subarray(0, splitIndex))
    this.pending = bytes.subarray(splitIndex)
    if (markerIndex < 0 || this.pending.length < marker.length + TRAILER_LENGTH) return
    current.resolve(this.pending.toString('latin1', marker.length, marker.length + TRAILER_LENGTH))
    this.pending = Buffer.alloc(0)
    this.end()
  }

  end(): void {
    if (this.pending.length) this.current?.collector.push(this.pending)
    this.current?.collector.end()
    this.current = undefined
  }
}
