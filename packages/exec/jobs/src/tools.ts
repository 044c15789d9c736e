import { createDurationAlias, createTool, type ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Job } from './index.ts'
import { REPORT_DEFINITION, createReport } from './report.ts'

export const name = 'tool-jobs'
export const inject = ['tools', 'jobs']

const MAX_WAIT_MS = 600_000
const JOB_ID_ALIASES = { id: 'job_id', task_id: 'job_id', bash_id: 'job_id', shell_id: 'job_id' }

export function apply(ctx: Context): void {
  const getJob = (id: string, { agent }: ToolExecution): Job => ctx.jobs.get(agent?.id ?? '', id)

  ctx.tools.register(
    createTool({
      name: 'job_output',
      description: "Read a background job's status and new output.",
      parameters: z.object({
        job_id: z.string(),
        waitMs: z.number().nonnegative().optional().describe('First wait up to this long for it to end'),
      }),
      aliases: { ...JOB_ID_ALIASES, timeout: createDurationAlias('waitMs'), timeoutMs: 'waitMs' },
      ...REPORT_DEFINITION,
      isConcurrencySafe: () => true,
      async execute({ job_id, waitMs }, exec) {
        const job = getJob(job_id, exec)
        if (waitMs) await waitForJob(job, Math.min(waitMs, MAX_WAIT_MS), exec)
        exec.signal.throwIfAborted()
        return createReport(job)
      },
      presentCall: ({ job_id, waitMs }) => ({
        card: 'generic',
        kind: 'read',
        title: `${waitMs ? 'Wait for' : 'Read'} ${job_id}`,
      }),
    }),
  )
  ctx.tools.register(
    createTool({
      name: 'job_kill',
      description: 'End a background job.',
      parameters: z.object({ job_id: z.string() }),
      aliases: JOB_ID_ALIASES,
      ...REPORT_DEFINITION,
      async execute({ job_id }, exec) {
        const job = getJob(job_id, exec)
        await job.kill()
        return createReport(job)
      },
      presentCall: ({ job_id }) => ({ card: 'generic', kind: 'execute', title: `Stop ${job_id}` }),
    }),
  )
}

async function waitForJob(job: Job, timeoutMs: number, exec: ToolExecution): Promise<void> {
  const timeoutController = new AbortController()
  const timer = setTimeout(() => timeoutController.abort(), timeoutMs)
  const progressTimer = setInterval(() => exec.progress?.(job.work.peek()), 250)
  await job.wait(AbortSignal.any([exec.signal, timeoutController.signal]))
  clearTimeout(timer)
  clearInterval(progressTimer)
}
