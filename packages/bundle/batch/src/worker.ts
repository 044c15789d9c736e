import { once } from 'node:events'
import { EXIT } from '@dsh/boot'
import type { Usage } from '@dsh/llm'
import { waitWithTimeout } from '@dsh/util'
import { type Job, Worker } from 'bullmq'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { RateLimiter } from './rate-limiter.ts'
import { connectQueue, type JobData, POLL_MS, QUEUE_NAME, type TaskQueue } from './redis.ts'
import type { LocalRunner } from './runner.ts'
import { type Result, Task } from './tasks.ts'

/** A task fails after this many workers have stalled while running it. */
const MAX_STALLED_COUNT = 3
const CANCEL_POLL_MS = 500
const SHUTDOWN_TIMEOUT_MS = 4000

/** Runs tasks from the queue until `interrupted` aborts, then releases the unfinished tasks. */
export async function runWorker(
  ctx: Context,
  url: string,
  runner: LocalRunner,
  { concurrency, lockMs }: { concurrency: number; lockMs: number },
  interrupted: AbortSignal,
): Promise<number> {
  const { queue, connection } = await connectQueue(ctx, url)

  async function processJob(job: Job<JobData>): Promise<Result | null> {
    // `job.data` is untrusted: any client with write access to Redis can set it.
    const { data: task, error } = Task.safeParse(job.data.task)
    if (error) throw new Error(`the worker rejected an invalid task: ${z.prettifyError(error)}`)
    const cancellation = new AbortController()
    const stopWatching = startPolling(CANCEL_POLL_MS, async () => {
      if ((await queue.getJob(job.id!))?.data.isCancelled) cancellation.abort()
    })
    const onUsage = (usage: Usage): void => void job.updateProgress(usage).catch(() => {})
    const signal = AbortSignal.any([interrupted, cancellation.signal])
    return (await runner.run(task, job.id!, onUsage, signal).finally(stopWatching)) ?? null
  }

  const worker = new Worker(QUEUE_NAME, processJob, {
    connection,
    concurrency,
    lockDuration: lockMs,
    stalledInterval: lockMs,
    maxStalledCount: MAX_STALLED_COUNT,
  })
  worker.on('error', (error) => ctx.logger.debug(error))
  const stopSharing = shareRateLimit(runner.rateLimiter, queue)
  await worker.waitUntilReady()
  process.stderr.write(`dsh: waiting for tasks, to run ${concurrency} at once\n`)

  if (!interrupted.aborted) await once(interrupted, 'abort')
  stopSharing()
  await waitWithTimeout(SHUTDOWN_TIMEOUT_MS, worker.close())
  await runner.close()
  return EXIT.completed
}

/** Propagates rate-limit pauses between all workers through `queue`. */
function shareRateLimit(rateLimiter: RateLimiter, queue: TaskQueue): () => void {
  rateLimiter.onPause = (ms) => void queue.rateLimit(Math.ceil(ms)).catch(() => {})
  return startPolling(POLL_MS, async () => void rateLimiter.pause(await queue.getRateLimitTtl(1)))
}

/** Calls `callback` every `ms`, without overlap and ignoring errors, until the returned function is called. */
function startPolling(ms: number, callback: () => Promise<void>): () => void {
  let isPending = false
  const timer = setInterval(() => {
    if (isPending) return
    isPending = true
    void Promise.allSettled([callback()]).then(() => (isPending = false))
  }, ms)
  return () => clearInterval(timer)
}
