import {
  createVersionMismatchError,
  type BackendRegistry,
  type KvFacet,
  type KvUnit,
  type StoredUnit,
} from '@dsh/storage'
import { getErrorCode, isRecord } from '@dsh/util'
import { OpenDomain, type DomainHooks } from './domain.ts'
import { requireSynchronous } from './transaction.ts'
import { DomainError } from './error.ts'
import { checkRoute } from './routing.ts'
import { Records } from './records.ts'
import type { DomainSpec } from './spec.ts'

export async function openDomain(
  spec: DomainSpec,
  backends: BackendRegistry,
  route: string,
  hooks: DomainHooks,
): Promise<OpenDomain> {
  const { kv } = backends.get(route)
  if (!kv) throw new DomainError('facet-unsupported', `"${spec.name}" is routed to "${route}", which has no kv facet.`)
  await checkRoute(backends, spec.name, route)
  const unit = await openUnit(kv, spec)
  try {
    const domain = new OpenDomain(spec.name, unit, new Records(spec, await unit.loadAll()), hooks)
    watchUnit(unit, domain, hooks)
    return domain
  } catch (error) {
    await unit.close()
    throw error
  }
}

async function openUnit(kv: KvFacet, spec: DomainSpec): Promise<KvUnit> {
  const { name, version, tables, global, migrations } = spec
  const descriptor = { name, version, tables: Object.keys(tables), hasGlobal: global !== undefined }
  try {
    return await kv.open(descriptor)
  } catch (error) {
    if (getErrorCode(error) !== 'version-mismatch' || !migrations) throw error
    if (!kv.catalog)
      throw new DomainError('facet-unsupported', `The backend of "${name}" cannot migrate it.`, { cause: error })
    // Check the version again, because another process may have migrated the unit concurrently.
    await kv.catalog.rewrite(name, (stored) =>
      stored && stored.version < version ? migrateUnit(spec, stored) : stored,
    )
    return kv.open(descriptor)
  }
}

function migrateUnit(spec: DomainSpec, { version: from, ...stored }: StoredUnit): StoredUnit {
  let data = stored
  for (let version = from; version < spec.version; version++) {
    const step = spec.migrations?.[version]
    if (!step) throw createVersionMismatchError(spec.name, from, spec.version)
    const label = `Migration ${version} of "${spec.name}"`
    data = requireSynchronous(step(data), label)
    if (!isRecord(data?.tables) || !Object.values(data.tables).every(isRecord) || data.global === undefined)
      throw new TypeError(`${label} must return { tables, global }.`)
  }
  const undeclaredTable = Object.keys(data.tables).find(
    (table) => !Object.hasOwn(spec.tables, table) && Object.keys(data.tables[table]!).length,
  )
  if (undeclaredTable)
    throw new TypeError(
      `The migrations of "${spec.name}" leave records in "${undeclaredTable}", which is not one of its tables.`,
    )
  // Validate the result before it replaces the stored data.
  new Records(spec, structuredClone(data))
  return { ...data, version: spec.version }
}

function watchUnit({ shared }: KvUnit, domain: OpenDomain, hooks: DomainHooks): void {
  if (!shared) return
  try {
    shared.watch(() => domain.scheduleRefresh())
  } catch (error) {
    // The OS limits the number of watchers. Writes and `refresh` still load external changes.
    hooks.warn(error)
  }
  // Load the changes made between `loadAll` and `watch`.
  domain.scheduleRefresh()
}
