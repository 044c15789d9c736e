// An in-memory storage backend. It passes `kvContract`.
import * as z from 'zod'

export const inject = ['storage']

export function apply(ctx) {
  const backend = createBackend(new Map())
  ctx.storage.backend.register('memory', backend)
  ctx.effect(() => () => backend.close())
  // Rows that open a domain at startup inject this service to wait for the backend.
  ctx.provide('memoryBackend', backend)
}

const Name = z.string().regex(/^[a-z][a-z0-9_]{0,199}$/)
const Descriptor = z.object({ name: Name, version: z.int().min(0), tables: z.array(Name) })
const Value = z.json()

/** `database` maps each unit's name to its stored data. */
export function createBackend(database) {
  let isClosed = false

  async function open(descriptor) {
    if (isClosed) throwError('closed', 'The backend is closed.')
    validateValue(Descriptor, descriptor)
    const { name, version } = descriptor
    const stored = database.get(name) ?? { version, tables: new Map(), global: 'null' }
    if (stored.version !== version) throwError('version-mismatch', `"${name}" is stored in version ${stored.version}.`)
    for (const table of descriptor.tables) if (!stored.tables.has(table)) stored.tables.set(table, new Map())
    database.set(name, stored)
    return createUnit(descriptor, stored, () => isClosed)
  }

  return { kv: { open }, close: async () => void (isClosed = true) }
}

/** Values are stored as JSON text, so that callers never share an object with `database`. */
function createUnit({ name, tables, hasGlobal }, stored, isBackendClosed) {
  let isClosed = false
  const requireOpen =
    (method) =>
    async (...args) =>
      isClosed || isBackendClosed() ? throwError('closed', `"${name}" is closed.`) : method(...args)
  const getRecords = (table) =>
    tables.includes(table)
      ? stored.tables.get(table)
      : throwError('malformed-medium', `"${name}" has no table "${table}".`)
  const loadTable = (table) => Object.fromEntries([...getRecords(table)].map(([key, text]) => [key, JSON.parse(text)]))

  return {
    loadAll: requireOpen(() => ({
      tables: Object.fromEntries(tables.map((table) => [table, loadTable(table)])),
      global: JSON.parse(stored.global),
    })),
    putRecord: requireOpen(
      (table, key, value) => void getRecords(table).set(key, JSON.stringify(validateValue(Value, value))),
    ),
    deleteRecord: requireOpen((table, key) => void getRecords(table).delete(key)),
    setGlobal: requireOpen((value) => {
      if (!hasGlobal) throwError('malformed-medium', `"${name}" has no global value.`)
      stored.global = JSON.stringify(validateValue(Value, value))
    }),
    close: async () => void (isClosed = true),
  }
}

function validateValue(schema, value) {
  const { error } = schema.safeParse(value)
  return error ? throwError('malformed-medium', z.prettifyError(error)) : value
}

/** Callers distinguish errors by `code`. */
function throwError(code, message) {
  throw Object.assign(new Error(message), { code })
}
