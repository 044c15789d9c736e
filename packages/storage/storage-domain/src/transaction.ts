import { GLOBAL, type KvChange } from '@dsh/storage'
import type { Batch } from './definition.ts'
import { DomainError } from './error.ts'
import type { Records } from './records.ts'

/** The uncommitted writes of one transaction, overlaid on `records`. */
export class Transaction {
  private readonly changes = new Map<string, KvChange>()
  private isFinished = false

  constructor(private readonly records: Records) {}

  get(table: string, key: string): unknown {
    const change = this.changes.get(`${table}/${key}`)
    return change ? change.value : this.records.get(table, key)
  }

  /** `value` must be validated, or `undefined` to delete the record. */
  set(table: string, key: string, value: unknown): void {
    if (this.isFinished) throw new DomainError('closed', 'This batch has ended. Write only while its function runs.')
    if (value === undefined && !this.records.getTable(table).has(key)) this.changes.delete(`${table}/${key}`)
    else this.changes.set(`${table}/${key}`, { table, key, value })
  }

  delete(table: string, key: string): boolean {
    if (this.get(table, key) === undefined) return false
    this.set(table, key, undefined)
    return true
  }

  /** Creates the object that is passed to the callback of `batch`. */
  createBatch(): Batch {
    const putRecord = (table: string, key: string, value: unknown): void =>
      this.set(table, key, this.records.validateRecord(table, key, value))
    return {
      table: (table) => ({
        get: (key) => this.get(table, key),
        put: (key, value) => putRecord(table, key, value),
        delete: (key) => this.delete(table, key),
      }),
      global: { get: () => this.get(GLOBAL, GLOBAL) as never, set: (value) => putRecord(GLOBAL, GLOBAL, value) },
    }
  }

  finish(): KvChange[] {
    this.isFinished = true
    return [...this.changes.values()]
  }
}

/** The lock cannot be held across an `await`. A promise's later writes are discarded, so its rejection is ignored. */
export function requireSynchronous<T>(result: T, label: string): T {
  if (!(result instanceof Promise)) return result
  result.catch(() => {})
  throw new TypeError(`${label} must be synchronous.`)
}
