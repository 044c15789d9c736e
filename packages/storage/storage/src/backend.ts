/** Unit and table names become file names and SQL identifiers. A record key is any string, and becomes neither. */
export const UNIT_NAME_RE = /^[a-z][a-z0-9_]*$/

/** Leaves room for a suffix within any file system's limit. */
export const MAX_NAME_LENGTH = 200

/** The `table` and `key` that denote a unit's global value in a change. */
export const GLOBAL = ''

/** Owns one data store. A backend omits the facets that it does not support. */
export interface StorageBackend {
  readonly kv?: KvFacet
  /** Waits for pending writes and closes every unit. Idempotent. */
  close(): Promise<void>
}

export interface KvFacet {
  /** Creates the unit if necessary. Rejects with `version-mismatch`, without changes, if it has another version. */
  open(descriptor: KvDescriptor): Promise<KvUnit>
  /** Optional. Without it, domains on this backend cannot be listed, migrated or moved. */
  readonly catalog?: KvCatalog
}

export interface KvDescriptor {
  readonly name: string
  readonly version: number
  readonly tables: readonly string[]
  readonly hasGlobal: boolean
}

export interface KvSnapshot {
  tables: Record<string, Record<string, unknown>>
  /** `null` until it is first set. */
  global: unknown
}

/** Values are opaque JSON. Each write is atomic, and durable once it resolves. After `close`, calls reject with `closed`. */
export interface KvUnit {
  /** The result includes every table of the descriptor, even if empty. */
  loadAll(): Promise<KvSnapshot>
  putRecord(table: string, key: string, value: unknown): Promise<void>
  /** Succeeds if `key` does not exist. */
  deleteRecord(table: string, key: string): Promise<void>
  setGlobal(value: unknown): Promise<void>
  close(): Promise<void>
  /** Optional. Without it, a unit supports one process and one record per write. */
  readonly shared?: KvShared
}

export interface KvChange {
  table: string
  key: string
  /** `undefined` for a record that is deleted. */
  value: unknown
}

/** External writes since this handle's last load or successful write. May include already applied changes. */
export interface KvChangeSet {
  changes: KvChange[]
  /** Whether `changes` is a full snapshot, which implies that all other records were deleted. */
  complete: boolean
}

export type KvPlan = (changeSet: KvChangeSet) => KvChange[]

export interface KvShared {
  /** Calls `plan` once under an exclusive lock, and atomically stores the changes that it returns. */
  transact(plan: KvPlan): Promise<void>
  /** Until the unit closes, calls `listener` on possible external changes. It must not keep the process alive. */
  watch(listener: () => void): void
}

export interface StoredUnit extends KvSnapshot {
  version: number
}

export interface UnitInfo {
  name: string
  version: number
  /** A global value counts as one. */
  records: number
  /** The storage location, for display. */
  location: string
}

/** Operates on entire units of any version. Queries create nothing. */
export interface KvCatalog {
  names(): Promise<string[]>
  describe(name: string): Promise<UnitInfo | undefined>
  /**
   * Replaces a unit atomically under an exclusive lock. As the argument or result of `edit`, `undefined` means no unit.
   * If `edit` throws or returns its argument, nothing is written.
   */
  rewrite(name: string, edit: (stored: StoredUnit | undefined) => StoredUnit | undefined): Promise<void>
}

/** Returns an error message if `name`, `version` or a table name is invalid. */
export function validateDescriptor({ name, version, tables }: Omit<KvDescriptor, 'hasGlobal'>): string | undefined {
  for (const part of [name, ...tables]) {
    if (typeof part !== 'string' || !UNIT_NAME_RE.test(part))
      return `The name ${JSON.stringify(part)} must match ${String(UNIT_NAME_RE)}.`
    if (part.length > MAX_NAME_LENGTH) return `A name may have ${MAX_NAME_LENGTH} characters at most.`
  }
  if (Number.isSafeInteger(version) && version >= 0) return undefined
  return `The version of "${name}" must be a whole number, 0 or more.`
}

/** Every record of a snapshot, and its global value if it has one. */
export function toChanges({ tables, global }: KvSnapshot): KvChange[] {
  const changes: KvChange[] = []
  for (const [table, records] of Object.entries(tables))
    for (const key of Object.keys(records)) changes.push({ table, key, value: records[key] })
  if (global !== null && global !== undefined) changes.push({ table: GLOBAL, key: GLOBAL, value: global })
  return changes
}
