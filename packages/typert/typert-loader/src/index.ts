import type { LoaderEntry } from '@dsh/boot'
import type { HostContribution } from '@dsh/typert-protocol'
import type {} from '@dsh/typert-registry'
import { type Disposer, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'

export const name = 'typert-loader'
export const inject = ['loader', 'typert']

/** Keeps the `./typert` of each package registered for as long as one of the package's rows is mounted. */
export async function apply(ctx: Context): Promise<void> {
  const { loader, typert } = ctx
  const visitedFibers = new WeakSet<object>()
  const registered = new Map<HostContribution, { rows: Set<LoaderEntry>; unregister: Disposer }>()

  async function registerRow(activeRow: LoaderEntry): Promise<void> {
    try {
      const module = (await loader.importSubpath(activeRow.row, 'typert')) as { TYPERT: HostContribution } | undefined
      if (!module || !activeRow.fiber) return
      const entry = registered.get(module.TYPERT) ?? { rows: new Set(), unregister: typert.register(module.TYPERT) }
      entry.rows.add(activeRow)
      registered.set(module.TYPERT, entry)
    } catch (cause) {
      const errorMessage = `cannot register the remote methods of row "${activeRow.id}": ${getErrorMessage(cause)}`
      // If the row kept running, its methods would be served without type validation.
      // The unload is not awaited: it waits for the row's dependants, which may be waiting for this.
      loader.unload(activeRow.id).catch((error) => ctx.logger.error(error))
      if (!activeRow.optional) throw new Error(errorMessage, { cause })
      ctx.logger.warn(errorMessage)
    }
  }

  async function reconcileRows(): Promise<void> {
    // A row's `fiber` is assigned only after Cordis has emitted `internal/plugin`.
    await Promise.resolve()
    for (const [contribution, { rows, unregister }] of registered) {
      if ([...rows].some(({ fiber }) => fiber?.uid)) continue
      registered.delete(contribution)
      unregister()
    }
    const newRows = loader.rows.filter(({ fiber }) => fiber?.uid && !visitedFibers.has(fiber))
    for (const { fiber } of newRows) visitedFibers.add(fiber!)
    const failure = (await Promise.allSettled(newRows.map(registerRow))).find(
      (outcome) => outcome.status === 'rejected',
    )
    if (failure) throw failure.reason
  }

  const first = reconcileRows()
  typert.trackRegistration(first)
  ctx.on('internal/plugin', () => typert.trackRegistration(reconcileRows().catch((error) => ctx.logger.error(error))), {
    global: true,
  })
  await first
}
