import { isDeepStrictEqual } from 'node:util'
import { GLOBAL, type KvChange, type KvChangeSet, type KvSnapshot } from '@dsh/storage'
import { deepFreeze, getErrorMessage, freezeJson } from '@dsh/util'
import type { ZodType } from 'zod'
import { DomainError } from './error.ts'
import type { DomainSpec } from './spec.ts'

interface TableState {
  schema: ZodType
  values: Map<string, unknown>
}

/** A domain's in-memory records and their validation. The global value is a table with one record. */
export class Records {
  private readonly tableStates = new Map<string, TableState>()
  private readonly initial: unknown

  /** Throws `invalid-record` for the first record that violates its schema. */
  constructor(
    private readonly spec: DomainSpec,
    snapshot: KvSnapshot,
  ) {
    for (const [table, { valueSchema }] of Object.entries(spec.tables))
      this.loadTable(table, valueSchema, Object.hasOwn(snapshot.tables, table) ? snapshot.tables[table]! : {})
    if (!spec.global) return
    this.loadTable(GLOBAL, spec.global.schema, (snapshot.global ?? null) === null ? {} : { [GLOBAL]: snapshot.global })
    this.initial = this.validateRecord(GLOBAL, GLOBAL, spec.global.initial)
  }

  getTable(table: string): ReadonlyMap<string, unknown> {
    return this.getTableState(table).values
  }

  get(table: string, key: string): unknown {
    const value = this.getTableState(table).values.get(key)
    return table === GLOBAL ? (value ?? this.initial) : value
  }

  /** Validates `value` and returns the frozen copy to store. */
  validateRecord(table: string, key: string, value: unknown): unknown {
    if (typeof key !== 'string') throw this.createRecordError(table, String(key), 'a key must be a string')
    const parsed = this.parseRecord(table, key, value)
    let stored: unknown
    try {
      stored = freezeJson(parsed)
    } catch (error) {
      throw this.createRecordError(table, key, getErrorMessage(error))
    }
    // Parsing must be idempotent, or the next open would change or reject the record.
    const reparsed = this.getTableState(table).schema.safeParse(stored)
    if (reparsed.success && isDeepStrictEqual(freezeJson(reparsed.data), stored)) return stored
    throw this.createRecordError(table, key, 'the schema must parse its own output unchanged')
  }

  /** Validates `changes` and returns those that differ from memory. */
  diffChanges({ changes, complete }: KvChangeSet): KvChange[] {
    const parsed = changes.map(({ table, key, value }) => ({
      table,
      key,
      value: value === undefined ? value : deepFreeze(this.parseRecord(table, key, value)),
    }))
    const differences = parsed.filter(
      ({ table, key, value }) => !isDeepStrictEqual(this.getTable(table).get(key), value),
    )
    if (!complete) return differences
    for (const [table, { values }] of this.tableStates) {
      const present = new Set(changes.filter((change) => change.table === table).map(({ key }) => key))
      for (const key of values.keys()) if (!present.has(key)) differences.push({ table, key, value: undefined })
    }
    return differences
  }

  apply(changes: KvChange[]): void {
    for (const { table, key, value } of changes) {
      if (value === undefined) this.getTableState(table).values.delete(key)
      else this.getTableState(table).values.set(key, value)
    }
  }

  private loadTable(table: string, schema: ZodType, records: Record<string, unknown>): void {
    const values = new Map<string, unknown>()
    this.tableStates.set(table, { schema, values })
    for (const key of Object.keys(records)) values.set(key, deepFreeze(this.parseRecord(table, key, records[key])))
  }

  private getTableState(table: string): TableState {
    const tableState = this.tableStates.get(table)
    if (tableState) return tableState
    throw new TypeError(`"${this.spec.name}" has no ${table === GLOBAL ? 'global value' : `table "${table}"`}.`)
  }

  private parseRecord(table: string, key: string, value: unknown): unknown {
    const result = this.getTableState(table).schema.safeParse(value)
    if (result.success) return result.data
    const { path, message } = result.error.issues[0]!
    throw this.createRecordError(table, key, path.length ? `${path.map(String).join('.')}: ${message}` : message)
  }

  private createRecordError(table: string, key: string, reason: string): DomainError {
    const label = table === GLOBAL ? 'The global value' : `The record ${table}[${JSON.stringify(key)}]`
    const message = `${label} of "${this.spec.name}" is not valid: ${reason}.`
    return new DomainError('invalid-record', message, { detail: { table, key } })
  }
}
