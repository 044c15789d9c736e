import { formatJobStatus, type Jobs } from '@dsh/jobs'
import { redactSecrets } from '@dsh/settings'
import { toSingleLine, escapeControls, takeTail } from '@dsh/util'
import type { Context } from 'cordis'
import type { CommandResult } from './index.ts'

export const name = 'command-jobs'

const HINT = '[<id> | kill <id> | kill all]'
const MAX_OUTPUT_LENGTH = 4000

/** The command is registered only while its services exist, so disabling jobs needs no patch to this row. */
export function apply(ctx: Context): void {
  ctx.inject(['commands', 'jobs'], (inner) => {
    inner.commands.register({
      name: 'jobs',
      description: 'List, read or stop background jobs',
      input: { hint: HINT },
      handler: ({ agent, rawInput }) => runJobsCommand(inner, agent.id, rawInput.split(/\s+/).filter(Boolean)),
    })
  })
}

async function runJobsCommand(ctx: Context, sessionId: string, args: string[]): Promise<CommandResult> {
  const { jobs } = ctx
  const [first, second] = args
  if (first === 'kill' ? args.length !== 2 : args.length > 1) return { kind: 'error', text: `Usage: /jobs ${HINT}` }
  if (first === 'kill') {
    const selectedJobs = second === 'all' ? jobs.list(sessionId) : [jobs.get(sessionId, second!)]
    await Promise.all(selectedJobs.map((job) => job.kill('the user stopped it')))
  } else if (first) {
    const { info, work } = jobs.get(sessionId, first)
    const output = redactSecrets(ctx, work.peek())
    return { kind: 'success', text: `${formatJobStatus(info)}\n${escapeControls(takeTail(output, MAX_OUTPUT_LENGTH))}` }
  }
  return { kind: 'success', text: formatJobList(jobs, sessionId) || 'This session has no background jobs.' }
}

function formatJobList(jobs: Jobs, sessionId: string): string {
  const lines = jobs.list(sessionId).map(({ info }) => `${formatJobStatus(info)} (${toSingleLine(info.title, 80)})`)
  return escapeControls(lines.join('\n'))
}
