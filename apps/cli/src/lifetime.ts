import { EXIT, ExitError } from '@dsh/boot'
import { getErrorCode, getErrorMessage, waitWithTimeout } from '@dsh/util'
import { flushOutput, reportError, printNotice } from './output.ts'

const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 }
const SIGPIPE = 13

/** Timeout for an interrupted app to finish, and separately for the plugin tree to unload. */
const GRACE_MS = 5000
/** Under a wrapper such as npm, one Ctrl-C arrives twice: from the terminal, and forwarded by the wrapper. */
const SIGNAL_DEBOUNCE_MS = 100

export interface Lifetime {
  /** Aborted by a signal, an uncaught error or a closed stdout. */
  signal: AbortSignal
  /** Sets the clean-up callback that runs before the process exits. */
  onEnd(cleanUp: () => Promise<void>): void
}

/** Runs `main`, then always cleans up, reports any error and exits the process. */
export async function runProcess(main: (lifetime: Lifetime) => Promise<number>): Promise<never> {
  const controller = new AbortController()
  const { signal } = controller
  const interrupted = new Promise((resolve) => signal.addEventListener('abort', resolve))
  watchProcess(controller)

  let cleanUp: (() => Promise<void>) | undefined
  let code: number = EXIT.failed
  const running = main({ signal, onEnd: (callback) => (cleanUp = callback) }).then(
    (result) => (code = result),
    (error: unknown) => signal.aborted || (code = reportError(error)),
  )
  await Promise.race([running, interrupted])
  if (signal.aborted) await waitWithTimeout(GRACE_MS, running)
  if (cleanUp && !(await waitWithTimeout(GRACE_MS, cleanUp()))) printNotice('a plugin did not finish unloading')

  await Promise.race([flushOutput(), interrupted])
  // A failed write emits its error on the next tick.
  await new Promise((resolve) => process.nextTick(resolve))
  if (signal.aborted) {
    code = reportError(signal.reason)
    await waitWithTimeout(GRACE_MS, flushOutput())
  }
  process.exit(code)
}

function watchProcess(controller: AbortController): void {
  let firstSignalAt: number | undefined
  for (const [name, number] of Object.entries(SIGNALS)) {
    process.on(name, () => {
      const reason = new ExitError(128 + number, `stopped by ${name}`)
      firstSignalAt ??= Date.now()
      if (Date.now() - firstSignalAt > SIGNAL_DEBOUNCE_MS) process.exit(reportError(reason))
      controller.abort(reason)
    })
  }
  // Unhandled rejections arrive here too.
  process.on('uncaughtException', (error) => (controller.signal.aborted ? reportError(error) : controller.abort(error)))
  process.stdout.on('error', (error) => {
    const code = getErrorCode(error) === 'EPIPE' ? 128 + SIGPIPE : EXIT.failed
    controller.abort(new ExitError(code, `cannot write to stdout: ${getErrorMessage(error)}`))
  })
  // A stderr error cannot be reported, and is not fatal.
  process.stderr.on('error', () => {})
}
