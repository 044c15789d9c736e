import { existsSync, lstatSync, readdirSync, readFileSync, statfsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** The disk space that the smallest file occupies. */
export const BLOCK_BYTES = 4096
/** On a small disk, `minFreeBytes` is capped at this fraction of its size. */
const MAX_RESERVED_FRACTION = 0.1

export interface QuotaLimits {
  maxStoreBytes: number
  minFreeBytes: number
}

export const roundToBlocks = (byteCount: number): number => Math.ceil(byteCount / BLOCK_BYTES) * BLOCK_BYTES

export function listStoreNames(root: string): string[] {
  return existsSync(root) ? readdirSync(root).filter((name) => /^[\da-f]{12}$/.test(name)) : []
}

/** The recorded size of all workspaces' stores. */
export function getTotalUsage(root: string): number {
  return listStoreNames(root).reduce((total, name) => total + readUsage(join(root, name)), 0)
}

/** Accounts for the disk space of the store in `directory`. Callers hold the store's lock. */
export class Quota {
  private allowance: number | undefined
  private allocatedBytes = 0

  constructor(
    private readonly directory: string,
    private readonly limits: QuotaLimits,
  ) {}

  get availableBytes(): number {
    this.allowance ??= this.computeAllowance()
    return this.allowance - this.allocatedBytes
  }

  allocate(byteCount: number): void {
    if (roundToBlocks(byteCount) > this.availableBytes)
      throw new Error('the snapshots would exceed maxStoreBytes or leave less than minFreeBytes on the disk')
    this.allocatedBytes += roundToBlocks(byteCount)
  }

  /** Records the allocations. Must be called before the lock is released. */
  commit(): void {
    const { allocatedBytes } = this
    this.allowance = undefined
    this.allocatedBytes = 0
    if (allocatedBytes) this.writeUsage(readUsage(this.directory) + allocatedBytes)
  }

  /** Recomputes the usage after deletions. A hard link is free while the repository still has the file. */
  measureUsage(): void {
    let byteCount = 0
    for (const path of readdirSync(this.directory, { recursive: true, encoding: 'utf8' })) {
      const stats = lstatSync(join(this.directory, path), { throwIfNoEntry: false })
      if (stats?.isFile() && stats.nlink === 1) byteCount += roundToBlocks(stats.size)
    }
    this.allocatedBytes = 0
    this.writeUsage(byteCount)
  }

  private computeAllowance(): number {
    const root = dirname(this.directory)
    const { bavail, blocks, bsize } = statfsSync(root)
    const reservedBytes = Math.min(this.limits.minFreeBytes, blocks * bsize * MAX_RESERVED_FRACTION)
    return Math.min(this.limits.maxStoreBytes - getTotalUsage(root), bavail * bsize - reservedBytes)
  }

  private writeUsage(byteCount: number): void {
    if (existsSync(this.directory)) writeFileSync(join(this.directory, 'usage'), String(byteCount), { mode: 0o600 })
  }
}

function readUsage(directory: string): number {
  const file = join(directory, 'usage')
  return (existsSync(file) && Number(readFileSync(file, 'utf8'))) || 0
}
