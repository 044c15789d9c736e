import type { NetworkActivity, Policy } from '@dsh/sandbox'
import type { Environment, Exit } from '@dsh/subprocess'
import { Service, type Context } from 'cordis'

declare module 'cordis' {
  interface Context {
    shell: Shell
  }
}

export interface ShellRequest {
  command: string
  workdir?: string
  timeoutMs?: number
  stdoutMaxBytes?: number
  /** Defaults to empty input. */
  stdin?: string
  env?: Environment
  signal?: AbortSignal
  /** Called several times per second during `run`, with the accumulated output. */
  onOutput?: (text: string) => void
  /** Defaults to the policy of a new session in dsh's working directory. */
  sandboxPolicy?: Policy
  /** Routes the command's connections through the sandbox's proxy, and receives their denials. */
  network?: NetworkActivity
}

export type ShellSpec = ShellRequest & Required<Pick<ShellRequest, 'workdir' | 'timeoutMs' | 'stdoutMaxBytes'>>

export interface ShellOutput {
  text: string
  truncated: boolean
  spillPath?: string
}

export interface ShellResult extends Exit {
  timedOut: boolean
  aborted: boolean
  timeoutMs: number
  stdout: ShellOutput
  stderr: ShellOutput
}

export interface ShellProcess {
  readonly status: 'running' | 'completed' | 'killed'
  readonly exitCode: number | null
  /** Never rejects: a spawn failure is reported as output. */
  readonly done: Promise<void>
  /** The output since the last call. */
  readOutput(): { delta: string; lossy: boolean }
  /** All output, truncated like a result. It does not affect `readOutput`. */
  peekOutput?(): string
  /** Whether it was still running. */
  kill(): boolean
}

/** Runs command lines, each in a fresh shell. */
export abstract class Shell extends Service {
  constructor(ctx: Context) {
    super(ctx, 'shell')
  }

  /** Applies defaults, and clamps `timeoutMs` to the maximum. */
  abstract resolve(request: ShellRequest): ShellSpec

  /** Rejects only if the shell or its sandbox cannot start. A failure, a timeout and an abort are results. */
  abstract run(spec: ShellSpec): Promise<ShellResult>

  /** Starts a command that has no timeout. */
  abstract start(spec: ShellSpec): ShellProcess
}
