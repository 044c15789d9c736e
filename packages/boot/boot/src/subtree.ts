import { Context } from 'cordis'
import { checkStarted } from './diagnosis.ts'
import { isWithinFiber, type Loader } from './loader.ts'
import { bufferErrors } from './log.ts'
import { ConfigError, formatLocation } from './config-error.ts'
import type { Row } from './row.ts'

/** Mounts `rows` for the lifetime of `ctx`. If a required row fails, unloads them and throws a `ConfigError`. */
export async function mountSubtree(parent: Loader, ctx: Context, rows: readonly Row[]): Promise<void> {
  const loader = parent.createChild(ctx)
  const flushErrors = bufferErrors(ctx)
  try {
    await loader.mount(rows)
    await checkStarted(loader, (message) => ctx.logger.warn('%s', message))
    checkServiceIsolation(loader, ctx.root)
  } catch (error) {
    flushErrors(loader.rows)
    await loader.close()
    throw error
  }
  flushErrors(loader.rows)
}

/** The same rows may be mounted concurrently, so their global services would conflict. */
function checkServiceIsolation({ rows }: Loader, root: Context): void {
  for (const [service, realm] of Object.entries(root[Context.isolate])) {
    const provider = root.reflect.store[realm]?.ctx.fiber
    const entry = provider && rows.find(({ fiber }) => fiber && isWithinFiber(provider, fiber))
    if (!entry) continue
    throw new ConfigError({
      location: formatLocation(entry.row.location),
      row: entry.id,
      message: `it provides the service "${service}" to the whole tree`,
      fix: `Put it and the rows that use it in a group with "isolate: { ${service}: true }".`,
    })
  }
}
