import { selectOverBudget } from './copy-budget.ts'
import { FileTree, type Entry, type FileEntry } from './file-tree.ts'
import { pinIndexedFiles, type BlobLookup } from './git-index.ts'
import { toText } from './paths.ts'
import { Scan, type PendingChange } from './scan.ts'
import { TimeSlicer } from './time-slicer.ts'
import { Watcher } from './watcher.ts'
import { getFingerprint, UNREADABLE, type Workspace } from './workspace.ts'

/** A workspace with fewer entries is always scanned fully, which also detects writes through memory maps. */
const MIN_WATCHED_ENTRIES = 300
/** Copying fewer files is faster than starting git. */
const MIN_INDEX_LOOKUP_FILES = 200
const MIN_INDEX_LOOKUP_BYTES = 16 * 2 ** 20
/** Bounds the number of deltas that loading a snapshot reads. */
const MAX_DELTA_DEPTH = 1000
/** File contents may use this fraction of the remaining quota, which leaves space for later snapshots. */
const QUOTA_FRACTION = 0.5

/** Maintains the latest snapshot of a workspace. Callers run in the store's queue. */
export class Tracker {
  tree = new FileTree()
  private snapshotId: string | undefined
  private depth = 0
  private generation: number | undefined
  private entryCount = 0
  private rootRulesText: string | undefined
  /** The unsaved result of `prepare`. The watcher reports what has changed since. */
  private preparedChanges: PendingChange[] | undefined
  private readonly watcher: Watcher

  constructor(private readonly workspace: Workspace) {
    this.watcher = new Watcher(workspace)
  }

  get isWatching(): boolean {
    return this.watcher.isActive && this.entryCount >= MIN_WATCHED_ENTRIES
  }

  /** Makes the next snapshot a full scan. */
  invalidate(): void {
    this.watcher.invalidate()
  }

  /** Runs a pending full scan ahead of the next snapshot. It stores nothing. */
  async prepare(signal: AbortSignal): Promise<void> {
    this.loadHead()
    if (!this.watcher.isActive || this.preparedChanges) return
    const changes = await this.scan(signal)
    if (this.isWatching) this.preparedChanges = changes
  }

  /** Resolves to the id of a snapshot of the current workspace. */
  async takeSnapshot(signal?: AbortSignal): Promise<string> {
    const { store } = this.workspace
    this.loadHead()
    const { preparedChanges } = this
    this.preparedChanges = undefined
    try {
      if (!this.snapshotId) {
        await store.runLocked(async () => {
          // Git reads its index in another process while the first scan runs.
          const pinning = this.pinIndexedFiles()
          const changes = preparedChanges ?? (await this.scan(signal).finally(() => pinning))
          await this.saveChanges(changes, await pinning, signal)
        })
        if (!preparedChanges) return this.snapshotId!
      } else if (preparedChanges?.length)
        await store.runLocked(() => this.saveChanges(preparedChanges, undefined, signal))
      const changes = await this.scan(signal)
      if (changes.length) await store.runLocked(() => this.saveChanges(changes, undefined, signal))
      return this.snapshotId!
    } catch (error) {
      this.watcher.invalidate()
      throw error
    }
  }

  close(): void {
    this.watcher.close()
  }

  /** Loads the stored head at startup, and after garbage collection, which may delete the objects of `tree`. */
  private loadHead(): void {
    const { store } = this.workspace
    const { generation } = store
    if (generation === this.generation && (!this.snapshotId || store.objects.has(this.snapshotId))) return
    this.generation = generation
    this.preparedChanges = undefined
    this.watcher.invalidate()
    try {
      this.snapshotId = store.head || undefined
      ;({ tree: this.tree, depth: this.depth } = store.snapshotLog.load(this.snapshotId ?? ''))
    } catch {
      // The head is only a cache.
      this.snapshotId = undefined
      this.tree = new FileTree()
    }
  }

  private async scan(signal?: AbortSignal): Promise<PendingChange[]> {
    const changedPaths = await this.watcher.drain()
    // `.git/info/exclude` is not watched.
    const rulesText = this.workspace.loadIgnoreRules().text
    try {
      if (changedPaths && this.isWatching && rulesText === this.rootRulesText) {
        const partialScan = new Scan(this.workspace, this.tree, this.watcher, signal)
        await partialScan.scanPaths(changedPaths)
        if (!partialScan.hasHardLinks) return partialScan.changes
      }
      this.watcher.isPaused = this.rootRulesText !== undefined && this.entryCount < MIN_WATCHED_ENTRIES
      const fullScan = new Scan(this.workspace, this.tree, this.watcher, signal)
      await fullScan.scanWorkspace()
      this.entryCount = fullScan.entryCount
      this.rootRulesText = rulesText
      return fullScan.changes
    } catch (error) {
      this.watcher.invalidate()
      throw error
    }
  }

  private async saveChanges(
    changes: PendingChange[],
    findBlob: BlobLookup | undefined,
    signal?: AbortSignal,
  ): Promise<void> {
    const { store } = this.workspace
    await this.storeContents(changes, findBlob, signal)
    const isCompacted = this.depth >= MAX_DELTA_DEPTH
    const base = isCompacted ? Array.from(this.tree.listDescendants(), ([path, after]) => ({ path, after })) : []
    const parent = isCompacted ? store.snapshotLog.put({ changes: base }) : this.snapshotId
    this.snapshotId = store.snapshotLog.put({ parent, changes })
    this.depth = isCompacted ? 2 : this.depth + 1
    for (const { path, after } of changes) this.tree.set(path, after)
    store.head = this.snapshotId
  }

  /** Gives each pending file a hash, from git's index or by copying it, or marks it as skipped. */
  private async storeContents(
    changes: PendingChange[],
    findBlob: BlobLookup | undefined,
    signal?: AbortSignal,
  ): Promise<void> {
    const { limits, store } = this.workspace
    const files = changes.filter(({ size }) => size !== undefined)
    const byteCount = files.reduce((total, { size }) => total + size!, 0)
    if (files.length >= MIN_INDEX_LOOKUP_FILES || byteCount >= MIN_INDEX_LOOKUP_BYTES)
      findBlob ??= await this.pinIndexedFiles()
    const unindexedFiles = files.filter(({ path, after, size }) => {
      const entry = after as FileEntry
      entry.hash = findBlob?.(path, entry.stamp, size!) ?? ''
      return !entry.hash
    })
    const budget = Math.min(limits.maxBytes, store.quota.availableBytes * QUOTA_FRACTION)
    const skippedFiles = selectOverBudget(unindexedFiles, budget)
    const timeSlicer = new TimeSlicer(signal)
    for (const file of unindexedFiles) {
      file.after = skippedFiles.has(file) ? this.skipFile(file.path) : this.copyFile(file.path, file.after as FileEntry)
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
  }

  private copyFile(path: string, entry: FileEntry): Entry | undefined {
    const content = this.workspace.read(path, entry.kind)
    if (content) return { ...entry, hash: this.workspace.store.objects.put(content) }
    return this.workspace.stat(path) === undefined ? undefined : UNREADABLE
  }

  private skipFile(path: string): Entry | undefined {
    const stats = this.workspace.stat(path)
    return stats ? { kind: 'skipped', reason: 'large', stamp: getFingerprint(stats) } : undefined
  }

  private pinIndexedFiles(): Promise<BlobLookup> {
    return pinIndexedFiles(toText(this.workspace.root), this.workspace.store.gitObjects)
  }
}
