import { setTimeout as sleep } from 'node:timers/promises'
import { spawnWithPolicy, type NetworkActivity, type Policy } from '@dsh/sandbox'
import type { ProcessHandle, SpawnSpec } from '@dsh/subprocess'
import type { Context } from 'cordis'
import { JobError, type Job, type Work } from './index.ts'
import { encodeKey } from './keys.ts'
import { Screen, SIZE } from './screen.ts'

/** Timeouts for the first output (`firstOutput`), for idle output (`idle`) and in total (`total`). */
const SETTLE_MS = { firstOutput: 2000, idle: 400, total: 5000, poll: 25 }
const MAX_UNREAD_BYTES = 1024 * 1024

/** The removed variables would expose the user's terminal, or its size, to the program. */
const ENVIRONMENT = {
  TERM: 'xterm-256color',
  ...Object.fromEntries(
    ['TMUX', 'TMUX_PANE', 'STY', 'GPG_TTY', 'SSH_TTY', 'COLUMNS', 'LINES'].map((name) => [name, undefined]),
  ),
}

/** A program in a pseudo-terminal, and its screen. */
export class TerminalWork implements Work {
  readonly policy: Policy | undefined
  readonly done: Promise<number | null>
  readonly network: NetworkActivity
  private readonly child: ProcessHandle
  private readonly screen = new Screen((reply) => this.writeInput(reply))
  private lastOutputAt = 0
  private lastInputAt = Date.now()

  private constructor(child: ProcessHandle, policy: Policy | undefined, network: NetworkActivity) {
    this.network = network
    this.child = child
    this.policy = policy
    this.done = Promise.all([child.done, this.renderOutput()]).then(([{ exitCode }]) => {
      // The program's stderr goes to the pseudo-terminal, so this is an error of the relay process.
      const errorMessage = child.collected.stderr!.readFrom(0).text.trim()
      if (errorMessage && exitCode) throw new Error(`the terminal failed: ${errorMessage}`)
      return exitCode
    })
  }

  static async open(
    ctx: Context,
    network: NetworkActivity,
    cwd: string,
    policy: Policy | undefined,
  ): Promise<TerminalWork> {
    const shell = process.platform === 'win32' ? ['pwsh.exe', '-NoProfile', '-Command'] : ['bash', '--norc', '-c']
    const spec: SpawnSpec = {
      argv: await ctx.subprocess.inTerminal([...shell, network.command], SIZE),
      cwd,
      env: ENVIRONMENT,
      stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: 1000 } },
      graceMs: 2000,
    }
    return new TerminalWork(await spawnWithPolicy(ctx, policy, spec, network), policy, network)
  }

  read(): string {
    return this.screen.read()
  }

  peek(): string {
    return this.screen.getVisibleText()
  }

  kill(): void {
    this.child.terminate()
  }

  type(text: string, keys: readonly string[]): void {
    const keySequences = keys.map((key) => encodeKey(key, this.screen.hasApplicationKeys))
    if (!this.writeInput(text.replaceAll(/\r?\n/g, '\r') + keySequences.join('')))
      throw new JobError('JOB_LIMIT', 'The program is not reading its input, so nothing was typed.')
    this.lastInputAt = Date.now()
  }

  async settle(job: Job, signal: AbortSignal): Promise<void> {
    const settled = new AbortController()
    const waiting = job.wait(settled.signal)
    const deadline = Date.now() + SETTLE_MS.total
    const getIdleDeadline = (): number =>
      this.lastOutputAt >= this.lastInputAt
        ? this.lastOutputAt + SETTLE_MS.idle
        : this.lastInputAt + SETTLE_MS.firstOutput
    while (job.info.status === 'running' && !signal.aborted && Date.now() < Math.min(getIdleDeadline(), deadline))
      await sleep(SETTLE_MS.poll)
    settled.abort()
    await waiting
  }

  private writeInput(data: string): boolean {
    const input = this.child.stdin!
    if (input.writableLength > MAX_UNREAD_BYTES) return false
    input.write(data)
    return true
  }

  /** Awaiting each write applies backpressure to a program with excessive output. */
  private async renderOutput(): Promise<void> {
    for await (const bytes of this.child.stdout!) {
      await this.screen.write(bytes as Buffer)
      this.lastOutputAt = Date.now()
    }
  }
}
