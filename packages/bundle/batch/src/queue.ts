import { setTimeout as sleep } from 'node:timers/promises'
import type { Usage } from '@dsh/llm'
import { abandonOnAbort, isRecord, waitWithTimeout } from '@dsh/util'
import type { Context } from 'cordis'
import { connectQueue, POLL_MS, type TaskQueue } from './redis.ts'
import { createErrorResult } from './runner.ts'
import type { Result, Runner, Task } from './tasks.ts'

/** Retention of a result in Redis, in seconds, in case the batch is killed before fetching it. */
const RETENTION = { age: 7 * 24 * 3600 }
const SHUTDOWN_TIMEOUT_MS = 1000

/** Sends tasks to workers. Tolerates data loss in Redis: a missing job is added again, and the journal has results. */
export class QueueRunner implements Runner {
  private readonly removals = new Set<Promise<unknown>>()

  private constructor(private readonly queue: TaskQueue) {}

  static async open(ctx: Context, url: string): Promise<QueueRunner> {
    const { queue } = await connectQueue(ctx, url)
    if (!(await queue.getWorkersCount().catch(() => 1)))
      ctx.logger.warn('No worker is connected yet. Start one with: dsh --profile batch worker --queue <url>')
    return new QueueRunner(queue)
  }

  async run(
    task: Task,
    key: string,
    onUsage: (usage: Usage) => void,
    signal: AbortSignal,
  ): Promise<Result | undefined> {
    while (!signal.aborted) {
      // A command fails while Redis is loading its data or has lost its scripts. The next iteration retries.
      const result = await abandonOnAbort(signal, this.pollJob(task, key, onUsage)).catch((error: unknown) => {
        if (!signal.aborted && !/LOADING|NOSCRIPT|Connection is closed|Missing key/.test(String(error))) throw error
      })
      if (result) return result
      await sleep(POLL_MS)
    }
    await waitWithTimeout(SHUTDOWN_TIMEOUT_MS, this.cancelJob(task, key))
    return undefined
  }

  deleteJob(key: string): void {
    const removal: Promise<unknown> = Promise.allSettled([this.queue.remove(key)]).then(() =>
      this.removals.delete(removal),
    )
    this.removals.add(removal)
  }

  async close(): Promise<void> {
    await waitWithTimeout(SHUTDOWN_TIMEOUT_MS, Promise.all(this.removals))
  }

  private async pollJob(task: Task, key: string, onUsage: (usage: Usage) => void): Promise<Result | undefined> {
    const { queue } = this
    const job = await queue.getJob(key)
    if (!job) {
      await queue.add('task', { task }, { jobId: key, removeOnComplete: RETENTION, removeOnFail: RETENTION })
      return undefined
    }
    if (isRecord(job.progress) && !job.data.isCancelled) onUsage(job.progress as unknown as Usage)
    if (!job.finishedOn) return undefined
    if (job.failedReason) return createErrorResult(task, `no worker could finish it: ${job.failedReason}`)
    // A job that its worker released has no `returnvalue`. The next poll adds it again.
    if (!job.returnvalue) await queue.remove(key)
    return job.returnvalue ?? undefined
  }

  private async cancelJob(task: Task, key: string): Promise<void> {
    const job = await this.queue.getJob(key)
    if (!job || job.finishedOn) return
    // A job that a worker has locked cannot be removed.
    if (!(await this.queue.remove(key))) await job.updateData({ task, isCancelled: true })
  }
}
