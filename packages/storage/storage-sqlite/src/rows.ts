import { randomUUID } from 'node:crypto'
import { GLOBAL, type KvChange, type KvSnapshot } from '@dsh/storage'
import { createMalformedError, type Connection } from './connection.ts'

/** UTF-8 cannot encode a lone surrogate, so such a key is stored as UTF-16 bytes. */
export type StoredKey = string | Buffer
export const encodeKey = (key: string): StoredKey => (key.isWellFormed() ? key : Buffer.from(key, 'utf16le'))
export const decodeKey = (key: StoredKey): string => (typeof key === 'string' ? key : key.toString('utf16le'))

export interface Header {
  version: number
  generation: string
}

/** The rows of one unit, for use in a transaction. Only validated names are interpolated into SQL. */
export class Rows {
  private readonly physicalNames = new Map<string, string>()

  constructor(
    private readonly db: Connection,
    private readonly unit: string,
  ) {}

  readHeader(): Header | undefined {
    return this.db.prepareStatement<Header>('SELECT version, generation FROM units WHERE name = ?').get(this.unit)
  }

  listTables(): string[] {
    return this.db.prepareStatement<string>('SELECT name FROM unit_tables WHERE unit = ?').pluck().all(this.unit)
  }

  create(version: number): Header {
    const generation = randomUUID()
    this.db.prepareStatement('INSERT INTO units VALUES (?, ?, ?, NULL)').run(this.unit, version, generation)
    return { version, generation }
  }

  addTables(tables: readonly string[]): void {
    for (const table of tables) {
      if (this.listTables().includes(table)) continue
      // The table c of the unit a_b, and the table b_c of the unit a, would share a name.
      const defaultName = `u_${this.unit}_${table}`
      const isTaken = this.db.prepareStatement('SELECT 1 FROM unit_tables WHERE physical = ?').get(defaultName)
      const physical = isTaken ? `u_${this.unit}$${table}` : defaultName
      this.db.prepareStatement('INSERT INTO unit_tables VALUES (?, ?, ?)').run(this.unit, table, physical)
      this.db
        .prepareStatement(`CREATE TABLE ${this.getQuotedName(table)} (key TEXT PRIMARY KEY, value TEXT NOT NULL)`)
        .run()
    }
  }

  drop(): void {
    for (const table of this.listTables()) this.db.prepareStatement(`DROP TABLE ${this.getQuotedName(table)}`).run()
    this.physicalNames.clear()
    this.db.prepareStatement('DELETE FROM unit_tables WHERE unit = ?').run(this.unit)
    this.db.prepareStatement('DELETE FROM changes WHERE unit = ?').run(this.unit)
    this.db.prepareStatement('DELETE FROM units WHERE name = ?').run(this.unit)
  }

  count(): number {
    const countTableRows = (table: string): number =>
      this.db
        .prepareStatement<number>(`SELECT count(*) FROM ${this.getQuotedName(table)}`)
        .pluck()
        .get()!
    return this.listTables().reduce(
      (sum, table) => sum + countTableRows(table),
      this.get(GLOBAL, GLOBAL) === undefined ? 0 : 1,
    )
  }

  readSnapshot(tables: readonly string[], hasGlobal: boolean): KvSnapshot {
    const readRecords = (table: string): Record<string, unknown> => {
      const rows = this.db.prepareStatement<[StoredKey, string]>(
        `SELECT key, value FROM ${this.getQuotedName(table)} ORDER BY rowid`,
      )
      const entries = rows.raw().all()
      return Object.fromEntries(entries.map(([key, text]) => [decodeKey(key), this.parseValue(table, key, text)]))
    }
    return {
      tables: Object.fromEntries(tables.map((table) => [table, readRecords(table)])),
      global: hasGlobal ? (this.get(GLOBAL, GLOBAL) ?? null) : null,
    }
  }

  get(table: string, key: string): unknown {
    const [query, argument] =
      table === GLOBAL
        ? ['SELECT global FROM units WHERE name = ?', this.unit]
        : [`SELECT value FROM ${this.getQuotedName(table)} WHERE key = ?`, encodeKey(key)]
    const text = this.db.prepareStatement<string | null>(query).pluck().get(argument)
    return typeof text === 'string' ? this.parseValue(table, key, text) : undefined
  }

  write({ table, key, value }: KvChange): void {
    if (table === GLOBAL) {
      const text = value === undefined || value === null ? null : JSON.stringify(value)
      this.db.prepareStatement('UPDATE units SET global = ? WHERE name = ?').run(text, this.unit)
    } else if (value === undefined) {
      this.db.prepareStatement(`DELETE FROM ${this.getQuotedName(table)} WHERE key = ?`).run(encodeKey(key))
    } else {
      const upsert = `INSERT INTO ${this.getQuotedName(table)} VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value`
      this.db.prepareStatement(upsert).run(encodeKey(key), JSON.stringify(value))
    }
  }

  private getQuotedName(table: string): string {
    if (!this.physicalNames.has(table)) {
      const query = this.db.prepareStatement<string>('SELECT physical FROM unit_tables WHERE unit = ? AND name = ?')
      this.physicalNames.set(table, `"${query.pluck().get(this.unit, table)!.replaceAll('"', '""')}"`)
    }
    return this.physicalNames.get(table)!
  }

  private parseValue(table: string, key: StoredKey, text: string): unknown {
    try {
      return JSON.parse(text)
    } catch (cause) {
      const label = table === GLOBAL ? 'the global value' : `${table}[${JSON.stringify(decodeKey(key))}]`
      throw createMalformedError(this.db.path, `${label} of "${this.unit}" is not JSON`, cause)
    }
  }
}
