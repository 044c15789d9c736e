import type { Context } from 'cordis'
import * as z from 'zod'
import { JobError, type Job } from './index.ts'
import { reportParentJobs, reportTerminatedJobs } from './log.ts'
import type { SessionJobs } from './session-jobs.ts'

export const name = 'jobs'

export const Config = z
  .strictObject({
    /** How many jobs, terminals included, a session may run at once. */
    maxRunning: z.int().positive().default(10),
    /** A job's exit wakes an idle agent only if at most this many jobs have ended since the last user message. */
    maxWakes: z.int().nonnegative().default(20),
  })
  .prefault({})

/** Provides `ctx.jobs`, with in-process state. */
export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const sessions = new Map<string, SessionJobs>()
  const listJobs = (sessionId: string): Job[] => sessions.get(sessionId)?.list() ?? []

  ctx.provide('jobs', {
    list: listJobs,
    async start(agent, request) {
      const { SessionJobs } = await import('./session-jobs.ts')
      if (!sessions.has(agent.id)) {
        const jobs = new SessionJobs(ctx, agent, config)
        agent.ctx.effect(() => () => (sessions.delete(agent.id), jobs.close()))
        sessions.set(agent.id, jobs)
      }
      return sessions.get(agent.id)!.start(request)
    },
    get(sessionId, id) {
      const jobs = listJobs(sessionId)
      const job = jobs.find(({ info }) => info.id === id)
      if (job) return job
      const jobIds = jobs.map(({ info }) => info.id).join(', ') || 'none'
      throw new JobError('JOB_NOT_FOUND', `This session has no job "${id}". It has: ${jobIds}.`)
    },
  })
  const global = { global: true }
  ctx.on(
    'agent/session-start',
    ({ agent, source }) => (source === 'resume' ? reportTerminatedJobs(agent) : undefined),
    global,
  )
  // Not on `agent/session-start`, because the creator of a fork clears its inbox after that event.
  ctx.on(
    'agent/status',
    ({ agent }) => {
      if (agent.session.header.seedLength) agent.session.whenAppendable(() => reportParentJobs(agent))
    },
    global,
  )
  ctx.effect(() => () => Promise.all([...sessions.values()].map((jobs) => jobs.close())))
}
