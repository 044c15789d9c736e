import {
  toChanges,
  GLOBAL,
  createUnitRemovedError,
  createVersionMismatchError,
  type KvChange,
  type KvDescriptor,
  type KvChangeSet,
  type KvPlan,
  type KvSnapshot,
  type DriverUnit,
} from '@dsh/storage'
import type { Connection } from './connection.ts'
import { decodeKey, encodeKey, Rows, type StoredKey } from './rows.ts'

/** The number of writes that the change log retains. A process that lags by more reloads the unit. */
const LOG_LENGTH = 10_000

/** Reads external writes from the change log, so a refresh is proportional to the changes, not to the data size. */
export class SqliteUnit implements DriverUnit {
  private readonly rows: Rows
  private readonly generation: string
  private lastRevision: number

  /** To be called inside a transaction. */
  constructor(
    private readonly db: Connection,
    private readonly descriptor: KvDescriptor,
  ) {
    this.rows = new Rows(db, descriptor.name)
    this.generation = (this.rows.readHeader() ?? this.rows.create(descriptor.version)).generation
    this.lastRevision = this.getLatestRevision()
    this.rows.addTables(descriptor.tables)
  }

  loadAll(): Promise<KvSnapshot> {
    return this.db.runTransaction(() => {
      const latest = this.getLatestRevision()
      const snapshot = this.rows.readSnapshot(this.descriptor.tables, this.descriptor.hasGlobal)
      this.lastRevision = latest
      return snapshot
    })
  }

  async transact(plan: KvPlan): Promise<void> {
    this.lastRevision = await this.db.runTransaction(() => {
      const latest = this.getLatestRevision()
      const changes = plan(this.readChangeSet(latest))
      for (const change of changes) this.rows.write(change)
      return changes.length ? this.logChanges(changes, latest) : latest
    })
  }

  watch(listener: () => void): { close(): void } {
    return this.db.watch(listener)
  }

  /** Returns the latest revision. Throws if the unit's version or generation changed since it was opened. */
  private getLatestRevision(): number {
    const { name, version } = this.descriptor
    const header = this.rows.readHeader()
    if (header && header.version !== version) throw createVersionMismatchError(name, header.version, version)
    if (header?.generation !== this.generation) throw createUnitRemovedError(name)
    return (
      this.db.prepareStatement<number | null>('SELECT max(revision) FROM changes WHERE unit = ?').pluck().get(name) ?? 0
    )
  }

  private readChangeSet(latest: number): KvChangeSet {
    const { name, tables, hasGlobal } = this.descriptor
    if (latest === this.lastRevision) return { complete: false, changes: [] }
    if (latest - this.lastRevision > LOG_LENGTH)
      return { complete: true, changes: toChanges(this.rows.readSnapshot(tables, hasGlobal)) }
    const changedKeys = this.db
      .prepareStatement<{ name: string; key: StoredKey }>(
        'SELECT DISTINCT name, key FROM changes WHERE unit = ? AND revision > ?',
      )
      .all(name, this.lastRevision)
      .map((row) => ({ table: row.name, key: decodeKey(row.key) }))
      .filter(({ table }) => (table === GLOBAL ? hasGlobal : tables.includes(table)))
    return {
      complete: false,
      changes: changedKeys.map((address) => ({ ...address, value: this.rows.get(address.table, address.key) })),
    }
  }

  private logChanges(changes: KvChange[], latest: number): number {
    const { name } = this.descriptor
    const last = latest + changes.length
    const retained = changes.slice(-LOG_LENGTH)
    const insert = this.db.prepareStatement('INSERT INTO changes VALUES (?, ?, ?, ?)')
    for (const [index, { table, key }] of retained.entries())
      insert.run(name, last - retained.length + index + 1, table, encodeKey(key))
    this.db.prepareStatement('DELETE FROM changes WHERE unit = ? AND revision <= ?').run(name, last - LOG_LENGTH)
    return last
  }
}
