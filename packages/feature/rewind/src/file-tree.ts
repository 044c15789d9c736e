import { getBaseName, getParentPath, joinPath } from './paths.ts'
import { isSameState, type Change, type Content, type Skipped, type State } from './state.ts'

/** A `stamp` of 0 is an untrusted fingerprint, so the next scan reads the file again. */
export type FileEntry = Content & { stamp: number }
/** `isPartial` marks a skipped directory with too many entries to detect every change. */
export type Entry = FileEntry | { kind: 'folder'; mode: number } | (Skipped & { isPartial?: boolean })

export interface EntryChange {
  path: string
  before?: Entry
  after?: Entry
}

/** The entries of a workspace, in memory. */
export class FileTree {
  private readonly directories = new Map<string, Map<string, Entry>>()
  readonly partialPaths = new Set<string>()

  get(path: string): Entry | undefined {
    return this.directories.get(getParentPath(path))?.get(getBaseName(path))
  }

  /** An undefined `entry` deletes `path`, but not its descendants. */
  set(path: string, entry: Entry | undefined): void {
    const parent = getParentPath(path)
    const children = this.directories.getOrInsertComputed(parent, () => new Map())
    if (entry) children.set(getBaseName(path), entry)
    else children.delete(getBaseName(path))
    if (!children.size) this.directories.delete(parent)
    if (entry?.kind === 'skipped' && entry.isPartial) this.partialPaths.add(path)
    else if (this.partialPaths.size) this.partialPaths.delete(path)
  }

  getChildren(directory: string): ReadonlyMap<string, Entry> | undefined {
    return this.directories.get(directory)
  }

  /** Yields each directory before its contents. */
  *listDescendants(directory = ''): Generator<[string, Entry]> {
    for (const [name, entry] of this.directories.get(directory) ?? []) {
      const path = joinPath(directory, name)
      yield [path, entry]
      if (entry.kind === 'folder') yield* this.listDescendants(path)
    }
  }

  /** The differences from this tree to `other`, including unchanged paths. */
  *pairEntries(other: FileTree): Generator<EntryChange> {
    for (const [path, before] of this.listDescendants()) yield { path, before, after: other.get(path) }
    for (const [path, after] of other.listDescendants()) if (!this.get(path)) yield { path, after }
  }
}

/** Omits the `entryChanges` that changed only a fingerprint. */
export function toChanges(entryChanges: Iterable<EntryChange>): Change[] {
  const changes = Iterator.from(entryChanges)
    .filter(({ before, after }) => !isSameState(before, after))
    .map(({ path, before, after }) => ({ path, before: before && toState(before), after: after && toState(after) }))
    .toArray()
  // A skipped directory's contents are unknown, and must not be reported as created or deleted.
  const skippedPaths = new Set(
    changes
      .filter(({ before, after }) => before?.kind === 'skipped' || after?.kind === 'skipped')
      .map(({ path }) => path),
  )
  const hasSkippedAncestor = (path: string): boolean =>
    path !== '' && (skippedPaths.has(getParentPath(path)) || hasSkippedAncestor(getParentPath(path)))
  return skippedPaths.size ? changes.filter(({ path }) => !hasSkippedAncestor(path)) : changes
}

function toState(entry: Entry): State {
  if (entry.kind === 'skipped') return { kind: entry.kind, reason: entry.reason, stamp: entry.stamp }
  if (entry.kind === 'folder') return entry
  return { kind: entry.kind, mode: entry.mode, hash: entry.hash, ino: entry.ino }
}
