import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import type { LogTail, SessionPersistence } from '@dsh/session-persistence'
import { getErrorCode } from '@dsh/util'
import type { Tables } from './tables.ts'

/** Approximate number of events per transaction, so that other tasks and processes are not blocked. */
const BATCH_EVENTS = 5000
/** Approximate number of bytes per full-text indexing transaction. */
const BATCH_BYTES = 2_000_000

interface Job {
  tables: Tables
  logs: SessionPersistence
  warn: (error: unknown) => void
  /** Aborts between transactions. The next update resumes from there. */
  signal: AbortSignal
}

/** Updates the index, reading only new events. */
export async function updateIndex(job: Job): Promise<void> {
  const { tables, logs } = job
  const { cursor: previousCursor, unreadable } = tables.progress
  const { ids, cursor, count } = await logs.changes(previousCursor)
  // A log with a running turn may grow, or be truncated by a crash, without a journal entry.
  if (ids) await indexSessions(job, [...new Set([...tables.listIds('running'), ...ids])])
  if (!ids || tables.countSessions() + unreadable !== count) {
    const storedIds = (await logs.list()).map(({ id }) => id).reverse()
    await indexSessions(job, [...new Set([...storedIds, ...tables.listIds('all')])])
  } else if (cursor === previousCursor) return
  tables.progress = { cursor, unreadable: count - tables.countSessions() }
}

/** Adds all pending entries to the full-text index. */
export async function updateFullTextIndex(tables: Tables, signal: AbortSignal): Promise<void> {
  while (tables.hasPending) {
    tables.runTransaction(() => tables.indexPending(BATCH_BYTES))
    await yieldToEventLoop(undefined, { signal })
  }
}

async function indexSessions({ tables, logs, warn, signal }: Job, ids: string[]): Promise<void> {
  const batch: { id: string; position: string | undefined; tail: LogTail | undefined }[] = []
  let eventCount = 0
  const commitBatch = (): void =>
    tables.runTransaction(() => {
      for (const { id, position, tail } of batch.splice(0)) {
        // Another process may have indexed this session concurrently.
        if (tables.getPosition(id) !== position) continue
        try {
          tables.runTransaction(() => (tail ? tables.add(id, tail) : tables.remove(id)))
        } catch (cause) {
          if (getErrorCode(cause)?.startsWith('SQLITE')) throw cause
          warn(
            new Error(`Session ${id} contains a malformed event, and is excluded from lists and searches`, { cause }),
          )
        }
      }
    })

  for (const id of ids) {
    const position = tables.getPosition(id)
    const tail = (await logs.tail(id, position).catch(warn)) || undefined
    if (tail && !tail.fromStart && !tail.events.length) continue
    batch.push({ id, position, tail })
    eventCount += tail?.events.length ?? 0
    if (eventCount < BATCH_EVENTS) continue
    commitBatch()
    eventCount = 0
    await yieldToEventLoop(undefined, { signal })
  }
  if (batch.length) commitBatch()
}
