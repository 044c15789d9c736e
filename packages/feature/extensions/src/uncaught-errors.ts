// An uncaught error terminates dsh and all sessions. One from a dynamic plugin must stop only that plugin.
import { AsyncLocalStorage } from 'node:async_hooks'
import { getStack } from './source.ts'

const FILENAME = /\bdynamic-plugin-\d+/
const currentFilename = new AsyncLocalStorage<string | undefined>()
const handlers = new Map<string, (error: unknown) => void>()
let scopeCount = 0

export interface ErrorScope {
  /** The filename to compile the code with, so that stack traces identify the plugin. */
  filename: string
  /** Attributes `callback` and all asynchronous work that it starts to the plugin. */
  run<T>(callback: () => T): T
  /** Ignores later errors, which come from the stopped plugin's pending work. */
  end(): void
}

export function createErrorScope(onError: (error: unknown) => void): ErrorScope {
  if (!scopeCount) process.setUncaughtExceptionCaptureCallback(routeUncaughtError)
  const filename = `dynamic-plugin-${++scopeCount}`
  handlers.set(filename, onError)
  return {
    filename,
    run: (callback) => currentFilename.run(filename, callback),
    end: () => void handlers.delete(filename),
  }
}

export const findPluginFilename = (error: unknown): string | undefined => FILENAME.exec(getStack(error))?.[0]

/** Runs dsh's handling of a plugin error without attributing it to the plugin. */
export const runOutsidePlugins = <T>(callback: () => T): T => currentFilename.run(undefined, callback)

function routeUncaughtError(error: unknown): void {
  const filename = findPluginFilename(error) ?? currentFilename.getStore()
  if (filename) handlers.get(filename)?.(error)
  else if (!process.emit('uncaughtException', error as Error)) throw error
}
