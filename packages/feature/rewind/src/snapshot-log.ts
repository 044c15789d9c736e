import { FileTree, toChanges, type EntryChange } from './file-tree.ts'
import type { ObjectStore } from './objects.ts'
import { getContentHash, type Change } from './state.ts'

/** A stored snapshot: the changes to its `parent`, or to an empty tree. */
interface Delta {
  parent?: string
  changes: EntryChange[]
}

/** Stores each snapshot as a delta, so that its size follows the number of changes. */
export class SnapshotLog {
  constructor(private readonly objects: ObjectStore) {}

  put(delta: Delta): string {
    return this.objects.putUnchunked(Buffer.from(JSON.stringify(delta)))
  }

  /** `depth` is the number of deltas in the snapshot `id`. */
  load(id: string): { tree: FileTree; depth: number } {
    const deltas = Array.from(this.listAncestry(id), ([, delta]) => delta).reverse()
    const tree = new FileTree()
    for (const { changes } of deltas) for (const { path, after } of changes) tree.set(path, after)
    return { tree, depth: deltas.length }
  }

  compare(beforeId: string, afterId: string): Change[] {
    if (beforeId === afterId) return []
    const merged = new Map<string, EntryChange>()
    for (const [, { parent, changes }] of this.listAncestry(afterId)) {
      for (const change of changes)
        merged.set(change.path, { ...change, after: (merged.get(change.path) ?? change).after })
      if (parent === beforeId) return toChanges(merged.values())
    }
    return toChanges(this.load(beforeId).tree.pairEntries(this.load(afterId).tree))
  }

  /** The ids of the objects that `snapshotIds` require. Corrupt snapshots are omitted. */
  collectIds(snapshotIds: ReadonlySet<string>): Set<string> {
    const ids = new Set<string>()
    for (const snapshotId of snapshotIds) {
      const delta = this.readDelta(snapshotId)
      if (!delta) continue
      ids.add(snapshotId)
      // A retained parent contributes the unchanged entries itself.
      const changes = snapshotIds.has(delta.parent ?? snapshotId) ? delta.changes : this.mergeAncestry(snapshotId, ids)
      for (const { after } of changes) {
        const hash = getContentHash(after)
        if (hash) ids.add(hash)
      }
    }
    return ids
  }

  /** Returns the latest change to each path, and adds the ids of the deltas to `ids`. */
  private mergeAncestry(snapshotId: string, ids: Set<string>): Iterable<EntryChange> {
    const latest = new Map<string, EntryChange>()
    for (let id: string | undefined = snapshotId; id;) {
      const delta: Delta | undefined = this.readDelta(id)
      ids.add(id)
      for (const change of delta?.changes ?? []) latest.getOrInsert(change.path, change)
      id = delta?.parent
    }
    return latest.values()
  }

  /** Newest first. */
  private *listAncestry(snapshotId: string): Generator<[string, Delta]> {
    for (let id: string | undefined = snapshotId; id;) {
      const delta: Delta | undefined = this.readDelta(id)
      if (!delta) throw new Error(`snapshot ${id} is missing or corrupt`)
      yield [id, delta]
      id = delta.parent
    }
  }

  private readDelta(id: string): Delta | undefined {
    const content = this.objects.has(id) ? this.objects.get(id) : undefined
    return content && (JSON.parse(content.toString()) as Delta)
  }
}
