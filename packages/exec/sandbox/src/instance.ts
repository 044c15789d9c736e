import type { ProcessHandle, SpawnSpec } from '@dsh/subprocess'
import type { NoticeSink } from './definition.ts'

/** A local sandbox instance for one policy, reused by successive commands. */
export interface SandboxInstance {
  readonly backend: string
  /** False after it has exited, when it must be replaced. */
  readonly isAlive: boolean
  /** Whether it uses the session's network namespace when it has no full network access. */
  readonly supportsProxy?: boolean
  /** `notices` receives what the model must be told about the command, before `done` settles. */
  spawn(spec: SpawnSpec, notices?: NoticeSink): Promise<ProcessHandle>
  /** Terminates all processes in the sandbox. */
  close(): Promise<void>
}
