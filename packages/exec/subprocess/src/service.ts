import type { Readable, Writable } from 'node:stream'
import { CodedError } from '@dsh/util'
import { Service, type Context } from 'cordis'
import { OutputCollector, type CollectedOutput, type Spill } from './collector.ts'

declare module 'cordis' {
  interface Context {
    subprocess: Subprocess
  }
}

export class SubprocessError extends CodedError<'SPAWN_FAILED' | 'EXECUTABLE_NOT_FOUND' | 'NO_TERMINAL'> {}

/** Overrides for the provider's environment, which has no secrets. `undefined` removes a variable. */
export type Environment = Record<string, string | undefined>

/** With `maxBytes`, both ends of the output are kept in memory, and with `spill` longer output goes to a file too. */
export type OutputMode = 'pipe' | 'inherit' | { maxBytes: number; spill?: unknown }

export interface SpawnSpec {
  /** The program and its arguments, without shell interpretation. */
  argv: readonly string[]
  cwd: string
  stdio: { stdin: 'ignore' | 'pipe' | { data: string | Uint8Array }; stdout: OutputMode; stderr: OutputMode }
  /** The delay between SIGTERM and SIGKILL, in milliseconds. */
  graceMs: number
  /** Aborting it terminates the process, if that has not exited yet. */
  signal?: AbortSignal
  env?: Environment
}

export interface TerminalSize {
  columns: number
  rows: number
}

export interface Exit {
  exitCode: number | null
  signal: string | null
}

export interface ProcessHandle {
  /** `undefined` if the process failed to start. */
  readonly pid: number | undefined
  readonly stdin?: Writable
  readonly stdout?: Readable
  readonly stderr?: Readable
  readonly collected: { stdout?: CollectedOutput; stderr?: CollectedOutput }
  /**
   * Resolves once the process has exited and its output is collected, even if descendants are still running.
   * Rejects with `SPAWN_FAILED` if it could not start.
   */
  readonly done: Promise<Exit>
  /** Sends SIGTERM to the process and its descendants, and SIGKILL after `graceMs`. */
  terminate(): void
  /** Waits for the descendants too. Resolves to `false` if `signal` aborts first. */
  waitForExit(signal?: AbortSignal): Promise<boolean>
}

/** Spawns processes on the host of `ctx.fs`. Disposing of the provider terminates all remaining processes. */
export abstract class Subprocess extends Service {
  constructor(ctx: Context) {
    super(ctx, 'subprocess')
  }

  abstract spawn(spec: SpawnSpec): ProcessHandle

  /** The names of dsh's environment variables that children do not inherit. */
  listRemovedVariables(): string[] {
    return []
  }

  /** The absolute path of a program. Throws `EXECUTABLE_NOT_FOUND`. */
  abstract resolveExecutable(command: string, env?: Environment, signal?: AbortSignal): Promise<string>

  /**
   * Returns an argv that runs the program in a new pseudo-terminal, and relays stdin and stdout to it.
   * It can be spawned in a sandbox like any other command. Throws `NO_TERMINAL`.
   */
  async inTerminal(_argv: readonly string[], _size: TerminalSize): Promise<string[]> {
    throw new SubprocessError('NO_TERMINAL', "This profile's subprocess provider has no terminals.")
  }

  /** A new private file that `ctx.fs` and commands can read. */
  protected abstract openSpill(): Spill

  /** Creates an output collector for `mode`. */
  createCollector(mode: OutputMode): OutputCollector {
    if (typeof mode === 'string') throw new TypeError(`Output in the mode "${mode}" is not collected.`)
    return new OutputCollector(mode.maxBytes, mode.spill ? () => this.openSpill() : undefined)
  }

  /** Truncates `text` like process output: retains the head and the tail, with a note that names the spill file. */
  truncateText(text: string, maxBytes: number): string {
    const collector = this.createCollector({ maxBytes, spill: true })
    collector.push(Buffer.from(text))
    collector.end()
    return collector.readFrom(0).text
  }
}
