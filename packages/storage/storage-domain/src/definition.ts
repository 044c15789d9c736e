import type { UnitInfo } from '@dsh/storage'
import type {} from 'cordis'
import type { output } from 'zod'
import type { DomainSpec } from './spec.ts'

declare module 'cordis' {
  interface Context {
    storageDomain: StorageDomain
  }
  interface Events {
    /** A record changed in the backend and in memory. A listener that throws does not fail the write. */
    'domain/changed'(change: DomainChange): void
  }
}

declare module '@dsh/storage' {
  interface StorageForms {
    domain: StorageDomain
  }
}

export interface DomainChange {
  domain: string
  /** Empty for the global value, as is `key`. */
  table: string
  key: string
  operation: 'put' | 'deleted'
  value?: unknown
  /** Whether another process or a manual edit made the change. */
  external: boolean
}

export interface Routing {
  backend: string
  /** Overrides `backend`, by domain name. */
  routes?: Record<string, string>
}

export interface StorageDomain {
  readonly routing: Routing
  /** Migrates the domain if necessary, then loads and validates every record. The caller must close it. */
  open<S extends DomainSpec>(spec: S): Promise<Domain<S>>
  /** The name of the backend that a domain is routed to. */
  getRoute(name: string): string
  /** Lists the domains of every backend that has a catalog. */
  list(): Promise<StoredDomain[]>
  /**
   * Moves a domain's data to `backend`. Resolves to the source backend, or to `undefined` if nothing was moved.
   * Rejects if `backend` has different data for `name`, unless `replace` is set. Does not change the route.
   */
  move(name: string, backend: string, options?: { replace?: boolean }): Promise<string | undefined>
}

export type StoredDomain = { backend: string; route: string } & (UnitInfo | { name: string; error: string })

type TableName<S extends DomainSpec> = keyof S['tables'] & string
type TableValue<S extends DomainSpec, T extends TableName<S>> = output<S['tables'][T]['valueSchema']>
type GlobalValue<S extends DomainSpec> = S extends { global: { schema: infer Schema } } ? output<Schema> : never

/**
 * Reads return frozen values from memory. Writes are serialized: backend, then memory, then `domain/changed`.
 * Other processes' writes are loaded on a file system event, before each write, and on `refresh`.
 */
export interface Domain<S extends DomainSpec = DomainSpec> {
  readonly name: string
  table<T extends TableName<S>>(name: T): Table<TableValue<S, T>>
  readonly global: { get(): GlobalValue<S>; set(value: GlobalValue<S>): Promise<void> }
  /** Runs the synchronous `edit` on the latest data under an exclusive lock, and commits its writes atomically. */
  batch<R>(edit: (batch: Batch<S>) => R): Promise<R>
  /** Resolves when memory includes every write that any process completed before the call. */
  refresh(): Promise<void>
  /** Waits for pending writes. Later calls fail with `closed`. */
  close(): Promise<void>
}

export interface Table<V> {
  get(key: string): V | undefined
  entries(): IterableIterator<[string, V]>
  keys(): IterableIterator<string>
  readonly size: number
  put(key: string, value: V): Promise<void>
  /** Resolves to `false`, with no write and no event, if there is no such record. */
  delete(key: string): Promise<boolean>
  /** An atomic read and write, across processes too. `edit` gets a copy. Rejects with `missing-key` if there is none. */
  update(key: string, edit: (value: V) => V): Promise<V>
}

/** Reads include the batch's uncommitted writes. Reads from the domain's tables are current, but exclude them. */
export interface Batch<S extends DomainSpec = DomainSpec> {
  table<T extends TableName<S>>(name: T): BatchTable<TableValue<S, T>>
  readonly global: { get(): GlobalValue<S>; set(value: GlobalValue<S>): void }
}

export interface BatchTable<V> {
  get(key: string): V | undefined
  put(key: string, value: V): void
  delete(key: string): boolean
}
