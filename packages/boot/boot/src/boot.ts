import { waitWithTimeout } from '@dsh/util'
import { Context } from 'cordis'
import { checkStarted } from './diagnosis.ts'
import type { Launch } from './launch.ts'
import type { Origin } from './layers.ts'
import { Loader } from './loader.ts'
import { forwardLogs, bufferErrors, type Log } from './log.ts'
import type { BuiltinModules } from './modules.ts'
import { getProfileDirectory } from './profile.ts'
import type { Row } from './row.ts'

/** Delay after which the rows that are still starting are logged. */
const SLOW_START_MS = 10_000
/** Timeout for disposal after a failed startup. */
const ROLLBACK_TIMEOUT_MS = 2000

export interface BootOptions {
  rows: readonly Row[]
  modules: BuiltinModules
  launch: Launch
  /** Receives the tree's warnings and errors. */
  log: Log
  /** Also logs debug messages and stacks. */
  debug?: boolean
  /** Aborts startup and unloads the rows that have started. */
  signal?: AbortSignal
  /** The source of `rows`. Set it to allow reloading when the files change. */
  origin?: Origin
}

export interface Tree {
  ctx: Context
  dispose(): Promise<void>
}

/** Starts a plugin tree in this process. If a required row fails, unloads the tree and throws an `ExitError`. */
export async function boot(options: BootOptions): Promise<Tree> {
  const { rows, modules, launch, log, debug = false, signal, origin } = options
  const ctx = new Context()
  forwardLogs(ctx, log, debug)
  const flushErrors = bufferErrors(ctx)
  const loader = new Loader(ctx, {
    modules,
    home: launch.home,
    profileDir: getProfileDirectory(launch.home, launch.profile),
  })
  let resolveOrigin: (() => void) | undefined
  loader.origin = origin && new Promise((resolve) => (resolveOrigin = () => resolve(origin)))
  ctx.provide('launch', launch)
  ctx.provide('loader', loader)
  const disposeTree = async () => {
    await loader.close()
    await ctx.fiber.dispose()
  }

  try {
    await waitForStartup(loader.mount(rows), loader, log, signal)
    signal?.throwIfAborted()
    await checkStarted(loader, log)
  } catch (error) {
    flushErrors(loader.rows)
    await waitWithTimeout(ROLLBACK_TIMEOUT_MS, disposeTree())
    throw error
  }
  flushErrors(loader.rows)
  resolveOrigin?.()
  return { ctx, dispose: disposeTree }
}

/**
 * Waits until `start` settles or can no longer settle. A required row has no timeout, because it may be waiting for
 * user input.
 */
async function waitForStartup(start: Promise<void>, loader: Loader, log: Log, signal?: AbortSignal): Promise<void> {
  const { promise: cancelled, resolve } = Promise.withResolvers<void>()
  const cancelWait = (): void => resolve()
  const timer = setTimeout(() => {
    const startingRows = loader.listStarting()
    if (startingRows.length && startingRows.every(({ optional, fiber }) => optional && fiber)) return cancelWait()
    log(`still waiting for ${startingRows.map(({ id }) => `row "${id}"`).join(', ') || 'a plugin'} to start`)
  }, SLOW_START_MS).unref()
  // Once the event loop is empty, `start` can never settle.
  process.once('beforeExit', cancelWait)
  signal?.addEventListener('abort', cancelWait)
  try {
    if (!signal?.aborted) await Promise.race([start, cancelled])
  } finally {
    clearTimeout(timer)
    process.off('beforeExit', cancelWait)
    signal?.removeEventListener('abort', cancelWait)
  }
}
