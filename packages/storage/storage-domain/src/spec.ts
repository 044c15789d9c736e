import { validateDescriptor, type KvSnapshot } from '@dsh/storage'
import type { ZodType } from 'zod'

export interface TableSpec<V = unknown> {
  readonly valueSchema: ZodType<V>
}

/** Converts stored data to the next version. It may mutate and return `data`. */
export type Migration = (data: KvSnapshot) => KvSnapshot

export interface DomainSpec {
  readonly name: string
  readonly version: number
  readonly tables: Readonly<Record<string, TableSpec>>
  /** One value beside the tables, which is `initial` until it is first set. */
  readonly global?: { readonly schema: ZodType; readonly initial: unknown }
  /** Keyed by source version. */
  readonly migrations?: Readonly<Record<number, Migration>>
}

export function domainTable<V>(valueSchema: ZodType<V>): TableSpec<V> {
  return { valueSchema }
}

/** Returns `spec`, or throws a `TypeError`, so that an invalid spec fails at import time, before any data access. */
export function defineDomain<S extends DomainSpec>(spec: S): S {
  const errorMessage = validateDescriptor({ ...spec, tables: Object.keys(spec.tables) }) ?? validateSpecFields(spec)
  if (errorMessage) throw new TypeError(errorMessage)
  return spec
}

function validateSpecFields({ name, version, tables, global, migrations = {} }: DomainSpec): string | undefined {
  for (const [table, spec] of Object.entries(tables)) {
    if (typeof spec?.valueSchema?.safeParse !== 'function')
      return `The table "${table}" of "${name}" must be domainTable(a zod schema).`
  }
  if (global?.schema.safeParse(null).success)
    return `The global schema of "${name}" must not accept null, which is stored to mean "never set".`
  if (global && !global.schema.safeParse(global.initial).success)
    return `The initial global value of "${name}" does not match its schema.`
  for (const [from, migration] of Object.entries(migrations)) {
    if (!/^\d+$/.test(from) || Number(from) >= version || typeof migration !== 'function')
      return `Migration ${from} of "${name}" must be a function, under a version before ${version}.`
  }
  return undefined
}
