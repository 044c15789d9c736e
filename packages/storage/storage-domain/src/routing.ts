import { isDeepStrictEqual } from 'node:util'
import {
  toChanges,
  StorageError,
  type BackendRegistry,
  type KvCatalog,
  type StoredUnit,
  type UnitInfo,
} from '@dsh/storage'
import { getErrorMessage } from '@dsh/util'
import type { StoredDomain } from './definition.ts'
import { DomainError } from './error.ts'

/** The maximum number of copy attempts when a concurrent process keeps writing to the source. */
const MAX_COPIES = 20

/** Without this check, a changed route would open an empty domain, which looks like data loss. */
export async function checkRoute(backends: BackendRegistry, name: string, route: string): Promise<void> {
  for (const [backend, catalog] of listCatalogs(backends)) {
    if (backend === route) continue
    const unitInfo = await catalog.describe(name).catch(async (error: unknown) => {
      // Ignore the error of another backend if the routed backend has the domain.
      if (!(await backends.get(route).kv?.catalog?.describe(name))) throw error
    })
    if (!unitInfo?.records) continue
    const fix = `Run "dsh storage move ${name} ${route}", or route it to ${backend} in the row storage-domain.`
    throw new StorageError('malformed-medium', `"${name}" is routed to ${route}, but has data on ${backend}. ${fix}`)
  }
}

export async function listDomains(
  backends: BackendRegistry,
  getRoute: (name: string) => string,
): Promise<StoredDomain[]> {
  const domains: StoredDomain[] = []
  for (const [backend, catalog] of listCatalogs(backends)) {
    for (const name of await catalog.names()) {
      const info = await catalog.describe(name).catch((error: unknown) => ({ name, error: getErrorMessage(error) }))
      if (info) domains.push({ ...info, backend, route: getRoute(name) })
    }
  }
  return domains.sort((a, b) => a.name.localeCompare(b.name))
}

/** Copies the domain, then deletes the source if it is unchanged. One backend always has the complete data. */
export async function moveDomain(
  backends: BackendRegistry,
  name: string,
  to: string,
  replace: boolean,
): Promise<string | undefined> {
  const target = backends.get(to).kv?.catalog
  if (!target) throw new DomainError('facet-unsupported', `Domains cannot be moved to the backend "${to}".`)
  const [from, source, info] = (await findSource(backends, name, to)) ?? []
  const targetInfo = await target.describe(name)
  if (!source || (!info?.records && targetInfo)) {
    if (targetInfo) return undefined
    throw new DomainError('missing-key', `No domain "${name}" is stored. "dsh storage list" shows those that are.`)
  }

  let copied: StoredUnit | undefined
  for (let copyCount = 0; ; copyCount++) {
    let current: StoredUnit | undefined
    await source.rewrite(name, (stored) => {
      current = isDeepStrictEqual(stored, copied) ? undefined : stored
      return current
    })
    if (!current) {
      // A concurrent move in the opposite direction may have deleted the copy as its source.
      await target.rewrite(name, (stored) => stored ?? copied)
      return from
    }
    if (copyCount === MAX_COPIES) {
      await target.rewrite(name, (stored) => (isDeepStrictEqual(stored, copied) ? undefined : stored))
      throw new DomainError('already-open', `"${name}" keeps changing. Stop the dsh that uses it, and try again.`)
    }
    await target.rewrite(name, (stored) => {
      const isOverwritable = !stored || !toChanges(stored).length || isDeepStrictEqual(stored, copied ?? current)
      if (isOverwritable || replace) return current
      const fix = `Add --replace to discard what is on ${to}, or move it to ${from} with --replace to keep that.`
      throw new StorageError('malformed-medium', `"${name}" has different data on ${from} and ${to}. ${fix}`)
    })
    copied = current
  }
}

/** Finds the backend other than `to` that has the most records of the domain. */
async function findSource(
  backends: BackendRegistry,
  name: string,
  to: string,
): Promise<[string, KvCatalog, UnitInfo] | undefined> {
  const candidates: [string, KvCatalog, UnitInfo][] = []
  for (const [backend, catalog] of listCatalogs(backends)) {
    const info = backend !== to && (await catalog.describe(name))
    if (info) candidates.push([backend, catalog, info])
  }
  return candidates.sort((a, b) => b[2].records - a[2].records)[0]
}

function listCatalogs(backends: BackendRegistry): [string, KvCatalog][] {
  return backends.names().flatMap((name) => {
    const catalog = backends.get(name).kv?.catalog
    return catalog ? [[name, catalog]] : []
  })
}
