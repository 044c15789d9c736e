import { PassThrough, Writable } from 'node:stream'
import type { NoticeSink, Policy } from '@dsh/sandbox'
import { type Exit, OutputCollector, type ProcessHandle, type SpawnSpec } from '@dsh/subprocess'
import type { Link, Worker } from './link.ts'
import { type OutputName, OUTPUTS } from './protocol.ts'

/** A process on the remote host. Operations are queued until it has started. */
export class RemoteProcess implements ProcessHandle {
  pid: number | undefined
  readonly stdin?: Writable
  readonly stdout?: PassThrough
  readonly stderr?: PassThrough
  readonly collected: { stdout?: OutputCollector; stderr?: OutputCollector } = {}
  readonly done: Promise<Exit>
  /** Rejects if it could not be started. */
  readonly started: Promise<Worker>
  private readonly groupExited: Promise<unknown>
  private readonly id: number

  constructor(link: Link, spec: SpawnSpec, policy?: Policy, sink?: NoticeSink) {
    const { stdio, signal } = spec
    signal?.throwIfAborted()
    const id = (this.id = link.allocateId())
    if (stdio.stdin === 'pipe') this.stdin = this.createStdin()
    for (const name of OUTPUTS) {
      const mode = stdio[name]
      if (typeof mode === 'object') this.collected[name] = new OutputCollector(mode.maxBytes)
      else this[name] = new PassThrough()
      // The worker's stdout carries the RPC channel, so it cannot be inherited.
      if (mode === 'inherit') this[name]!.pipe(process[name], { end: false })
    }
    link.listeners.set(id, {
      onOutput: (name, bytes) => this.writeOutput(name, bytes),
      onCollected: (name, state) => this.collected[name]?.restore(state),
    })

    const onAbort = (): void => this.terminate()
    signal?.addEventListener('abort', onAbort)
    this.started = this.start(link, spec, policy, !!sink)
    this.done = this.started
      .then(async (worker) => {
        const { exit, notices } = await worker.waitForExit(id)
        for (const notice of notices) sink?.addNotice(notice)
        return exit
      })
      .finally(() => signal?.removeEventListener('abort', onAbort))
    this.groupExited = this.waitForCleanup(link)
  }

  terminate(): void {
    this.started.then((worker) => worker.terminate(this.id)).catch(() => {})
  }

  waitForExit(signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve(false)
      signal?.addEventListener('abort', () => resolve(false))
      void this.groupExited.then(() => resolve(true))
    })
  }

  private async start(
    link: Link,
    { argv, cwd, env, graceMs, stdio }: SpawnSpec,
    policy: Policy | undefined,
    readsNotices: boolean,
  ): Promise<Worker> {
    const worker = await link.getWorker()
    const [stdout, stderr] = OUTPUTS.map((name) => (stdio[name] === 'inherit' ? 'pipe' : stdio[name]))
    // The local `process.execPath` maps to the remote Node executable.
    const program = argv[0] === process.execPath ? link.hostInfo.node : argv[0]!
    const streams = { stdin: stdio.stdin, stdout: stdout!, stderr: stderr! }
    const spec = { argv: [program, ...argv.slice(1)], cwd, env, graceMs, stdio: streams }
    this.pid = await worker.spawn(this.id, spec, policy && link.serializePolicy(policy), readsNotices)
    return worker
  }

  private async waitForCleanup(link: Link): Promise<void> {
    const [outcome] = await Promise.allSettled([this.done])
    const hasGroupExited = await this.started
      .then((worker) => worker.waitForGroupExit(this.id))
      .then(
        () => true,
        () => false,
      )
    const pipes = OUTPUTS.flatMap((name) => this[name] ?? [])
    // After a disconnection, the end of the output never arrives.
    if (outcome.status === 'rejected' || !hasGroupExited) for (const pipe of pipes) pipe.end()
    await Promise.all(
      pipes.filter((pipe) => !pipe.writableEnded && !pipe.destroyed).map((pipe) => waitForPipeEvent(pipe)),
    )
    link.listeners.delete(this.id)
  }

  private createStdin(): Writable {
    const sendInput = (bytes: Buffer | null, done: () => void): void =>
      void this.started.then((worker) => worker.write(this.id, bytes)).then(done, () => done())
    return new Writable({
      write: (bytes: Buffer, _, done) => sendInput(bytes, done),
      final: (done) => sendInput(null, done),
    })
  }

  private async writeOutput(name: OutputName, bytes: Buffer | null): Promise<void> {
    const pipe = this[name]!
    if (pipe.destroyed || pipe.writableEnded) return
    if (!bytes) return void pipe.end()
    if (!pipe.write(bytes)) await waitForPipeEvent(pipe, 'drain')
  }
}

/** Resolves on `event`, or when `pipe` closes. */
function waitForPipeEvent(pipe: PassThrough, event = 'finish'): Promise<void> {
  return new Promise((resolve) => {
    const onEvent = (): void => {
      pipe.off(event, onEvent).off('close', onEvent)
      resolve()
    }
    pipe.on(event, onEvent).on('close', onEvent)
  })
}
