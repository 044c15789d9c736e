import type { ModuleLoader } from '@dsh/ui/compat'
import { getBundleName } from '@dsh/client-runtime'
import { FEATURES } from '@dsh/ui'
import { toast } from '@dsh/ui-kit'
import { getErrorMessage } from '@dsh/util'
import type { Context, Fiber, Plugin } from 'cordis'

export interface BootEntry {
  id: string
  url?: string
  error?: string
}

/** Cordis declares its states as a const enum, which cannot be imported. */
const STATE = { pending: 0, failed: 3 }
/** Time after which a plugin that still waits for a service is reported. */
const SERVICE_TIMEOUT_MS = 3000

/** Starts client plugins. A failure is reported in a toast and does not affect other plugins. */
export class Plugins {
  private readonly started = new Map<Fiber, string>()
  private modules: ModuleLoader | undefined

  constructor(private readonly ctx: Context) {
    // A plugin may fail long after it is mounted, when a service that it injects becomes available.
    ctx.on('internal/status', (fiber) => this.watchFiber(fiber), { global: true })
    ctx.on('plugin/error', (plugin, error) => this.reportFailure(plugin, error))
  }

  /** Starts the plugins that are built into the page's bundle. */
  async startFeatures(entries: readonly BootEntry[]): Promise<void> {
    await Promise.all(
      entries.filter(({ id }) => FEATURES.has(id)).map(({ id }) => this.start(id, () => FEATURES.get(id))),
    )
  }

  async startInstalled(entries: readonly BootEntry[]): Promise<void> {
    for (const { id, error } of entries) if (error) this.reportFailure(id, error)
    const clientPlugins = entries.flatMap(({ id, url }) => (url ? { id, url } : []))
    if (!clientPlugins.length) return
    await this.startClientPlugins(clientPlugins).catch((error: unknown) =>
      clientPlugins.forEach(({ id }) => this.reportFailure(id, error)),
    )
  }

  private async startClientPlugins(clientPlugins: { id: string; url: string }[]): Promise<void> {
    const { emitConnectionResets, ModuleLoader, startCompat } = await import('@dsh/ui/compat')
    const modules = (this.modules = new ModuleLoader())
    Object.assign(window, { __ModuleLoader__: modules })
    const downloads = clientPlugins.map(({ id, url }) =>
      modules.loadScript(id, url).then(
        () => [id],
        (cause: unknown) => (this.reportFailure(id, cause), []),
      ),
    )
    await startCompat(this.ctx, modules)
    // All scripts load before any factory runs, so plugins can require each other in any order.
    const starts = (await Promise.all(downloads)).flat().map((id) => this.start(id, () => modules.require(id, id)))
    const timeout = new Promise((resolve) => setTimeout(resolve, SERVICE_TIMEOUT_MS))
    await Promise.race([Promise.all(starts), timeout])
    emitConnectionResets(this.ctx)
    await timeout
    this.reportMissingServices()
  }

  private async start(id: string, evaluate: () => unknown): Promise<void> {
    try {
      const module = evaluate() as { apply?: unknown; default?: unknown } | undefined
      const plugin = (module?.apply ? module : module?.default) as
        | Partial<Record<'inject' | 'Config' | 'apply', unknown>>
        | undefined
      const apply = typeof plugin === 'function' ? plugin : plugin?.apply
      if (typeof apply !== 'function') throw new Error('it exports no apply(ctx)')
      const { fiber } = this.ctx.plugin({
        name: id,
        inject: plugin!.inject,
        Config: plugin!.Config,
        apply,
      } as Plugin).ctx
      this.started.set(fiber, id)
      await fiber.inertia
    } catch (error) {
      this.reportFailure(id, error)
    }
  }

  private watchFiber(fiber: Fiber): void {
    if (fiber.state === STATE.failed)
      fiber.await().catch((error: unknown) => this.reportFailure(getBundleName(fiber), error))
  }

  private reportMissingServices(): void {
    for (const [fiber, id] of this.started) {
      const missing = Object.keys(fiber.inject).filter((service) => !this.ctx.get(service))
      if (fiber.state === STATE.pending && missing.length)
        this.reportFailure(id, `it needs the service ${missing.join(', ')}`)
    }
  }

  private reportFailure(plugin: string, error: unknown): void {
    const errorMessage = this.modules?.formatError(plugin, error) ?? getErrorMessage(error)
    const message = this.ctx.locale.bind('runtime')('failed', { plugin, errorMessage })
    console.error(message)
    toast(message, { tone: 'error', duration: 0 })
  }
}
