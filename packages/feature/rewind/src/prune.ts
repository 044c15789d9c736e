import { rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isRecording } from './history.ts'
import type { Journal, JournalLine } from './journal.ts'
import { getTotalUsage } from './quota.ts'
import { getContentHash } from './state.ts'
import type { Store } from './store.ts'
import { upgradeStore } from './upgrade.ts'

const DAY_MS = 86_400_000
/** Above this fraction of `maxStoreBytes`, the oldest sessions' snapshots are evicted. */
const EVICTION_FRACTION = 0.75

/** Returns whether a day has passed since the last pruning, and if so resets the marker's mtime. */
export function claimPruning(root: string): boolean {
  const marker = join(root, 'pruned')
  const last = statSync(marker, { throwIfNoEntry: false })?.mtimeMs
  if (last !== undefined && Date.now() - last < DAY_MS) return false
  writeFileSync(marker, '', { mode: 0o600 })
  return last !== undefined
}

/** Deletes the snapshots of sessions that have changed no file for `keepDays`, and records an `expired` gap. */
export async function pruneStore(store: Store, keepDays: number): Promise<void> {
  for (const journal of store.listJournals())
    if (Date.now() - statSync(journal.file).mtimeMs > keepDays * DAY_MS) expireJournal(journal)
  await collectGarbage(store)
}

/** Expires the least recently written journals, except `activeFiles`, while the stores in `root` are nearly full. */
export async function evictSnapshots(
  { root, maxStoreBytes }: { root: string; maxStoreBytes: number },
  stores: readonly Store[],
  activeFiles: ReadonlySet<string>,
): Promise<void> {
  const isNearlyFull = (): boolean => getTotalUsage(root) > maxStoreBytes * EVICTION_FRACTION
  if (!isNearlyFull()) return
  const candidates = stores
    .flatMap((store) =>
      store.listJournals().map((journal) => ({ store, journal, time: statSync(journal.file).mtimeMs })),
    )
    .filter(({ journal }) => !activeFiles.has(journal.file))
    .sort((a, b) => a.time - b.time)
  for (const { store, journal } of candidates) {
    await store.runExclusive(async () => {
      if (!journal.read().some(isRecording) && expireJournal(journal)) await collectGarbage(store)
    })
    if (!isNearlyFull()) return
  }
}

export async function deleteSessionSnapshots(store: Store, sessionId: string): Promise<void> {
  rmSync(store.getJournal(sessionId).file, { force: true })
  if (store.listJournals().length) await collectGarbage(store)
  else rmSync(store.directory, { recursive: true, force: true })
}

/** Returns false if `journal` has nothing to expire. */
function expireJournal(journal: Journal): boolean {
  const last = journal.read().at(-1)
  if (!last || isExpiry(last)) return false
  const { id, turn, from } = last
  journal.replace([{ type: 'span', id, turn, from, to: from, changes: [], gap: { reason: 'expired' } }])
  return true
}

const isExpiry = (line: JournalLine): boolean => line.type === 'span' && line.gap?.reason === 'expired'

/** Deletes every object that no session references. */
async function collectGarbage(store: Store): Promise<void> {
  await upgradeStore(store)
  const lines = store.listJournals().flatMap((journal) => journal.read())
  if (lines.every(isExpiry)) store.head = ''
  const snapshotIds = lines.flatMap((line) => [line.tree ?? '', (line.type === 'span' && line.endTree) || ''])
  const referencedIds = store.snapshotLog.collectIds(new Set([store.head, ...snapshotIds]))
  for (const line of lines)
    for (const { before, after } of (line.type === 'span' ? line.changes : line.paths) ?? [])
      for (const hash of [getContentHash(before), getContentHash(after)]) if (hash) referencedIds.add(hash)
  store.advanceGeneration()
  await store.objects.deleteExcept(referencedIds)
  store.quota.measureUsage()
}
