import { once, setMaxListeners } from 'node:events'
import { EXIT, ExitError } from '@dsh/boot'
import { NO_USAGE } from '@dsh/session'
import { toSingleLine, escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import pLimit from 'p-limit'
import type { Flags } from './flags.ts'
import { Journal } from './journal.ts'
import { BatchStats } from './batch-stats.ts'
import type { Result, Runner, Task } from './tasks.ts'

const CLEAR_LINE = '\r\x1b[K'

interface Batch extends Flags {
  file: string
  tasks: Task[]
  runner: Runner
}

/** Prints exactly one result per finished task, starting with the results of previous runs. */
export async function runBatch(ctx: Context, batch: Batch, interrupted: AbortSignal): Promise<number> {
  const { tasks, runner } = batch
  // Validate before `Journal.open` deletes the previous results.
  if (batch.fresh) await runner.validateTasks?.(tasks)
  const journal = await Journal.open(ctx.launch.home, batch.file, batch.fresh)
  const stats = new BatchStats(tasks.length, journal.listUsage())
  const abortController = new AbortController()
  const signal = AbortSignal.any([interrupted, abortController.signal])
  setMaxListeners(0, signal)

  function checkBudget(): void {
    const reason = stats.checkBudget(batch)
    if (reason) abortController.abort(reason)
  }

  async function printResult(result: Result): Promise<void> {
    stats.countResult(result)
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE)
    if (!process.stdout.write(`${JSON.stringify(result)}\n`)) await once(process.stdout, 'drain')
  }

  async function processTask(task: Task): Promise<void> {
    if (signal.aborted) return
    const key = journal.getKey(task)
    let usage = NO_USAGE
    const attemptResult = await runner.run(
      task,
      key,
      (total) => {
        stats.updateUsage(key, (usage = total))
        checkBudget()
      },
      signal,
    )
    usage = attemptResult?.usage ?? usage
    const result = journal.recordAttempt(key, usage, attemptResult)
    if (result) runner.deleteJob?.(key)
    stats.finalizeUsage(key, usage)
    checkBudget()
    if (result?.reason === 'error')
      ctx.logger.warn(
        'The task %s failed: %s',
        JSON.stringify(task.id),
        escapeControls(toSingleLine(result.problem ?? '', 500)),
      )
    if (result) await printResult(result)
  }

  const pendingTasks = tasks.filter((task) => !journal.getResult(journal.getKey(task)))
  if (!batch.fresh) await runner.validateTasks?.(pendingTasks)
  for (const task of tasks) {
    const result = journal.getResult(journal.getKey(task))
    if (result) await printResult(result)
  }
  if (stats.doneCount)
    ctx.logger.warn('Tasks that an earlier run finished: %d. --fresh runs them again.', stats.doneCount)
  checkBudget()

  const hideProgressBar = showProgressBar(stats)
  // Abort the other tasks on a failure such as a full disk, so that they consume no more tokens.
  const processTaskOrAbort = (task: Task): Promise<void> =>
    processTask(task).catch((error: unknown) => abortController.abort(error))
  await pLimit(batch.concurrency).map(pendingTasks, processTaskOrAbort)
  hideProgressBar()
  await runner.close()
  journal.release()
  process.stderr.write(`${stats.formatSummary()}\n`)
  return getExitCode(stats, abortController.signal)
}

function getExitCode(
  { doneCount: done, taskCount: total, errorCount: errors }: BatchStats,
  stopSignal: AbortSignal,
): number {
  if (stopSignal.aborted && typeof stopSignal.reason !== 'string') throw stopSignal.reason
  if (stopSignal.aborted && done < total)
    throw new ExitError(
      EXIT.limit,
      `Stopped: ${stopSignal.reason as string}. Increase the budget and rerun the batch to resume.`,
    )
  if (errors) throw new ExitError(EXIT.failed, 'Rerun the batch to retry the tasks that ended in an error.')
  return EXIT.completed
}

/** Returns a function that removes the progress bar. */
function showProgressBar(stats: BatchStats): () => void {
  const { stderr } = process
  if (!stderr.isTTY) return () => {}
  // The trailing `\r` moves the cursor to column 0, so any other output overwrites the line.
  const timer = setInterval(
    () => stderr.write(`${CLEAR_LINE}${stats.formatProgressBar().slice(0, (stderr.columns || 80) - 1)}\r`),
    100,
  )
  return () => {
    clearInterval(timer)
    stderr.write(CLEAR_LINE)
  }
}
