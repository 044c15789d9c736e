import { NetworkActivity } from '@dsh/sandbox'
import type { Context } from 'cordis'
import { JobError, type Job, type Terminal } from './index.ts'
import type { TerminalWork } from './terminal-work.ts'

export const name = 'terminals'
export const inject = ['jobs', 'subprocess']

/** Runs terminals wherever `ctx.subprocess` starts processes. */
export function apply(ctx: Context): void {
  const terminals = new WeakMap<Job, Terminal>()

  ctx.provide('terminals', {
    async open(agent, command) {
      const { TerminalWork } = await import('./terminal-work.ts')
      const { session } = agent
      const cwd = session.header.cwd ?? process.cwd()
      const network = new NetworkActivity({ agent, name: 'terminal', callId: '' }, command, true)
      const job = await ctx.jobs.start(agent, {
        kind: 'terminal',
        title: command,
        begin: () => TerminalWork.open(ctx, network, cwd, ctx.get('sandboxPolicy')?.of(session)),
      })
      terminals.set(job, createTerminal(job, job.work as TerminalWork))
      return terminals.get(job)!
    },
    get(sessionId, id) {
      const terminal = terminals.get(ctx.jobs.get(sessionId, id))
      if (!terminal) throw new JobError('JOB_NOT_FOUND', `${id} is not a terminal, so it takes no input.`)
      return terminal
    },
  })
}

function createTerminal(job: Job, work: TerminalWork): Terminal {
  return {
    job,
    type(text, keys = []) {
      if (job.info.status !== 'running') throw new JobError('JOB_ENDED', `${job.info.id} has ended. Open another.`)
      work.type(text, keys)
    },
    settle: (signal) => work.settle(job, signal),
  }
}
