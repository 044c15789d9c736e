import { join } from 'node:path'
import { waitWithTimeout } from '@dsh/util'
import type { Context, Fiber, Plugin } from 'cordis'
import { evaluateExpressions } from './expression.ts'
import type { Origin } from './layers.ts'
import { adaptConfig } from './bundle-compat.ts'
import {
  importSubpath,
  importPlugin,
  type InstalledPackage,
  findPackage,
  type PluginParts,
  createProfileRequire,
  type BuiltinModules,
} from './modules.ts'
import { formatLocation, type SourceLocation } from './config-error.ts'
import type { Fields, Row } from './row.ts'
import { checkConfig } from './schema.ts'

declare module 'cordis' {
  interface Context {
    loader: Loader
  }
}

/** A plugin's row, with what it inherits from its groups. */
export interface LoaderEntry extends Inherited {
  readonly id: string
  row: Row
  /** Undefined if the row is disabled or its module failed to load. */
  plugin?: PluginParts
  /** Undefined if the row has no plugin or is unloaded. */
  fiber?: Fiber
  /** The startup error. */
  error?: unknown
}

/** The state that a row inherits from its group. */
interface Inherited {
  ctx: Context
  inject: Record<string, unknown>
  /** The name of the realm of each isolated service. */
  realms: Record<string, string>
  optional: boolean
  /** The location that disabled the row or an enclosing group. */
  disabledAt?: SourceLocation
}

interface LoaderOptions {
  modules: BuiltinModules
  home: string
  profileDir: string
}

/** Cordis declares its states as a const enum, which cannot be imported. */
export const STATE = { pending: 0, loading: 1, active: 2, failed: 3 } as const

/** How long `unload` waits for a plugin that is still starting. */
const START_GRACE_MS = 1000

/** Mounts rows as plugins and tracks their state. */
export class Loader {
  rows: LoaderEntry[] = []
  /** The source of the rows. Defined only if reloading is allowed, and resolves after all rows have started. */
  origin?: Promise<Origin>
  private readonly importing = new Set<LoaderEntry>()
  private readonly configs = new WeakMap<Fiber, () => unknown>()
  private readonly realms = new Map<string, symbol>()
  /** Set when `close` is called. */
  closed = false

  constructor(
    private readonly root: Context,
    readonly options: LoaderOptions,
  ) {
    // Cordis requests the config each time a plugin starts, when the services that its expressions use are available.
    const resolveConfig = (fiber: Fiber, next: () => unknown) => (this.configs.get(fiber) ?? next)()
    root.on('internal/config', resolveConfig, { prepend: true })
  }

  /** Mounts `rows` in order. Resolves when each is active, failed or pending on a service. */
  async mount(rows: readonly Row[]): Promise<void> {
    this.rows = this.planEntries(rows)
    await Promise.all(this.rows.map((entry) => this.load(entry)))
    // Start nothing if a required row failed to load, because that row may enforce restrictions on the others.
    if (!this.rows.some(({ error, optional }) => error && !optional)) await this.applyEntries(this.rows)
  }

  /** Flattens `rows` and their groups to plugin rows, without importing or starting them. */
  planEntries(
    rows: readonly Row[],
    parent: Inherited = { ctx: this.root, inject: {}, realms: {}, optional: false },
  ): LoaderEntry[] {
    return rows.flatMap((row) => {
      const { id, inject, isolate = {}, optional = parent.optional } = row.fields
      const inherited = { ...parent, optional, inject: { ...parent.inject, ...normalizeInject(inject) } }
      try {
        if (!inherited.disabledAt && this.evaluateField(row, 'disabled', inherited.ctx))
          inherited.disabledAt = row.fieldLocations.disabled
      } catch (error) {
        return { ...inherited, id, row, error }
      }
      for (const [service, label] of Object.entries(isolate)) {
        const realm = label === true ? `${service} of ${id}` : `${service}@${label}`
        if (!this.realms.has(realm)) this.realms.set(realm, Symbol(realm))
        inherited.ctx = inherited.ctx.isolate(service, this.realms.get(realm))
        inherited.realms = { ...inherited.realms, [service]: realm }
      }
      return row.children ? this.planEntries(row.children, inherited) : { ...inherited, id, row }
    })
  }

  /** Sets `plugin` or `error` on an enabled row. `modules` override the built-in modules of the same name. */
  async load(entry: LoaderEntry, modules?: BuiltinModules): Promise<void> {
    if (entry.disabledAt || entry.error) return
    const { modules: builtinModules, profileDir } = this.options
    this.importing.add(entry)
    try {
      entry.plugin = await importPlugin(
        entry.row,
        modules ? { ...builtinModules, ...modules } : builtinModules,
        profileDir,
      )
    } catch (error) {
      entry.error = error
    } finally {
      this.importing.delete(entry)
    }
  }

  /** Replaces the tree with the loaded `rows`: unloads all other rows, then starts those that are not mounted. */
  async applyEntries(rows: LoaderEntry[]): Promise<void> {
    const removed = this.rows.filter((entry) => !rows.includes(entry))
    if (removed.length) await Promise.all(removed.map(({ id }) => this.unload(id)))
    if (this.closed) return
    this.rows = rows
    for (const entry of rows) if (entry.plugin && !entry.fiber) this.startEntry(entry, entry.plugin)
    await this.waitUntilSettled()
  }

