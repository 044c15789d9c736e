import type { Stats } from 'node:fs'
import type { Entry, EntryChange, FileTree } from './file-tree.ts'
import type { IgnoreRules } from './ignore-rules.ts'
import { getBaseName, getParentPath, joinPath, listAncestors } from './paths.ts'
import { isSameState } from './state.ts'
import { TimeSlicer } from './time-slicer.ts'
import type { Watcher } from './watcher.ts'
import { getFingerprint, getMode, UNREADABLE, type Workspace } from './workspace.ts'

/** Bounds the scan of one directory on a slow disk or a network mount. */
const MAX_DIRECTORY_MS = 20_000
/** The number of entries of a skipped directory that are checked for changes. */
const MAX_CHECKED_ENTRIES = 2000

/** A file that must be read has an empty `after.hash`, and its `size`. */
export type PendingChange = EntryChange & { size?: number }

/** Compares the workspace with `tree`. It reads no file content and changes neither. */
export class Scan {
  readonly changes: PendingChange[] = []
  entryCount = 0
  /** Whether a changed file has other hard links, for which the watcher receives no event. */
  hasHardLinks = false
  private readonly startTime = Date.now()
  private readonly timeSlicer: TimeSlicer
  private readonly rulesByDirectory = new Map<string, IgnoreRules>()

  constructor(
    private readonly workspace: Workspace,
    private readonly tree: FileTree,
    private readonly watcher: Watcher,
    signal?: AbortSignal,
  ) {
    this.timeSlicer = new TimeSlicer(signal)
  }

  async scanWorkspace(): Promise<void> {
    const stats = this.workspace.stat('')
    if (stats === undefined) {
      // A command removed the workspace itself.
      this.watcher.invalidate()
      return this.removeDescendants('')
    }
    if (!stats || (await this.scanDirectory('', stats)).kind !== 'folder')
      throw new Error('the workspace cannot be read')
  }

  /** Scans only `paths` and their descendants. */
  async scanPaths(paths: Iterable<string>): Promise<void> {
    const roots = new Set(
      Array.from(paths, (path) => (getBaseName(path) === '.gitignore' ? getParentPath(path) : path)),
    )
    if (roots.has('')) return this.scanWorkspace()
    for (const path of roots) {
      if (listAncestors(path).some((parent) => roots.has(parent) || this.tree.get(parent)?.kind !== 'folder')) continue
      await this.scanEntry(path, this.tree.get(path), this.getRules(getParentPath(path)))
      if (this.timeSlicer.shouldYield) await this.timeSlicer.yieldToEventLoop()
    }
  }

  /** Returns a promise only for a directory. */
  private scanEntry(path: string, before: Entry | undefined, rules: IgnoreRules): Promise<void> | void {
    this.entryCount++
    const stats = this.workspace.stat(path)
    if (!stats) return this.recordEntry(path, before, stats === null ? UNREADABLE : undefined)
    if (this.workspace.isProtected(path)) return this.recordEntry(path, before, this.workspace.getIgnoredState(stats))
    if (stats.isDirectory()) {
      if (rules.isIgnored(path, true)) return this.recordEntry(path, before, this.summarizeDirectory(path, 'ignored'))
      if (this.workspace.largeDirectories.has(path))
        return this.recordEntry(path, before, this.summarizeDirectory(path, 'large'))
      return this.scanDirectory(path, stats).then((after) => this.recordEntry(path, before, after))
    }
    if (rules.isIgnored(path, false)) return this.recordEntry(path, before, this.workspace.getIgnoredState(stats))
    const skipped = this.workspace.getSkippedState(stats)
    if (skipped) return this.recordEntry(path, before, skipped)

    const stamp = getFingerprint(stats)
    // A file that exceeded the copy budget stays skipped until it changes.
    const isReusable = before && before.kind !== 'folder' && (before.kind !== 'skipped' || before.reason === 'large')
    if (isReusable && before.stamp === stamp) return
    if (before?.kind === 'folder') this.removeDescendants(path)
    this.hasHardLinks ||= stats.nlink > 1
    const kind = stats.isFile() ? 'file' : 'link'
    const after = {
      kind,
      mode: getMode(stats),
      ino: stats.ino,
      stamp: this.isRacy(stats) ? 0 : stamp,
      hash: '',
    } as const
    this.changes.push({ path, before, after, size: stats.size })
  }

