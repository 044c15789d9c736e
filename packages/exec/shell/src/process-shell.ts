import { spawnWithPolicy } from '@dsh/sandbox'
import type { CollectedOutput, ProcessHandle, SpawnSpec } from '@dsh/subprocess'
import { MAX_TIMER_MS } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { BackgroundCommand } from './background.ts'
import {
  Shell,
  type ShellOutput,
  type ShellProcess,
  type ShellRequest,
  type ShellResult,
  type ShellSpec,
} from './index.ts'
import { PausableTimer } from './pausable-timer.ts'

const duration = z.int().positive().max(MAX_TIMER_MS)

const Config = z
  .strictObject({
    timeoutMs: duration.default(120_000),
    maxTimeoutMs: duration.default(600_000),
    graceMs: duration.default(1000),
    /** For each of stdout and stderr. */
    maxOutputBytes: z.int().positive().default(30_000),
  })
  .prefault({})

const POLL_INTERVAL_MS = 150

/** Disables pagers, password prompts and editors, because commands are non-interactive. */
const NON_INTERACTIVE_ENV = {
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
}

/** Runs commands through `ctx.subprocess`. A subclass provides the shell's argv. */
export abstract class ProcessShell extends Shell {
  static readonly inject = ['subprocess']
  static readonly Config = Config

  private readonly config: z.output<typeof Config>
  private readonly getProviderContext: () => Context

  constructor(ctx: Context, config: z.output<typeof Config>) {
    super(ctx)
    this.config = config
    // Callers need not inject `subprocess` themselves.
    this.getProviderContext = () => ctx
  }

  protected abstract createArgv(command: string): string[]

  resolve(request: ShellRequest): ShellSpec {
    const { timeoutMs, maxTimeoutMs, maxOutputBytes } = this.config
    return {
      ...request,
      workdir: request.workdir ?? process.cwd(),
      timeoutMs: Math.min(request.timeoutMs ?? timeoutMs, maxTimeoutMs),
      stdoutMaxBytes: request.stdoutMaxBytes ?? maxOutputBytes,
      sandboxPolicy: request.sandboxPolicy ?? this.getProviderContext().get('sandboxPolicy')?.of(undefined),
    }
  }

  async run(spec: ShellSpec): Promise<ShellResult> {
    const { timeoutMs, signal } = spec
    const child = await this.spawnUnlessAborted(spec)
    if (!child) {
      const emptyOutput = { text: '', truncated: false }
      const outputs = { stdout: emptyOutput, stderr: emptyOutput }
      return { exitCode: null, signal: null, timedOut: false, aborted: true, timeoutMs, ...outputs }
    }
    let timedOut = false
    const timer = new PausableTimer(timeoutMs, () => {
      timedOut = true
      child.terminate()
    })
    if (spec.network) spec.network.onApproval = (decision) => timer.pauseUntil(decision)
    const progressTimer = spec.onOutput && watchOutput(child, spec.onOutput)
    const exit = await child.done.finally(() => {
      timer.pause()
      clearInterval(progressTimer)
    })
    const aborted = signal?.aborted ?? false
    // The descendants must exit before the next command starts.
    if (timedOut || aborted) await child.waitForExit()
    const { stdout, stderr } = child.collected
    return { ...exit, timedOut, aborted, timeoutMs, stdout: toShellOutput(stdout!), stderr: toShellOutput(stderr!) }
  }

  /** `spec.signal` may also abort while the sandbox is starting. */
  private async spawnUnlessAborted(spec: ShellSpec): Promise<ProcessHandle | undefined> {
    try {
      spec.signal?.throwIfAborted()
      return await this.spawn(spec)
    } catch (error) {
      if (spec.signal?.aborted) return undefined
      throw error
    }
  }

  start(spec: ShellSpec): ShellProcess {
    return new BackgroundCommand(this.spawn(spec))
  }

  private async spawn({
    command,
    workdir,
    stdin,
    stdoutMaxBytes,
    env,
    signal,
    sandboxPolicy,
    network,
  }: ShellSpec): Promise<ProcessHandle> {
    const spec: SpawnSpec = {
      argv: this.createArgv(command),
      cwd: workdir,
      stdio: {
        stdin: stdin === undefined ? 'ignore' : { data: stdin },
        stdout: { maxBytes: stdoutMaxBytes, spill: true },
        stderr: { maxBytes: this.config.maxOutputBytes, spill: true },
      },
      graceMs: this.config.graceMs,
      env: { ...NON_INTERACTIVE_ENV, ...env },
      signal,
    }
    return spawnWithPolicy(this.getProviderContext(), sandboxPolicy, spec, network)
  }
}

function watchOutput({ collected }: ProcessHandle, onOutput: (text: string) => void): NodeJS.Timeout {
  let lastSent = ''
  return setInterval(() => {
    const text = collected.stdout!.readFrom(0).text + collected.stderr!.readFrom(0).text
    if (text !== lastSent) onOutput((lastSent = text))
  }, POLL_INTERVAL_MS)
}

function toShellOutput(collected: CollectedOutput): ShellOutput {
  const { text, lossy, spillPath } = collected.readFrom(0)
  return { text, truncated: lossy, ...(spillPath && { spillPath }) }
}
