import { existsSync } from 'node:fs'
import { toChanges, type KvCatalog, type KvDescriptor, type Driver, type DriverUnit, type UnitInfo } from '@dsh/storage'
import { Connection, type JournalMode } from './connection.ts'
import { Rows } from './rows.ts'
import { SqliteUnit } from './unit.ts'

/** Stores all units in one database. Querying a missing database neither creates it nor imports SQLite. */
export class SqliteDriver implements Driver {
  private connection: Connection | undefined

  constructor(
    private readonly path: string,
    private readonly journalMode: JournalMode,
  ) {}

  open(descriptor: KvDescriptor): Promise<DriverUnit> {
    return this.runTransaction((db) => new SqliteUnit(db, descriptor))
  }

  async names(): Promise<string[]> {
    return this.exists()
      ? this.runTransaction((db) => db.prepareStatement<string>('SELECT name FROM units').pluck().all())
      : []
  }

  async describe(name: string): Promise<UnitInfo | undefined> {
    if (!this.exists()) return undefined
    return this.runTransaction((db) => {
      const rows = new Rows(db, name)
      const header = rows.readHeader()
      return header && { name, version: header.version, records: rows.count(), location: this.path }
    })
  }

  rewrite(name: string, edit: Parameters<KvCatalog['rewrite']>[1]): Promise<void> {
    return this.runTransaction((db) => {
      const rows = new Rows(db, name)
      const header = rows.readHeader()
      const stored = header && { version: header.version, ...rows.readSnapshot(rows.listTables(), true) }
      const next = edit(stored)
      if (next === stored) return
      rows.drop()
      if (!next) return
      rows.create(next.version)
      rows.addTables(Object.keys(next.tables))
      for (const change of toChanges(next)) rows.write(change)
    })
  }

  close(): void {
    this.connection?.close()
  }

  private exists(): boolean {
    return this.connection !== undefined || existsSync(this.path)
  }

  private async runTransaction<T>(task: (db: Connection) => T): Promise<T> {
    const db = (this.connection ??= await Connection.open(this.path, this.journalMode))
    return db.runTransaction(() => task(db))
  }
}