  /** Evaluates and validates a loaded row's config in `ctx`. Throws a `ConfigError` if it is invalid. */
  resolveConfig({ id, row, plugin }: LoaderEntry, ctx: Context): unknown {
    const location = row.fieldLocations.config ?? row.location
    const input = this.evaluateField(row, 'config', ctx)
    try {
      return checkConfig(plugin?.Config, input, location, id)
    } catch (error) {
      if (!row.replaced || !plugin?.Config) throw error
      const baseConfig = this.evaluateField({ ...row, fields: { id, ...row.replaced } }, 'config', ctx)
      const { config, dropped } = adaptConfig(plugin.Config, input, baseConfig)
      if (dropped.length)
        ctx.logger.warn('%s: row "%s" ignores the config keys %s', formatLocation(location), id, dropped.join(', '))
      return checkConfig(plugin.Config, config, location, id)
    }
  }

  /** Lists the rows in the format of Cordis's loader, which bundles use to detect each other. */
  entries(): { id: string; options: Fields; disabled: boolean; fiber?: Fiber }[] {
    return this.rows.map(({ id, row, disabledAt, fiber }) => ({
      id,
      options: row.fields,
      disabled: Boolean(disabledAt),
      fiber,
    }))
  }

  /** Resolves when no row is starting. A plugin that awaits this during its own startup deadlocks. */
  await(): Promise<void> {
    return this.waitUntilSettled()
  }

  /** Creates a loader with the same options that mounts its rows under `ctx`. */
  createChild(ctx: Context): Loader {
    return new Loader(ctx, this.options)
  }

  /** Returns the rows whose module is being imported or whose plugin is initializing. */
  listStarting(): LoaderEntry[] {
    return this.rows.filter((entry) => this.importing.has(entry) || entry.fiber?.state === STATE.loading)
  }

  /** Imports the export `./<subpath>` of the package of a row's plugin. Resolves to `undefined` if there is none. */
  importSubpath(row: Row, subpath: string): Promise<unknown> {
    return importSubpath(row, subpath, this.options.modules, this.options.profileDir)
  }

  /** Creates a `require` function for code that has no source file. */
  createRequire(): Promise<NodeJS.Require> {
    return createProfileRequire(this.options.modules, this.options.profileDir)
  }

  /** Finds the installed package that contains a row's plugin. */
  findPackage(row: Row): Promise<InstalledPackage | undefined> {
    return findPackage(row, this.options.modules, this.options.profileDir)
  }

  /** Unloads the row `id`. Rows that inject its services become pending. */
  async unload(id: string): Promise<void> {
    const entry = this.rows.find((candidate) => candidate.id === id)
    const fiber = entry?.fiber
    if (!fiber) return
    entry.fiber = undefined
    // Cordis rejects the effects of a disposed plugin, so resources that it opens during startup would leak.
    if (fiber.state === STATE.loading) await waitWithTimeout(START_GRACE_MS, fiber.inertia)
    const isStalled = fiber.state === STATE.loading
    const disposal = fiber.dispose()
    if (!isStalled) await disposal
  }

  async close(): Promise<void> {
    this.closed = true
    await Promise.all(this.rows.map(({ id }) => this.unload(id)))
  }

  private startEntry(entry: LoaderEntry, plugin: PluginParts): void {
    const definition = { ...plugin, inject: { ...normalizeInject(plugin.inject), ...entry.inject } } as Plugin
    // `plugin()` returns a thenable wrapper, whereas events carry the fiber itself.
    const fiber = entry.ctx.plugin(definition, entry.row.fields.config).ctx.fiber
    this.configs.set(fiber, () => this.resolveConfig(entry, fiber.ctx))
    entry.fiber = fiber
    entry.error = undefined
  }

  /** Starting a plugin can start its dependents and children, so this loops until no fiber is in transition. */
  private async waitUntilSettled(): Promise<void> {
    for (;;) {
      const fibers = [...this.root.registry.values()].flatMap((runtime) => [...runtime.fibers])
      // Exclude fibers outside the root: an ancestor may be awaiting this mount, which would deadlock.
      const transitions = fibers.flatMap((fiber) =>
        fiber.inertia && isWithinFiber(fiber, this.root.fiber) ? [fiber.inertia] : [],
      )
      if (!transitions.length) return
      await Promise.all(transitions)
    }
  }

  private evaluateField(row: Row, field: 'config' | 'disabled', ctx: Context): unknown {
    const scope = { ctx, dshHomePath: (...parts: string[]) => join(this.options.home, ...parts) }
    return evaluateExpressions(row.fields[field], scope, row.fieldLocations[field] ?? row.location, row.fields.id)
  }
}

/** Whether `fiber` is `outer` or a descendant of it. */
export function isWithinFiber(fiber: Fiber, outer: Fiber): boolean {
  const parent = fiber.parent.fiber
  return fiber === outer || (parent !== fiber && isWithinFiber(parent, outer))
}

export function normalizeInject(inject: Fields['inject']): Record<string, unknown> {
  if (Array.isArray(inject)) return Object.fromEntries(inject.map((service) => [service, null]))
  const services: Record<string, unknown> = {}
  // A class inherits its parent's services through the prototype.
  for (const service in inject) services[service] = inject[service]
  return services
}
