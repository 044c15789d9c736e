import { homedir } from 'node:os'
import { relative, sep } from 'node:path'
import { isInside, resolveRealPath } from '@dsh/sandbox'
import { getErrorMessage } from '@dsh/util'
import type { Gap } from './index.ts'
import type { Journal, SpanStart, RecordedChange, Span } from './journal.ts'
import { listAncestors, toBytes, toText } from './paths.ts'
import { removeTempFiles } from './restore.ts'
import { isSameState, type Change, type State } from './state.ts'
import type { Store } from './store.ts'
import { Tracker } from './tracker.ts'
import { upgradeStore } from './upgrade.ts'
import { Workspace, type Limits } from './workspace.ts'

/** Above this duration, a snapshot is refreshed before a call starts, so that it includes the user's latest changes. */
const SLOW_SNAPSHOT_MS = 50
const MAX_UNCHECKED_PATHS = 10

/** Takes and compares one workspace's snapshots. Callers run in the store's queue. */
export class Snapshots {
  readonly workspace: Workspace
  readonly tracker: Tracker
  /** Why full snapshots are disabled. */
  readonly disabledReason: Gap | undefined

  /** `directory` and the `hidden` paths must be real paths. */
  constructor(
    readonly directory: string,
    readonly store: Store,
    limits: Limits,
    hidden: readonly string[],
  ) {
    const inside = hidden.flatMap((path) => this.toRelativePath(path) ?? [])
    this.workspace = new Workspace(toBytes(directory), store, limits, inside)
    this.tracker = new Tracker(this.workspace)
    if (isInside(resolveRealPath(homedir()), directory)) this.disabledReason = { reason: 'home' }
  }

  /** Converts a real path to a workspace-relative one, or returns undefined if it is outside the workspace. */
  toRelativePath(path: string): string | undefined {
    return isInside(path, this.directory) ? toBytes(relative(this.directory, path).replaceAll(sep, '/')) : undefined
  }

  async take(signal?: AbortSignal): Promise<string> {
    if (this.disabledReason) throw new Error(`the workspace ${this.directory} is or contains the home directory`)
    return this.tracker.takeSnapshot(signal)
  }

  async takeBeforeCall(signal?: AbortSignal): Promise<string> {
    const startTime = performance.now()
    const id = await this.take(signal)
    return this.tracker.isWatching && performance.now() - startTime > SLOW_SNAPSHOT_MS ? this.take(signal) : id
  }

  /** Whether the latest snapshot excludes `path`. */
  isSkipped(path: string): boolean {
    return [...listAncestors(path), path].some((entryPath) => this.tracker.tree.get(entryPath)?.kind === 'skipped')
  }

  /** Stores the contents of `paths`, and resolves to their states and those of their ancestors. */
  async saveFiles(paths: readonly string[]): Promise<Map<string, State | undefined>> {
    return paths.length ? this.store.runLocked(() => this.workspace.inspect(paths, { save: true })) : new Map()
  }

  /** All changes since an `open` line, from any process. */
  async listChangesSince({ tree, paths = [] }: SpanStart): Promise<{ changes: Change[]; endTree?: string; gap?: Gap }> {
    const endTree = tree && (await this.take())
    const scannedChanges = tree ? this.store.snapshotLog.compare(tree, endTree!) : []
    const changes = new Map(scannedChanges.map((change) => [change.path, change]))
    const currentStates = await this.saveFiles(paths.map(({ path }) => path))
    for (const { path, before } of paths) {
      const after = currentStates.get(path)
      if (!isSameState(before, after)) changes.set(path, { path, before, after })
      else if (before?.kind !== 'folder') changes.delete(path)
    }
    const uncheckedPaths = tree ? [...this.tracker.tree.partialPaths].slice(0, MAX_UNCHECKED_PATHS) : []
    const gap: Gap = { reason: 'unchecked', detail: uncheckedPaths.map(toText).join(', ') }
    return { changes: [...changes.values()], endTree, gap: uncheckedPaths.length ? gap : undefined }
  }

  /** Reconstructs the span of an `open` line whose process exited before closing it. */
  async recoverSpan(start: SpanStart): Promise<Span> {
    try {
      const { changes } = await this.listChangesSince(start)
      if (start.rewound ?? start.undoes)
        return { ...createSpan(start, this.filterRestoredChanges(start, changes)), isPartial: true }
      return createSpan(
        start,
        changes.map((change) => ({ ...change, doubt: 'interrupted' })),
      )
    } catch (error) {
      return createSpan(start, [], toGap(error))
    }
  }

  /** Closes the spans that a killed process left open. The caller must hold the session's lock. */
  async recoverJournal(journal: Journal): Promise<void> {
    await upgradeStore(this.store)
    for (const line of journal.read()) if (line.type === 'open') journal.append(await this.recoverSpan(line))
  }

  /** A rewind records each path's target state, so any other change is external. */
  private filterRestoredChanges(start: SpanStart, changes: Change[]): RecordedChange[] {
    removeTempFiles(this.workspace, start)
    const targetStates = new Map(start.paths?.map(({ path, after }) => [path, after]))
    const isPartiallyReplaced = ({ path, before, after }: Change): boolean =>
      !after && (before?.kind === 'folder') !== (targetStates.get(path)?.kind === 'folder')
    return changes
      .filter((change) => isSameState(change.after, targetStates.get(change.path)) || isPartiallyReplaced(change))
      .map((change) => ({ ...change, isNamed: true }))
  }
}

export function createSpan(
  { id, turn, from, rewound, undoes, calls, tree }: SpanStart,
  changes: RecordedChange[],
  gap?: Gap,
): Span {
  return { type: 'span', id, turn, from, to: Date.now(), rewound, undoes, calls, tree, changes, gap }
}

export function toGap(error: unknown): Gap {
  return { reason: 'failed', detail: getErrorMessage(error) }
}
