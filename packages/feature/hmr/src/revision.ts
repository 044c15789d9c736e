import { isDeepStrictEqual } from 'node:util'
import {
  checkStarted,
  ConfigError,
  isWithinFiber,
  type LoaderEntry,
  Loader,
  formatLocation,
  type Row,
  type BuiltinModules,
  STATE,
} from '@dsh/boot'
import { waitWithTimeout } from '@dsh/util'
import type { Context, Fiber } from 'cordis'

/** Timeout for importing modules, and for unloading and starting rows. Turns are blocked meanwhile. */
const TIMEOUT_MS = 10_000

/** An atomic change from the running rows to a new set of rows. */
export class Revision {
  /** The rows that would start, or start again. */
  readonly incoming: LoaderEntry[]
  /** The rows that would unload. */
  readonly outgoing: LoaderEntry[]
  private readonly loader: Loader
  private readonly before: LoaderEntry[]
  /** What may change about a row of `after` without restarting it. */
  private readonly metadata: Pick<LoaderEntry, 'row' | 'optional' | 'disabledAt'>[]
  private readonly after: LoaderEntry[]

  /** `edited` holds the names of the modules whose code has changed. */
  constructor(loader: Loader, rows: readonly Row[], edited: ReadonlySet<string>) {
    this.loader = loader
    this.before = loader.rows
    const planned = loader.planEntries(rows)
    this.metadata = planned.map(({ row, optional, disabledAt }) => ({ row, optional, disabledAt }))
    const running = new Map(this.before.map((entry) => [entry.id, entry]))
    this.after = planned.map((next) => {
      const entry = running.get(next.id)
      const isEdited = !next.disabledAt && edited.has(next.row.fields.name!)
      return entry && !isEdited && isDeepStrictEqual(getEffectiveFields(entry), getEffectiveFields(next)) && !next.error
        ? entry
        : next
    })
    this.incoming = this.after.filter((entry) => !this.before.includes(entry) && !entry.disabledAt)
    // Resolving `name` again could load different code that the user has not confirmed.
    for (const entry of this.incoming) {
      const { name } = entry.row.fields
      if (!edited.has(name!))
        entry.plugin = this.before.find(({ row, plugin }) => plugin && row.fields.name === name)?.plugin
    }
    this.outgoing = this.before.filter((entry) => !this.after.includes(entry) && entry.fiber)
  }

  /** Throws if a row that satisfies `isPinned` would unload, including through the loss of a service. */
  assertPinnedUnaffected(isPinned: (entry: LoaderEntry) => boolean): void {
    const pinned = this.before.filter((entry) => entry.fiber && isPinned(entry))
    for (const { id, row, fiber } of this.outgoing) {
      const affectedRow = pinned.find((entry) => dependsOn(entry.fiber!, fiber!))
      if (!affectedRow) continue
      const { location, fieldLocations } = this.metadata.find((next) => next.row.fields.id === id)?.row ?? row
      const errorMessage =
        affectedRow.id === id ? 'it cannot change while dsh runs' : `changing it would stop "${affectedRow.id}"`
      throw new ConfigError({
        location: formatLocation(fieldLocations.config ?? location),
        row: id,
        message: errorMessage,
        fix: 'Restart dsh.',
      })
    }
  }

  /** Imports the incoming rows, and throws for errors that are detectable without modifying the tree. */
  async load(modules: BuiltinModules, root: Context): Promise<void> {
    const trialLoader = new Loader(root, this.loader.options)
    trialLoader.rows = this.incoming
    // An optional row may fail at its first start, but an edit must not break an active one.
    const activeIds = new Set(this.outgoing.flatMap(({ id, fiber }) => (fiber!.state === STATE.active ? id : [])))
    for (const entry of this.incoming) entry.optional &&= !activeIds.has(entry.id)
    const unloaded = this.incoming.filter(({ plugin }) => !plugin)
    await waitWithTimeout(TIMEOUT_MS, Promise.all(unloaded.map((entry) => trialLoader.load(entry, modules))))
    await checkStarted(trialLoader, () => {})
    for (const entry of this.incoming) {
      // An expression may need services that are yet to start.
      if (!entry.optional && !JSON.stringify(entry.row.fields).includes('"!!js"'))
        trialLoader.resolveConfig(entry, root)
    }
  }

  /** Changes the tree. If that throws, call `undo`. */
  async apply(warn: (message: string) => void): Promise<void> {
    await this.runRows(this.after, warn)
    this.updateMetadata()
  }

  /** Updates row metadata, since an unchanged row may have moved. Sufficient if no row starts or unloads. */
  updateMetadata(): void {
    this.loader.rows = this.after
    this.after.forEach((entry, index) => Object.assign(entry, this.metadata[index]))
  }

  /** Restores the previous rows with their previous code. */
  async undo(): Promise<void> {
    // A row that failed for the loss of a service does not start again by itself.
    const failed = this.before.filter(({ fiber }) => fiber?.state === STATE.failed)
    await Promise.all(failed.map(({ id }) => this.loader.unload(id)))
    await this.runRows(this.before, () => {})
  }

  private async runRows(rows: LoaderEntry[], warn: (message: string) => void): Promise<void> {
    const { loader } = this
    await waitWithTimeout(TIMEOUT_MS, loader.applyEntries(rows))
    if (loader.rows !== rows) throw new Error('a plugin never finished unloading')
    await checkStarted(loader, warn)
  }
}

/** The row fields that affect its plugin. */
function getEffectiveFields({ row: { fields }, inject, realms, disabledAt }: LoaderEntry): unknown {
  return disabledAt ? 'disabled' : { name: fields.name, config: fields.config, inject, realms }
}

function dependsOn(fiber: Fiber, provider: Fiber, visited = new Set<Fiber>()): boolean {
  if (isWithinFiber(fiber, provider)) return true
  if (visited.has(fiber)) return false
  visited.add(fiber)
  return Object.values(fiber.committed ?? {}).some(({ ctx }) => dependsOn(ctx.fiber, provider, visited))
}
