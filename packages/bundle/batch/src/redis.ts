import { EXIT, ExitError } from '@dsh/boot'
import { errorChain } from '@dsh/util'
import { Queue } from 'bullmq'
import type { Context } from 'cordis'
import { Redis } from 'ioredis'
import type { Result, Task } from './tasks.ts'

export const QUEUE_NAME = 'dsh-batch'
/** The batch and the workers poll instead of subscribing, because events are lost while Redis restarts. */
export const POLL_MS = 100

export interface JobData {
  task: Task
  /** Set by the batch to abort a job that a worker has locked. */
  isCancelled?: true
}

/** A job's return value is null if its worker released it unfinished. */
export type TaskQueue = Queue<JobData, Result | null>

/** Throws if the first connection fails. Afterwards, reconnects indefinitely and queues commands. */
export async function connectQueue(ctx: Context, url: string): Promise<{ queue: TaskQueue; connection: Redis }> {
  const { host } = new URL(url)
  const connection = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null })
  ctx.effect(() => () => connection.disconnect())
  await new Promise((resolve, reject) => {
    connection.once('error', reject).connect().then(resolve, reject)
  }).catch((error: unknown) => {
    connection.disconnect()
    throw new ExitError(EXIT.usage, `cannot use Redis at ${host}: ${errorChain(error)}`)
  })

  const warnDisconnected = (): void => ctx.logger.warn('The connection to Redis at %s is lost. Waiting for it.', host)
  connection
    .once('reconnecting', warnDisconnected)
    .on('ready', () => connection.off('reconnecting', warnDisconnected).once('reconnecting', warnDisconnected))
  const queue: TaskQueue = new Queue(QUEUE_NAME, { connection })
  // Each failed reconnection emits an error, which `warn` has already reported.
  connection.on('error', (error) => ctx.logger.debug(error))
  queue.on('error', (error) => ctx.logger.debug(error))
  return { queue, connection }
}
