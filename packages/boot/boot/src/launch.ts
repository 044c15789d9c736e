import { CodedError, type Disposer } from '@dsh/util'
// Cordis's declarations must be merged first, or the compiler creates two `Context` types.
import type {} from 'cordis'

declare module 'cordis' {
  interface Context {
    launch: Launch
  }
}

/** Process exit codes. Termination by a signal exits with 128 plus the signal number. */
export const EXIT = { completed: 0, failed: 1, usage: 2, limit: 3 } as const

/** Runs after all rows have started, and resolves to the exit code. SIGINT and SIGTERM abort `signal`. */
export type AppMain = (signal: AbortSignal) => Promise<number>

/** How this process was started. The launcher provides it before any row is mounted. */
export interface Launch {
  readonly profile: string
  /** The command-line arguments, from the first that the launcher does not recognize. */
  readonly args: readonly string[]
  /** The working directory at launch. */
  readonly cwd: string
  /** `$DSH_HOME`, absolute. */
  readonly home: string
  readonly version: string
  /** Declares the profile's app. When `main` settles, the tree is disposed, output is drained and the process exits. */
  app(main: AppMain): Disposer
}

/**
 * Thrown by a starting plugin or by an app to end the process with `exitCode`.
 * A non-empty `message` is written to stderr after `dsh: `, without a row id or stack trace.
 */
export class ExitError extends CodedError<'EXIT'> {
  readonly exitCode: number

  constructor(exitCode: number, message = '', options?: ErrorOptions) {
    super('EXIT', message, options)
    this.exitCode = exitCode
  }
}

/** Rethrows a `CodedError` as a usage error. Any other `cause` is a bug, and is rethrown with its stack trace. */
export function rethrowAsUsageError(cause: unknown): never {
  if (!(cause instanceof CodedError) || cause instanceof ExitError) throw cause
  throw new ExitError(EXIT.usage, cause.message, { cause })
}
