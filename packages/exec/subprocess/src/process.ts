import type { ChildProcess, SpawnOptions } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import type { OutputCollector } from './collector.ts'
import { ProcessGroup } from './group.ts'
import { SubprocessError, type Exit, type ProcessHandle, type SpawnSpec, type Subprocess } from './service.ts'

/** How long output is still collected after the exit, when a descendant holds the pipe open. */
const DRAIN_MS = 100
const OUTPUTS = ['stdout', 'stderr'] as const

export type SpawnFunction = (command: string, args: string[], options: SpawnOptions) => ChildProcess

/** A child of this process, in a process group of its own. `spec.env` is its whole environment. */
export class LocalProcess implements ProcessHandle {
  readonly pid: number | undefined
  readonly stdin?: Writable
  readonly stdout?: Readable
  readonly stderr?: Readable
  readonly collected: { stdout?: OutputCollector; stderr?: OutputCollector } = {}
  readonly done: Promise<Exit>
  readonly group: ProcessGroup

  private readonly child: ChildProcess
  private terminated = false

  constructor(spec: SpawnSpec, createCollector: Subprocess['createCollector'], spawn?: SpawnFunction) {
    const child = (this.child = spawnChild(spec, spawn))
    this.pid = child.pid
    this.group = new ProcessGroup(child.pid, spec.graceMs)

    const { stdin } = spec.stdio
    // EPIPE is expected if the process exits without reading stdin.
    child.stdin?.on('error', () => {})
    if (typeof stdin === 'object') child.stdin?.end(stdin.data)
    else this.stdin = child.stdin ?? undefined

    for (const name of OUTPUTS) {
      const mode = spec.stdio[name]
      if (typeof mode === 'string') this[name] = child[name] ?? undefined
      else this.collected[name] = createCollector(mode)
    }
    this.done = this.monitorProcess(spec)
    // Prevents an unhandled rejection if the caller only reads the pipes.
    this.done.catch(() => {})
  }

  terminate(): void {
    this.terminated = true
    this.group.terminate()
  }

  waitForExit(signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const onAbort = (): void => resolve(false)
      if (signal?.aborted) return onAbort()
      signal?.addEventListener('abort', onAbort)
      void Promise.allSettled([this.done, this.group.exited]).then(() => {
        signal?.removeEventListener('abort', onAbort)
        resolve(true)
      })
    })
  }

  private async monitorProcess(spec: SpawnSpec): Promise<Exit> {
    const terminateProcess = (): void => this.terminate()
    spec.signal?.addEventListener('abort', terminateProcess)
    const closed = Promise.all(OUTPUTS.map((name) => this.collectOutput(name)))
    try {
      const exit = await new Promise<Exit>((resolve, reject) => {
        this.child.on('error', (error) => reject(createSpawnError(error, spec)))
        this.child.on('exit', (exitCode, signal) => resolve({ exitCode, signal }))
      })
      this.group.handleLeaderExit()
      await drainOutput(closed)
      return exit
    } finally {
      spec.signal?.removeEventListener('abort', terminateProcess)
      for (const name of OUTPUTS) this.releaseOutput(name)
    }
  }

  private async collectOutput(name: 'stdout' | 'stderr'): Promise<void> {
    const stream = this.child[name]
    const collector = this.collected[name]
    if (!stream || !collector) return
    stream.on('data', (chunk: Buffer) => collector.push(chunk))
    await new Promise((resolve) => stream.on('end', resolve).on('error', resolve))
  }

  private releaseOutput(name: 'stdout' | 'stderr'): void {
    const stream = this.child[name] as Socket | null | undefined
    const collector = this.collected[name]
    collector?.end()
    if (!stream || !collector || stream.readableEnded) return
    stream.removeAllListeners('data')
    if (this.terminated) stream.destroy()
    // A background server would get SIGPIPE from a closed pipe and block on a full one, so its output is discarded.
    else stream.resume().unref()
  }
}

function spawnChild(
  spec: SpawnSpec,
  spawn: SpawnFunction = process.getBuiltinModule('node:child_process').spawn,
): ChildProcess {
  const { argv, cwd, env, stdio, signal } = spec
  signal?.throwIfAborted()
  const modes = [stdio.stdin, stdio.stdout, stdio.stderr].map((mode) => (typeof mode === 'string' ? mode : 'pipe'))
  try {
    const detached = process.platform !== 'win32'
    return spawn(argv[0]!, argv.slice(1), { cwd, env, stdio: modes, detached, windowsHide: true })
  } catch (error) {
    throw createSpawnError(error, spec)
  }
}

function createSpawnError(cause: unknown, { argv, cwd }: SpawnSpec): SubprocessError {
  const reasons: Record<string, string> = {
    ENOENT: existsSync(cwd) ? 'the program was not found' : `the working directory ${cwd} does not exist`,
    ENOTDIR: `the working directory ${cwd} is not a directory`,
    E2BIG: 'the command is too long. Put the text in a file and use that',
  }
  const reason = reasons[getErrorCode(cause) ?? ''] ?? getErrorMessage(cause)
  return new SubprocessError('SPAWN_FAILED', `cannot start ${argv[0]}: ${reason}`, { cause })
}

async function drainOutput(closed: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined
  // After an event loop stall, the timer may fire with output unread. `setImmediate` allows one more poll phase.
  await Promise.race([closed, new Promise((resolve) => (timer = setTimeout(() => setImmediate(resolve), DRAIN_MS)))])
  clearTimeout(timer)
}
