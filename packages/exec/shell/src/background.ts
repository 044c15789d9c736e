import type { ProcessHandle } from '@dsh/subprocess'
import { getErrorMessage } from '@dsh/util'
import type { ShellProcess } from './index.ts'

/** A command that runs asynchronously, without a timeout. */
export class BackgroundCommand implements ShellProcess {
  status: ShellProcess['status'] = 'running'
  exitCode: number | null = null
  readonly done: Promise<void>

  /** `undefined` until the sandbox is ready. */
  private child: ProcessHandle | undefined
  private readonly offsets = { stdout: 0, stderr: 0 }
  private failure = ''
  private isFailureRead = false

  constructor(starting: Promise<ProcessHandle>) {
    const exit = starting.then(async (child) => {
      this.child = child
      if (this.status === 'killed') child.terminate()
      // The next command may need a port that a descendant still has bound.
      return child.done.finally(() => this.status === 'killed' && child.waitForExit())
    })
    this.done = exit.then(
      ({ exitCode, signal }) => {
        this.exitCode = exitCode
        if (this.status === 'running') this.status = signal ? 'killed' : 'completed'
      },
      (error: unknown) => {
        this.status = 'killed'
        this.failure = getErrorMessage(error)
      },
    )
  }

  readOutput(): { delta: string; lossy: boolean } {
    const output = { delta: this.isFailureRead ? '' : this.failure, lossy: false }
    this.isFailureRead = this.failure !== ''
    if (!this.child) return output
    for (const name of ['stdout', 'stderr'] as const) {
      const { text, nextOffset, lossy } = this.child.collected[name]!.readFrom(this.offsets[name])
      this.offsets[name] = nextOffset
      output.delta += text
      output.lossy ||= lossy
    }
    return output
  }

  peekOutput(): string {
    const { stdout, stderr } = this.child?.collected ?? {}
    return this.failure + (stdout?.readFrom(0).text ?? '') + (stderr?.readFrom(0).text ?? '')
  }

  kill(): boolean {
    this.child?.terminate()
    if (this.status !== 'running') return false
    this.status = 'killed'
    return true
  }
}
