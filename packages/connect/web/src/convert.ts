import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { getErrorCode } from '@dsh/util'
import { WebError } from './service.ts'

const WORKER = new URL(
  `${import.meta.url.endsWith('.ts') ? '../../../../apps/cli/dist/' : ''}markdown-worker.mjs`,
  import.meta.url,
)
const MAX_HEAP_MB = 1024

/** Converts `html` to Markdown in a worker thread, because a large page would block other sessions for seconds. */
export async function convertInWorker(html: string, url: URL, signal: AbortSignal): Promise<string> {
  const worker = new Worker(WORKER, {
    workerData: { html, url: url.href },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  })
  try {
    const [markdown] = (await once(worker, 'message', { signal })) as [string]
    return markdown
  } catch (error) {
    if (getErrorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY')
      throw new WebError('WEB_LIMIT', `Converting the page to Markdown exceeded the ${MAX_HEAP_MB} MB heap limit.`)
    throw error instanceof RangeError ? new WebError('WEB_LIMIT', error.message) : error
  } finally {
    void worker.on('error', () => {}).terminate()
  }
}