  private async scanDirectory(path: string, stats: Stats): Promise<Entry> {
    const { workspace, changes } = this
    this.watcher.watchDirectory(path, stats)
    const names = workspace.list(path)
    if (!names) return UNREADABLE
    const rules = this.getRules(path, names.includes('.gitignore'))
    const children = this.tree.getChildren(path)
    const [changeCount, maxEntryCount] = [changes.length, this.entryCount + workspace.limits.maxFiles]
    const deadline = performance.now() + MAX_DIRECTORY_MS
    for (const name of names) {
      const subdirectoryScan = this.scanEntry(joinPath(path, name), children?.get(name), rules)
      if (subdirectoryScan) await subdirectoryScan
      const isCheckpoint = this.entryCount % 64 === 0
      if (isCheckpoint && this.timeSlicer.shouldYield) await this.timeSlicer.yieldToEventLoop()
      if (path && (this.entryCount > maxEntryCount || (isCheckpoint && performance.now() > deadline))) {
        // Discard the partial result, so that the ancestors of `path` remain within the limits.
        for (const change of changes.splice(changeCount)) this.watcher.unwatchDirectory(change.path)
        this.entryCount = maxEntryCount - workspace.limits.maxFiles
        workspace.largeDirectories.add(path)
        return this.summarizeDirectory(path, 'large')
      }
    }
    const currentNames = children && new Set(names)
    for (const [name, before] of children ?? [])
      if (!currentNames!.has(name)) this.recordEntry(joinPath(path, name), before, undefined)
    return { kind: 'folder', mode: getMode(stats) }
  }

  /** Fingerprints a skipped directory breadth-first, so that a preview can name it if a command changed it. */
  private summarizeDirectory(root: string, reason: 'ignored' | 'large'): Entry {
    const queue = [root]
    let stamp = 0
    for (const path of queue) {
      const stats = this.workspace.stat(path)
      if (!stats || this.workspace.isProtected(path)) continue
      this.entryCount++
      // Microsecond resolution, modulo 2^52 so that the sum stays exact.
      stamp = (stamp + Math.round(getFingerprint(stats) * 1000)) % 2 ** 52
      if (!stats.isDirectory() || queue.length > MAX_CHECKED_ENTRIES) continue
      this.watcher.watchDirectory(path, stats, root)
      const names = this.workspace.list(path)?.slice(0, MAX_CHECKED_ENTRIES) ?? []
      queue.push(...names.map((name) => joinPath(path, name)))
    }
    return { kind: 'skipped', reason, stamp, isPartial: queue.length > MAX_CHECKED_ENTRIES || undefined }
  }

  private recordEntry(path: string, before: Entry | undefined, after: Entry | undefined): void {
    if (isSameState(before, after)) return
    if (before?.kind === 'folder' && after?.kind !== 'folder') this.removeDescendants(path)
    if (!after) this.watcher.unwatchDirectory(path)
    this.changes.push({ path, before, after })
  }

  private removeDescendants(directory: string): void {
    for (const [path, before] of this.tree.listDescendants(directory)) {
      this.changes.push({ path, before })
      // A directory that still exists has become part of a skipped directory, which also watches it.
      if (before.kind === 'folder' && !this.workspace.stat(path)) this.watcher.unwatchDirectory(path)
    }
  }

  private getRules(directory: string, mayHaveIgnoreFile = true): IgnoreRules {
    return this.rulesByDirectory.getOrInsertComputed(directory, () => {
      if (!directory) return this.workspace.loadIgnoreRules()
      const parentRules = this.getRules(getParentPath(directory))
      return mayHaveIgnoreFile ? parentRules.loadNested(this.workspace.root, directory) : parentRules
    })
  }

  /** A recently changed file could change again within one clock tick and keep its fingerprint. */
  private isRacy({ ctimeMs }: Stats): boolean {
    return ctimeMs > this.startTime - (ctimeMs % 10 === 0 ? 2000 : 20)
  }
}
