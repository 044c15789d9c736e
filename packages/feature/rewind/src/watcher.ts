import { readFileSync, statfsSync, watch, type FSWatcher, type Stats } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { getErrorCode } from '@dsh/util'
import { getBaseName, joinPath } from './paths.ts'
import type { Workspace } from './workspace.ts'

/** The `statfs` types for which inotify reports every writer: ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. */
const LOCAL_FILE_SYSTEMS = new Set([0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010])
/** The fraction of each inotify limit to use, since other watchers share them. */
const LIMIT_FRACTION = 0.25

/** Counted across workspaces, because a process has one inotify queue. */
let totalEventCount = 0

/** Collects the paths that changed between scans. Only inotify is used, because it queues events synchronously. */
export class Watcher {
  /** Adds no watches, so the next scan is a full scan. */
  isPaused = false
  private readonly handles = new Map<string, FSWatcher>()
  private changedPaths = new Set<string>()
  private isComplete = false
  private drainedEventCount = totalEventCount
  private device: number | undefined
  private maxWatchCount = 0
  private maxEventCount = 0

  constructor(private readonly workspace: Workspace) {
    try {
      if (process.platform !== 'linux' || !LOCAL_FILE_SYSTEMS.has(statfsSync(workspace.resolvePath('')).type)) return
      this.maxEventCount = readLimit('max_queued_events')
      this.maxWatchCount = readLimit('max_user_watches')
    } catch {
      // With `maxWatchCount` at 0, every scan is a full scan.
    }
  }

  get isActive(): boolean {
    return this.maxWatchCount > 0
  }

  /** Resolves to the paths that changed since the last call, or to undefined if a full scan is required. */
  async drain(): Promise<Set<string> | undefined> {
    // A poll phase runs between two immediates, and reads the whole inotify queue.
    await setImmediate()
    await setImmediate()
    // Node does not report a queue overflow, but an overflow is preceded by a full queue of events.
    const isReliable = this.isComplete && totalEventCount - this.drainedEventCount < this.maxEventCount
    const { changedPaths } = this
    this.changedPaths = new Set()
    this.drainedEventCount = totalEventCount
    this.isComplete = this.isActive
    return isReliable ? changedPaths : undefined
  }

  /** Makes the next scan a full scan. */
  invalidate(): void {
    this.isComplete = false
  }

  /** Must be called before `directory` is listed. With `reportedPath`, all its events are reported as that path. */
  watchDirectory(directory: string, stats: Stats, reportedPath?: string): void {
    if (!this.isActive || this.isPaused) return this.invalidate()
    if (!directory) this.device = stats.dev
    const path = this.workspace.resolvePath(directory)
    try {
      const isLocal = stats.dev === this.device || LOCAL_FILE_SYSTEMS.has(statfsSync(path).type)
      if (!isLocal || this.handles.size >= this.maxWatchCount) return this.close()
      const handle = watch(path, { persistent: false, encoding: 'latin1' }, (_, name) => {
        totalEventCount++
        // An event for the watched directory itself has that directory's name, and no parent reports the root.
        if (!name || (!directory && name === getBaseName(this.workspace.root))) this.invalidate()
        else if (this.changedPaths.size < this.maxEventCount)
          this.changedPaths.add(reportedPath ?? joinPath(directory, name))
      })
      this.handles.get(directory)?.close()
      this.handles.set(
        directory,
        handle.on('error', () => this.close()),
      )
    } catch (error) {
      // The parent directory reports when a missing or unreadable directory changes.
      if (!['ENOENT', 'EACCES', 'ENOTDIR'].includes(getErrorCode(error) ?? '')) this.close()
    }
  }

  unwatchDirectory(directory: string): void {
    this.handles.get(directory)?.close()
    // Removing a watch queues an event that Node discards.
    if (this.handles.delete(directory)) totalEventCount++
  }

  /** Releases the watches permanently. */
  close(): void {
    for (const directory of this.handles.keys()) this.unwatchDirectory(directory)
    this.maxWatchCount = 0
    this.invalidate()
  }
}

const readLimit = (name: string): number =>
  Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8')) * LIMIT_FRACTION
