import { getErrorMessage, runUntilAborted } from '@dsh/util'
import type { Job, JobInfo, Work } from './index.ts'

/** Tracks the status of `work` until it ends. */
export class RunningJob implements Job {
  info: JobInfo
  readonly work: Work
  private readonly ended: Promise<void>
  private killed: { reason: string | undefined } | undefined
  private waiterCount = 0

  /** `shouldNotify` is false if the session's caller awaited or requested the termination. */
  constructor(info: JobInfo, work: Work, onEnd: (shouldNotify: boolean) => void) {
    this.info = info
    this.work = work
    this.ended = work.done
      .then(toOutcome, (error: unknown) => ({ status: 'failed' as const, detail: getErrorMessage(error) }))
      .then((outcome) => {
        const { killed } = this
        const finalStatus = killed ? { status: 'killed' as const, detail: killed.reason } : outcome
        this.info = { ...info, ...finalStatus, endedAt: Date.now() }
        onEnd(!this.waiterCount && (!killed || killed.reason !== undefined))
      })
  }

  async wait(signal: AbortSignal): Promise<void> {
    this.waiterCount++
    await runUntilAborted(signal, () => this.ended)
    this.waiterCount--
  }

  kill(reason?: string): Promise<void> {
    if (this.info.status === 'running' && !this.killed) {
      this.killed = { reason }
      this.work.kill()
    }
    return this.ended
  }
}

function toOutcome(exitCode: number | null): Pick<JobInfo, 'status' | 'detail'> {
  if (exitCode === 0) return { status: 'completed' }
  return { status: 'failed', detail: exitCode === null ? 'no exit code' : `exit code ${exitCode}` }
}
