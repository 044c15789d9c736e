import { errorChain } from '@dsh/util'
import { type Context, type Exporter, type Fiber, Logger, type Message } from 'cordis'
import type { LoaderEntry } from './loader.ts'

export type Log = (text: string) => void

const LEVEL = { warn: 1, debug: 3 }

/** Buffered errors, keyed by the fiber under which rows are starting. */
const errorBuffers = new WeakMap<Fiber, { message: Message; printMessage: (message: Message) => void }[]>()

/** Passes the tree's warnings and errors to `log`. */
export function forwardLogs(ctx: Context, log: Log, debug: boolean): void {
  const printMessage = (message: Message) => {
    const args = message.args.map((arg: unknown) => (arg instanceof Error && !debug ? errorChain(arg) : arg))
    // An error message must not be interpreted as a format string.
    if (message.args[0] instanceof Error && !debug) args.unshift('%s')
    log(Logger.format(exporter, { ...message, args }))
  }
  const exporter: Exporter = {
    levels: { default: debug ? LEVEL.debug : LEVEL.warn },
    export(message) {
      const buffer = message.args[0] instanceof Error && findErrorBuffer(message.fiber?.deref() ?? ctx.fiber)
      if (buffer) buffer.push({ message, printMessage })
      else printMessage(message)
    },
  }
  ctx.logger.exporter(exporter)
}

/**
 * Cordis logs a plugin's failure without context, and the loader reports it with its row. To avoid duplicates, errors
 * under `ctx` are buffered until the returned function receives the rows.
 */
export function bufferErrors({ fiber: outer }: Context): (rows: readonly LoaderEntry[]) => void {
  errorBuffers.set(outer, [])
  return (rows) => {
    const buffer = errorBuffers.get(outer) ?? []
    errorBuffers.delete(outer)
    const failed = rows.filter(({ error }) => error)
    const isReported = ({ fiber, args }: Message) =>
      failed.some((entry) => entry.error === args[0] || (entry.fiber && entry.fiber === fiber?.deref()))
    for (const { message, printMessage } of buffer) if (!isReported(message)) printMessage(message)
  }
}

function findErrorBuffer(fiber: Fiber): ReturnType<typeof errorBuffers.get> {
  const parent = fiber.parent.fiber
  return errorBuffers.get(fiber) ?? (parent === fiber ? undefined : findErrorBuffer(parent))
}
