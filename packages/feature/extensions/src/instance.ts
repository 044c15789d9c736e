import { Console } from 'node:console'
import { once } from 'node:events'
import { Writable } from 'node:stream'
import { runInNewContext } from 'node:vm'
import type { Agent } from '@dsh/agent'
import { createScope, isWithinFiber, STATE, type Scope } from '@dsh/boot'
import type {} from '@dsh/tools'
import { isRecord, waitWithTimeout } from '@dsh/util'
import { type Context, type Fiber, Logger, type Plugin } from 'cordis'
import type { PluginVersion } from './index.ts'
import { guardListeners } from './listeners.ts'
import { compilePlugin, formatPluginError, INJECTED_GLOBALS } from './source.ts'
import { findPluginFilename, runOutsidePlugins, type ErrorScope, createErrorScope } from './uncaught-errors.ts'

/** Synchronous plugin code blocks the event loop of the entire process. */
const SYNC_TIMEOUT_MS = 2000
const START_TIMEOUT_MS = 10_000
const STOP_TIMEOUT_MS = 3000

type Callback = (...args: unknown[]) => unknown

export interface InstanceHost {
  /** Has `loader` and `tools`. */
  ctx: Context
  agent: Agent
  appendOutput(text: string): void
  /** Called at most once, for an uncaught error after the plugin has started. */
  onError(errorMessage: string): void
}

/** One run of approved code in the dsh process. It handles accidental errors, but is not a sandbox. */
export class PluginInstance {
  /** The names of the tools registered during startup. */
  tools: string[] = []
  private readonly scope: Scope
  private readonly errorScope: ErrorScope
  private readonly timers = new Set<NodeJS.Timeout>()
  private onFailure: ((errorMessage: string) => void) | undefined
  private readonly stopController = new AbortController()

  constructor(
    readonly source: PluginVersion,
    private readonly host: InstanceHost,
  ) {
    this.errorScope = createErrorScope((error) => this.handleError(error))
    // Under the root, it gets only the services that it injects, as it will once it is a bundle.
    this.scope = createScope(host.ctx.root, host.agent)
  }

  /** Resolves to an error message if startup failed, in which case the plugin has been disposed. */
  async start(): Promise<string | undefined> {
    const { ctx, agent } = this.host
    const previousTools = ctx.tools.getVisibleTools(agent)
    let errorMessage: string | undefined
    const failed = new Promise<void>((resolve) => (this.onFailure = (text) => resolve(void (errorMessage = text))))
    const mounted = this.mount().catch((error: unknown) => this.handleError(error))
    if (!(await waitWithTimeout(START_TIMEOUT_MS, Promise.race([mounted, failed])))) {
      errorMessage = `apply did not finish within ${START_TIMEOUT_MS / 1000} s`
    }
    if (errorMessage !== undefined) {
      await this.stop()
      return errorMessage
    }
    this.onFailure = (text) => this.host.onError(text)
    this.tools = [...ctx.tools.getVisibleTools(agent)]
      .filter(([name, tool]) => previousTools.get(name) !== tool)
      .map(([name]) => name)
    return undefined
  }

  async stop(): Promise<void> {
    this.stopController.abort()
    this.onFailure = undefined
    this.errorScope.end()
    await waitWithTimeout(STOP_TIMEOUT_MS, this.errorScope.run(this.scope.dispose))
    this.timers.forEach(clearTimeout)
  }

