import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CodedError, getErrorCode, getErrorMessage, toSingleLine } from '@dsh/util'
import type { Database } from 'better-sqlite3'

export type { Database as Sqlite, Statement as SqliteStatement } from 'better-sqlite3'

export interface SqliteOptions {
  /** `wal` by default. The others suit file systems without shared memory, such as network mounts. */
  journalMode?: 'wal' | 'delete' | 'truncate' | 'persist'
  /** `full`, the default, makes commits durable on power loss. `normal` suffices for data that can be rebuilt. */
  synchronous?: 'full' | 'normal'
}

export const SQLITE_FIX = 'Install dsh again with its optional dependencies (in a clone: "npm run setup").'

/** How long a statement waits for another connection's lock. */
const BUSY_TIMEOUT_MS = 10_000

/** Opens or creates a database of mode 0600, or `:memory:`. Imports SQLite on the first call. */
export async function openSqlite(path: string, options: SqliteOptions = {}): Promise<Database> {
  const Sqlite = await loadSqlite()
  // Journals inherit the file's mode. Closing a descriptor of an open database would release this process's locks.
  if (path !== ':memory:' && !existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    closeSync(openSync(path, 'a', 0o600))
  }
  const database = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS })
  try {
    // Switching to WAL ignores the busy timeout, so one of two processes that open a new file fails immediately.
    await retryWhileBusy(() => database.pragma(`journal_mode = ${options.journalMode ?? 'wal'}`))
    database.pragma(`synchronous = ${options.synchronous ?? 'full'}`)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** Retries `task` on `SQLITE_BUSY` until the busy timeout expires. */
export async function retryWhileBusy<T>(task: () => T): Promise<T> {
  const deadline = Date.now() + BUSY_TIMEOUT_MS
  for (let backoff = 2; ; backoff = Math.min(backoff * 2, 20)) {
    try {
      return task()
    } catch (error) {
      if (!getErrorCode(error)?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error
    }
    await sleep(Math.random() * backoff)
  }
}

async function loadSqlite(): Promise<typeof import('better-sqlite3')> {
  try {
    const { default: Sqlite } = await import('better-sqlite3')
    // The native addon, which may be missing, loads when the first database is opened.
    new Sqlite(':memory:').close()
    return Sqlite
  } catch (cause) {
    const reason = toSingleLine(getErrorMessage(cause), 120)
    throw new CodedError('NO_SQLITE', `SQLite cannot load (${reason}). ${SQLITE_FIX}`, { cause })
  }
}
