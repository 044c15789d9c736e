import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import { createTemporaryDirectory, type TemporaryPath } from '@dsh/files'
import type { Spill } from './collector.ts'

export interface SpillLimits {
  /** Per file. */
  maxSpillBytes: number
  /** For all files together. */
  maxTotalSpillBytes: number
}

export const DEFAULT_SPILL_LIMITS: SpillLimits = { maxSpillBytes: 64 * 2 ** 20, maxTotalSpillBytes: 256 * 2 ** 20 }

/** The absolute paths in `text` that have the form of a spill file's. */
export function findSpillPaths(text: string): string[] {
  const words = text.includes('dsh-output-') ? text.split(/[\s'"`=<>|;()&]+/) : []
  return words.filter((word) => isAbsolute(word) && /[/\\]dsh-output-[\w-]+[/\\]\d+\.txt$/.test(word))
}

/** A private directory of spill files in the temp directory. Beyond the total limit, the oldest are deleted. */
export class SpillDirectory {
  private readonly limits: SpillLimits
  /** Oldest first, with the size of each. */
  private readonly fileSizes = new Map<Spill, number>()
  private directory: TemporaryPath | undefined
  private fileCount = 0
  private totalBytes = 0

  constructor(limits: SpillLimits = DEFAULT_SPILL_LIMITS) {
    this.limits = limits
  }

  /** Creates the directory on first use, and again if the system's temp cleaner has deleted it. */
  ensurePath(): string {
    if (this.directory && !existsSync(this.directory.path)) this.remove()
    return (this.directory ??= createTemporaryDirectory(tmpdir(), 'output')).path
  }

  open(name = `${++this.fileCount}.txt`): Spill {
    const path = join(this.ensurePath(), name)
    let fd: number | undefined = openSync(path, 'wx', 0o600)
    const spill: Spill = {
      path,
      maxBytes: Math.min(this.limits.maxSpillBytes, this.limits.maxTotalSpillBytes),
      isEvicted: () => !this.fileSizes.has(spill),
      write: (bytes) => {
        if (fd === undefined) return
        this.reserveBytes(spill, bytes.length)
        // A synchronous write applies backpressure, so nothing queues up in memory.
        writeFileSync(fd, bytes)
      },
      close() {
        if (fd !== undefined) closeSync(fd)
        fd = undefined
      },
    }
    this.fileSizes.set(spill, 0)
    return spill
  }

  remove(): void {
    for (const spill of this.fileSizes.keys()) spill.close()
    this.fileSizes.clear()
    this.totalBytes = 0
    if (!this.directory) return
    rmSync(this.directory.path, { recursive: true, force: true })
    this.directory.release()
    this.directory = undefined
  }

  private reserveBytes(writer: Spill, byteCount: number): void {
    this.fileSizes.set(writer, this.fileSizes.get(writer)! + byteCount)
    this.totalBytes += byteCount
    for (const [spill, size] of this.fileSizes) {
      if (this.totalBytes <= this.limits.maxTotalSpillBytes) return
      if (spill === writer) continue
      spill.close()
      this.fileSizes.delete(spill)
      this.totalBytes -= size
      rmSync(spill.path, { force: true })
    }
  }
}
