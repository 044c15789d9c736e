import { hash as computeDigest } from 'node:crypto'
import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import type { Entry, EntryChange } from './file-tree.ts'
import type { JournalLine } from './journal.ts'
import { ID_PATTERN } from './objects.ts'
import { joinPath } from './paths.ts'
import type { Change, State } from './state.ts'
import type { Store } from './store.ts'

interface LegacyTree {
  entries: (Entry & { name: string; tree?: string })[]
}

/**
 * Converts a store of the first format, whose `objects` directory has uncompressed files named by truncated SHA-256
 * and one tree object per directory. It is idempotent, so an interrupted conversion is run again.
 * It must precede any use of the journals' content ids, and the caller holds the store's lock.
 */
export async function upgradeStore(store: Store): Promise<void> {
  const legacyDirectory = join(store.directory, 'objects')
  if (!existsSync(legacyDirectory)) return
  const convertedIds = new Map<string, string>()

  function readLegacyObject(id: string): Buffer | undefined {
    const file = join(legacyDirectory, id)
    const content = ID_PATTERN.test(id) && existsSync(file) ? readFileSync(file) : undefined
    return content && computeDigest('sha256', content).startsWith(id) ? content : undefined
  }
  function convertState<T extends State | undefined>(state: T): T {
    if (!state || !('hash' in state)) return state
    const content = convertedIds.has(state.hash) ? undefined : readLegacyObject(state.hash)
    if (content) convertedIds.set(state.hash, store.objects.put(content))
    return { ...state, hash: convertedIds.get(state.hash) ?? state.hash }
  }
  function convertTree(id: string, directory: string): EntryChange[] {
    const content = readLegacyObject(id)
    if (!content) throw new Error(`tree ${id} is missing`)
    return (JSON.parse(content.toString()) as LegacyTree).entries.flatMap(({ name, tree, ...entry }) => {
      const path = joinPath(directory, name)
      return [{ path, after: convertState(entry) }, ...(tree ? convertTree(tree, path) : [])]
    })
  }
  function convertSnapshot(id: string): string {
    try {
      return store.snapshotLog.put({ changes: convertTree(id, '') })
    } catch {
      // Already converted, or corrupt, which a preview reports as a gap.
      return id
    }
  }
  const convertChange = <T extends Change>(change: T): T => ({
    ...change,
    before: convertState(change.before),
    after: convertState(change.after),
  })
  const convertLine = (line: JournalLine): JournalLine =>
    line.type === 'span'
      ? { ...line, changes: line.changes.map(convertChange) }
      : { ...line, paths: line.paths?.map(convertChange), tree: line.tree && convertSnapshot(line.tree) }

  const journals = store.listJournals().map((journal) => ({ journal, lines: journal.read().map(convertLine) }))
  await store.objects.syncToDisk([...convertedIds.values()])
  for (const { journal, lines } of journals) {
    // The modification time determines when the journal expires.
    const { atime, mtime } = statSync(journal.file)
    journal.replace(lines)
    utimesSync(journal.file, atime, mtime)
  }
  rmSync(legacyDirectory, { recursive: true })
}
