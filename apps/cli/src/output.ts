import { inspect } from 'node:util'
import { ConfigError, EXIT, type ExitError } from '@dsh/boot'
import { getErrorCode, errorChain, escapeControls } from '@dsh/util'

export const isDebug = process.env.DSH_DEBUG === '1'

/** Prints one notice on stderr. */
export function printNotice(text: string): void {
  // On a terminal, an app may have left a status line under the cursor.
  const clear = process.stderr.isTTY && process.env.TERM !== 'dumb' ? '\x1b[K' : ''
  process.stderr.write(`${clear}dsh: ${escapeControls(isDebug ? text : text.trim().replaceAll(/\s*\n\s*/g, ' '))}\n`)
}

/** Prints `error` on stderr, and returns the exit code. */
export function reportError(error: unknown): number {
  if (getErrorCode(error) !== 'EXIT') {
    printNotice(isDebug ? inspect(error) : `unexpected error: ${errorChain(error)} (DSH_DEBUG=1 shows the stack)`)
    return EXIT.failed
  }
  const { message, exitCode, cause } = error as ExitError
  // Each diagnostic of a `ConfigError` gets its own prefix.
  const prefixPattern = error instanceof ConfigError ? /^(?=\S)/gm : /^/
  if (message) process.stderr.write(`${escapeControls(message).replace(prefixPattern, 'dsh: ')}\n`)
  if (isDebug && cause) printNotice(inspect(cause))
  return exitCode
}

/** Resolves when stdout and stderr are flushed, because `process.exit` discards buffered output. */
export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength) await new Promise((resolve) => stream.write('', resolve))
  }
}
