import { getErrorMessage, Queue, freezeJson } from '@dsh/util'
import {
  validateDescriptor,
  GLOBAL,
  type KvCatalog,
  type KvChange,
  type KvDescriptor,
  type KvPlan,
  type KvSnapshot,
  type KvUnit,
  type StorageBackend,
  type StoredUnit,
} from './backend.ts'
import { StorageError } from './error.ts'

/** The store-specific part of a backend. It receives only validated input. */
export interface Driver extends KvCatalog {
  open(descriptor: KvDescriptor): Promise<DriverUnit>
  close(): void
}

/** Its calls never overlap. */
export interface DriverUnit {
  loadAll(): Promise<KvSnapshot>
  transact(plan: KvPlan): Promise<void>
  watch(listener: () => void): { close(): void }
}

/** Creates a backend around a driver that is loaded on first use. Input validation is the same for all drivers. */
export function createBackend(load: () => Promise<Driver>): StorageBackend {
  const units = new Set<KvUnit>()
  const queue = new Queue()
  let driver: Driver | undefined
  let closing: Promise<void> | undefined

  async function withDriver<T>(task: (driver: Driver) => Promise<T>): Promise<T> {
    if (closing) throw new StorageError('closed', 'The storage backend is closed.')
    return queue.run(async () => task((driver ??= await load())))
  }

  const openUnit = (descriptor: KvDescriptor): Promise<KvUnit> =>
    withDriver(async (driver) => {
      checkDescriptor(descriptor)
      const unit: KvUnit = createUnit(descriptor, await driver.open(descriptor), () => units.delete(unit))
      units.add(unit)
      return unit
    })

  const catalog: KvCatalog = {
    names: () => withDriver((driver) => driver.names()),
    describe: (name) => withDriver((driver) => driver.describe(checkName(name))),
    rewrite: (name, edit) =>
      withDriver((driver) =>
        driver.rewrite(checkName(name), (stored) => {
          const next = edit(stored)
          return next && next !== stored ? checkUnit(name, next) : next
        }),
      ),
  }

  const closeBackend = (): Promise<void> =>
    (closing ??= queue.run(async () => {
      await Promise.all([...units].map((unit) => unit.close()))
      driver?.close()
    }))

  return { kv: { open: openUnit, catalog }, close: closeBackend }
}

function createUnit(descriptor: KvDescriptor, inner: DriverUnit, onClose: () => void): KvUnit {
  const queue = new Queue()
  const watchers: { close(): void }[] = []
  let closing: Promise<void> | undefined

  function checkOpen(): void {
    if (closing) throw new StorageError('closed', `"${descriptor.name}" is closed.`)
  }
  async function enqueueTask<T>(task: () => Promise<T>): Promise<T> {
    checkOpen()
    return queue.run(task)
  }
  async function writeChange(change: KvChange): Promise<void> {
    checkOpen()
    const checked = checkChange(descriptor, change)
    return enqueueTask(() => inner.transact(() => [checked]))
  }

  return {
    loadAll: () => enqueueTask(() => inner.loadAll()),
    putRecord: async (table, key, value) => writeChange({ table, key, value: checkJson(value) }),
    deleteRecord: (table, key) => writeChange({ table, key, value: undefined }),
    setGlobal: async (value) => writeChange({ table: GLOBAL, key: GLOBAL, value: checkJson(value) }),
    close: () =>
      (closing ??= queue.run(() => {
        for (const watcher of watchers) watcher.close()
        onClose()
      })),
    shared: {
      transact: (plan) =>
        enqueueTask(() =>
          inner.transact((changeSet) => plan(changeSet).map((change) => checkChange(descriptor, change))),
        ),
      watch(listener) {
        checkOpen()
        watchers.push(inner.watch(listener))
      },
    },
  }
}

const createMalformedError = (message: string): StorageError => new StorageError('malformed-medium', message)

function checkDescriptor(descriptor: Omit<KvDescriptor, 'hasGlobal'>): void {
  const errorMessage = validateDescriptor(descriptor)
  if (errorMessage) throw createMalformedError(errorMessage)
}

function checkName(name: string): string {
  checkDescriptor({ name, version: 0, tables: [] })
  return name
}

function checkUnit(name: string, { version, tables, global = null }: StoredUnit): StoredUnit {
  checkDescriptor({ name, version, tables: Object.keys(tables) })
  // Validate each record separately, so that the depth limit is the same as in `putRecord`.
  const copies = Object.entries(tables).map(([table, records]) => {
    const entries = Object.entries(records).map(([key, value]) => [key, checkJson(value)] as const)
    return [table, Object.fromEntries(entries)] as const
  })
  return { version, tables: Object.fromEntries(copies), global: checkJson(global) }
}

function checkChange({ name, tables, hasGlobal }: KvDescriptor, { table, key, value }: KvChange): KvChange {
  if (typeof key !== 'string') throw createMalformedError(`A key in "${name}" must be a string.`)
  if (table === GLOBAL && key === GLOBAL) {
    if (!hasGlobal) throw createMalformedError(`"${name}" has no global value.`)
  } else if (!tables.includes(table)) throw createMalformedError(`"${name}" has no table "${table}".`)
  return { table, key, value: value === undefined ? value : checkJson(value) }
}

function checkJson(value: unknown): unknown {
  try {
    return freezeJson(value)
  } catch (error) {
    throw createMalformedError(`The value is invalid: ${getErrorMessage(error)}.`)
  }
}
