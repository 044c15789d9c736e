import { setImmediate as nextTurn } from 'node:timers/promises'
import { GLOBAL, type KvChange, type KvPlan, type KvUnit } from '@dsh/storage'
import { Queue } from '@dsh/util'
import type { Batch, Domain, DomainChange, Table } from './definition.ts'
import { Transaction, requireSynchronous } from './transaction.ts'
import { DomainError } from './error.ts'
import type { Records } from './records.ts'

export interface DomainHooks {
  onChange(change: DomainChange): void
  warn(error: unknown): void
  onClose(): void
}

export class OpenDomain implements Domain {
  private readonly queue = new Queue()
  private readonly tables = new Map<string, Table<unknown>>()
  private closing: Promise<void> | undefined
  private isClosed = false
  private isRefreshQueued = false

  readonly global = {
    get: () => this.records.get(GLOBAL, GLOBAL) as never,
    set: (value: unknown) => this.put(GLOBAL, GLOBAL, value),
  }

  constructor(
    readonly name: string,
    private readonly unit: KvUnit,
    private readonly memory: Records,
    private readonly hooks: DomainHooks,
  ) {}

  table(name: string): Table<unknown> {
    if (!this.tables.has(name)) this.tables.set(name, this.createTable(name))
    return this.tables.get(name)!
  }

  batch<R>(edit: (batch: Batch) => R): Promise<R> {
    return this.write((transaction) => requireSynchronous(edit(transaction.createBatch()), 'The function of a batch'))
  }

  refresh(): Promise<void> {
    return this.write(() => {})
  }

  /** Handles a file system event. Events that arrive before the refresh starts are coalesced. */
  scheduleRefresh(): void {
    if (this.closing || this.isRefreshQueued) return
    this.isRefreshQueued = true
    const runRefresh = (): Promise<void> => {
      this.isRefreshQueued = false
      return this.commit(() => {})
    }
    this.queue.run(runRefresh).catch((error: unknown) => this.hooks.warn(error))
  }

  close(): Promise<void> {
    return (this.closing ??= this.queue.run(async () => {
      this.isClosed = true
      await this.unit.close().finally(() => this.hooks.onClose())
    }))
  }

  /** Plugins unload concurrently, so wait one event loop iteration for the owner's final writes. */
  async closeDeferred(): Promise<void> {
    await nextTurn()
    await this.close()
  }

  private get records(): Records {
    if (this.isClosed) throw this.createClosedError()
    return this.memory
  }

  private createTable(table: string): Table<unknown> {
    const getValues = (): ReadonlyMap<string, unknown> => this.records.getTable(table)
    getValues()
    return {
      get: (key) => getValues().get(key),
      entries: () => new Map(getValues()).entries(),
      keys: () => [...getValues().keys()].values(),
      get size() {
        return getValues().size
      },
      put: (key, value) => this.put(table, key, value),
      delete: (key) => this.write((transaction) => transaction.delete(table, key)),
      update: (key, edit) => this.write((transaction) => this.update(transaction, table, key, edit)),
    }
  }

  private async put(table: string, key: string, value: unknown): Promise<void> {
    // Copy `value` now, because the caller may mutate it before the write runs.
    const stored = this.records.validateRecord(table, key, value)
    return this.write((transaction) => transaction.set(table, key, stored))
  }

  private update(transaction: Transaction, table: string, key: string, edit: (value: unknown) => unknown): unknown {
    const current = transaction.get(table, key)
    if (current === undefined) {
      const message = `"${this.name}" has no record ${table}[${JSON.stringify(key)}] to update.`
      throw new DomainError('missing-key', message, { detail: { table, key } })
    }
    const next = requireSynchronous(edit(structuredClone(current)), 'The function of an update')
    const stored = this.records.validateRecord(table, key, next)
    transaction.set(table, key, stored)
    return stored
  }

  private async write<R>(edit: (transaction: Transaction) => R): Promise<R> {
    if (this.closing) throw this.createClosedError()
    return this.queue.run(() => this.commit(edit))
  }

  private async commit<R>(edit: (transaction: Transaction) => R): Promise<R> {
    let externalChanges: KvChange[] = []
    let localChanges: KvChange[] = []
    let result!: R
    try {
      await this.transact((changeSet) => {
        externalChanges = this.records.diffChanges(changeSet)
        this.records.apply(externalChanges)
        const transaction = new Transaction(this.records)
        try {
          result = edit(transaction)
        } finally {
          localChanges = transaction.finish()
        }
        return localChanges
      })
    } finally {
      // Emit after the transaction, so that no listener runs while the lock is held.
      this.emitChanges(externalChanges, true)
    }
    this.records.apply(localChanges)
    this.emitChanges(localChanges, false)
    return result
  }

  /** A unit without `shared` has no other writers, and supports one record per write. */
  private async transact(plan: KvPlan): Promise<void> {
    if (this.unit.shared) return this.unit.shared.transact(plan)
    const [change, ...remaining] = plan({ changes: [], complete: false })
    if (remaining.length)
      throw new DomainError('facet-unsupported', `The backend of "${this.name}" cannot write several records at once.`)
    if (!change) return
    const { table, key, value } = change
    if (table === GLOBAL) return this.unit.setGlobal(value)
    return value === undefined ? this.unit.deleteRecord(table, key) : this.unit.putRecord(table, key, value)
  }

  private emitChanges(changes: KvChange[], external: boolean): void {
    for (const { table, key, value } of changes) {
      const operationFields =
        value === undefined ? { operation: 'deleted' as const } : { operation: 'put' as const, value }
      this.hooks.onChange({ domain: this.name, table, key, ...operationFields, external })
    }
  }

  private createClosedError(): DomainError {
    return new DomainError('closed', `The domain "${this.name}" is closed.`)
  }
}
