import type { Readable, Writable } from 'node:stream'
import type { FsEntry, FsStat, FsTarget } from '@dsh/fs'
import type { Policy } from '@dsh/sandbox'
import type { CollectorState, Environment, Exit, SpawnSpec } from '@dsh/subprocess'
import { CodedError, getErrorCode, getErrorMessage } from '@dsh/util'
import { type BirpcReturn, createBirpc } from 'birpc'
import { Packr, UnpackrStream } from 'msgpackr'

export type OutputName = 'stdout' | 'stderr'
export const OUTPUTS = ['stdout', 'stderr'] as const

/** Requests with one `id` share a sandbox. */
export type WirePolicy = Omit<Policy, 'session' | 'isRemote'> & { id: number }

export interface HostInfo {
  home: string
  platform: string
  /** The real path of the workspace. */
  cwd: string
  node: string
  /** A private temporary directory, removed when the connection ends. */
  tempDirectory: string
}

/** The RPC methods of the remote worker. The caller assigns the ids of reads and processes. */
export interface WorkerCalls {
  getHostInfo(cwd: string): Promise<HostInfo>
  resolveRealPaths(paths: string[]): string[]

  resolve(path: string, cwd: string): Promise<FsTarget>
  stat(target: FsTarget): Promise<FsStat | undefined>
  listDir(target: FsTarget): Promise<FsEntry[]>
  read(id: number, target: FsTarget): Promise<{ chunks: Buffer[]; isDone: boolean }>
  endRead(id: number): Promise<void>
  commit(target: FsTarget, bytes: Buffer, version: string | undefined, policy: WirePolicy | undefined): Promise<string>
  appendSpill(path: string, bytes: Buffer): void
  closeSpill(path: string): void

  resolveExecutable(command: string, env: Environment | undefined): Promise<string>
  spawn(
    id: number,
    spec: Omit<SpawnSpec, 'signal'>,
    policy: WirePolicy | undefined,
    readsNotices: boolean,
  ): Promise<number | undefined>
  /** `null` ends the input. */
  write(id: number, bytes: Buffer | null): Promise<void>
  terminate(id: number): void
  /** Resolves after the collected output has been sent. */
  waitForExit(id: number): Promise<{ exit: Exit; notices: string[] }>
  waitForGroupExit(id: number): Promise<void>

  getBackend(policy: WirePolicy): Promise<string>
  closeSandbox(policyId: number): void
}

/** The RPC methods that the worker calls on dsh. */
export interface HostCalls {
  /** Piped output. The worker awaits each call, which applies backpressure. `null` signals the end of the stream. */
  writeOutput(id: number, name: OutputName, bytes: Buffer | null): Promise<void>
  updateCollector(id: number, name: OutputName, state: CollectorState): Promise<void>
}

/** Opens a bidirectional RPC channel over `input` and `output`. Errors retain their code and message. */
export function openChannel<RemoteCalls extends object, LocalCalls extends object>(
  input: Readable,
  output: Writable,
  localCalls: LocalCalls,
): BirpcReturn<RemoteCalls, LocalCalls> {
  const packer = new Packr({ useRecords: false })
  const messages = input.pipe(new UnpackrStream({ useRecords: false, mapsAsObjects: true }))
  messages.on('error', (error) => input.destroy(error))
  return createBirpc<RemoteCalls, LocalCalls>(localCalls, {
    post: (bytes: Buffer) => output.write(bytes),
    on: (listener) => messages.on('data', listener),
    serialize: ({ e, ...rest }: { e?: unknown }) =>
      packer.pack(e ? { ...rest, e: [getErrorCode(e), getErrorMessage(e)] } : rest),
    deserialize: ({ e, ...rest }: { e?: [string | undefined, string] }) =>
      e ? { ...rest, e: new CodedError(e[0] ?? 'REMOTE_FAILED', e[1]) } : rest,
    // No timeout, because a command may run indefinitely. The transport detects a lost connection.
    timeout: -1,
  })
}