  private async mount(): Promise<void> {
    const { ctx } = this.scope
    const globals = await this.createGlobals()
    await ctx.fiber.await()
    this.observeErrorsAndLogs(ctx)
    const createPlugin = compilePlugin(this.source.code, this.errorScope.filename)
    const plugin = this.runWithTimeout(() => createPlugin(...INJECTED_GLOBALS.map((name) => globals[name])))
    if (!isRecord(plugin) || typeof plugin.apply !== 'function') {
      throw new TypeError('the code must end with: return { inject: […], apply(ctx) { … } }')
    }
    if (typeof plugin.inject === 'string') throw new TypeError(`inject must be an array, as in ['${plugin.inject}']`)
    const apply = plugin.apply as Callback
    const { fiber } = ctx.plugin({
      ...plugin,
      name: this.source.name,
      apply: (...args: unknown[]) => {
        const result = this.runWithTimeout(() => apply(...args))
        // Cordis disposes a plugin only after `apply` settles, and `result` may never settle.
        return result instanceof Promise
          ? Promise.race([result, once(this.stopController.signal, 'abort').then(() => {})])
          : result
      },
    } as Plugin).ctx
    await fiber.await()
    const missing = Object.keys(fiber.inject).filter((service) => ctx.get(service) === undefined)
    if (missing.length) throw new Error(`it injects ${missing.join(', ')}, which nothing provides`)
    // Child plugins may also fail to start.
    for (let pendingFiber; (pendingFiber = this.listFibers().find(({ inertia }) => inertia));)
      await pendingFiber.await()
  }

  private async createGlobals(): Promise<Record<(typeof INJECTED_GLOBALS)[number], unknown>> {
    const writeLog = (chunk: Buffer, _: string, done: () => void): void => (
      this.host.appendOutput(String(chunk)),
      done()
    )
    const trackTimer = (timer: NodeJS.Timeout): NodeJS.Timeout => (this.timers.add(timer), timer)
    return {
      require: await this.host.ctx.loader.createRequire(),
      console: new Console(new Writable({ write: writeLog })),
      setInterval: (callback: Callback, ms?: number, ...args: unknown[]) => {
        const timer = trackTimer(
          setInterval(() => (this.stopController.signal.aborted ? clearInterval(timer) : callback(...args)), ms),
        )
        return timer
      },
      setTimeout: (callback: Callback, ms?: number, ...args: unknown[]) => {
        const timer = trackTimer(setTimeout(() => (this.timers.delete(timer), callback(...args)), ms))
        return timer
      },
    }
  }

  private runWithTimeout(work: () => unknown): unknown {
    return this.errorScope.run((): unknown => runInNewContext('work()', { work }, { timeout: SYNC_TIMEOUT_MS }))
  }

  /** Subscribes to every source of the plugin's errors and logs. */
  private observeErrorsAndLogs(ctx: Context): void {
    const isPluginFiber = (fiber: Fiber | undefined): boolean => fiber !== undefined && isWithinFiber(fiber, ctx.fiber)
    ctx.logger.exporter({
      export: (message) => {
        if (!isPluginFiber(message.fiber?.deref())) return
        const args = message.args.map((arg: unknown) => (arg instanceof Error ? this.formatError(arg) : arg))
        this.host.appendOutput(Logger.format({ export() {} }, { ...message, args }))
      },
    })
    ctx.on('internal/status', (fiber) => {
      if (fiber.state === STATE.failed && isPluginFiber(fiber))
        fiber.await().catch((error: unknown) => this.handleError(error))
    })
    ctx.on('agent/error', ({ error }) => {
      if (findPluginFilename(error) === this.errorScope.filename) this.handleError(error)
    })
    ctx.on('tools/execute', ({ name }, next) => (this.tools.includes(name) ? this.errorScope.run(next) : next()))
    guardListeners(ctx, this.errorScope, (error) => this.handleError(error))
  }

  private listFibers(): Fiber[] {
    const { registry, fiber: scopeFiber } = this.scope.ctx
    return [...registry.values()]
      .flatMap(({ fibers }) => [...fibers])
      .filter((fiber) => isWithinFiber(fiber, scopeFiber))
  }

  private formatError(error: unknown): string {
    return formatPluginError(error, this.errorScope.filename)
  }

  private handleError(error: unknown): void {
    const { onFailure } = this
    this.onFailure = undefined
    runOutsidePlugins(() => onFailure?.(this.formatError(error)))
  }
}
