import { realpathSync, watch } from 'node:fs'
import { openSqlite, retryWhileBusy, type Sqlite, type SqliteOptions, type SqliteStatement } from '@dsh/files'
import { StorageError } from '@dsh/storage'
import { getErrorCode, getErrorMessage } from '@dsh/util'

/** The version of the database schema, independent of unit versions. */
const STORAGE_SQLITE_SCHEMA_VERSION = 1

// A unit gets a new `generation` when it is rewritten. `changes` logs its recent writes for other processes.
const SCHEMA = `
  CREATE TABLE units (name TEXT PRIMARY KEY, version INTEGER NOT NULL, generation TEXT NOT NULL, global TEXT);
  CREATE TABLE unit_tables (unit TEXT, name TEXT, physical TEXT NOT NULL UNIQUE, PRIMARY KEY (unit, name));
  CREATE TABLE changes (unit TEXT, revision INTEGER, name TEXT, key TEXT, PRIMARY KEY (unit, revision)) WITHOUT ROWID;
  PRAGMA user_version = ${STORAGE_SQLITE_SCHEMA_VERSION};`

export type JournalMode = NonNullable<SqliteOptions['journalMode']>

export class Connection {
  private readonly statements = new Map<string, SqliteStatement>()

  private constructor(
    private readonly database: Sqlite,
    readonly path: string,
    private readonly journalMode: JournalMode,
  ) {}

  static async open(path: string, journalMode: JournalMode): Promise<Connection> {
    let database: Sqlite | undefined
    try {
      database = await openSqlite(path, { journalMode })
      // SQLite's busy handler would block the event loop.
      database.pragma('busy_timeout = 0')
      const connection = new Connection(database, path, journalMode)
      await connection.runTransaction(() => connection.ensureSchema())
      return connection
    } catch (error) {
      database?.close()
      throw translateError(path, error)
    }
  }

  /** Runs `task` once in an exclusive transaction. Locks are acquired first, so `task` cannot get `SQLITE_BUSY`. */
  async runTransaction<T>(task: () => T): Promise<T> {
    try {
      return await retryWhileBusy(() => this.database.transaction(task).exclusive())
    } catch (error) {
      throw translateError(this.path, error)
    }
  }

  prepareStatement<Row>(text: string): SqliteStatement<unknown[], Row> {
    if (!this.statements.has(text)) this.statements.set(text, this.database.prepare(text))
    return this.statements.get(text) as SqliteStatement<unknown[], Row>
  }

  /** The event fires before the commit is visible, but readers wait for the lock that the writer holds until then. */
  watch(listener: () => void): { close(): void } {
    if (this.database.memory) return { close() {} }
    const file = realpathSync(this.path) + (this.journalMode === 'wal' ? '-wal' : '')
    return watch(file, { persistent: false }, listener).on('error', listener)
  }

  close(): void {
    this.database.close()
  }

  private ensureSchema(): void {
    const version = Number(this.database.pragma('user_version', { simple: true }))
    if (version === STORAGE_SQLITE_SCHEMA_VERSION) return
    if (version !== 0) {
      const message = `${this.path} has schema version ${version}, but this dsh supports ${STORAGE_SQLITE_SCHEMA_VERSION}. Update dsh.`
      throw new StorageError('version-mismatch', message)
    }
    if (this.prepareStatement('SELECT 1 FROM sqlite_schema').get())
      throw createMalformedError(this.path, 'it belongs to another program')
    this.database.exec(SCHEMA)
  }
}

export function createMalformedError(path: string, reason: string, cause?: unknown): StorageError {
  const message = `${path} cannot be used: ${reason}. Repair it, or move it to start with empty storage.`
  return new StorageError('malformed-medium', message, { cause })
}

function translateError(path: string, error: unknown): unknown {
  return /^SQLITE_(NOTADB|CORRUPT)/.test(getErrorCode(error) ?? '')
    ? createMalformedError(path, getErrorMessage(error), error)
    : error
}
