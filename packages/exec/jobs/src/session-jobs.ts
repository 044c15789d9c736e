import type { Agent } from '@dsh/agent'
import { exceedsPermissions, type ForwardedPort, type Policy } from '@dsh/sandbox'
import { getErrorMessage, type Disposer } from '@dsh/util'
import { successor } from '@dsh/session'
import type { Context } from 'cordis'
import { JobError, type Job, type JobInfo, type JobRequest } from './index.ts'
import { RunningJob } from './job.ts'
import { jobLog, createJobNotice, createNotice } from './log.ts'

/** The number of ended jobs whose output is retained. */
const MAX_ENDED_JOBS = 20
const NARROWED_REASON = "the session's permissions were narrowed"

interface Limits {
  maxRunning: number
  maxWakes: number
}

/** The jobs of one agent. */
export class SessionJobs {
  private readonly ctx: Context
  private readonly agent: Agent
  private readonly limits: Limits
  private readonly jobs = new Set<Job>()
  private readonly unsubscribe: Disposer
  /** The session's policy at the last check. */
  private policy: Policy | undefined
  private startingCount = 0
  private isClosed = false

  constructor(ctx: Context, agent: Agent, limits: Limits) {
    this.ctx = ctx
    this.agent = agent
    this.limits = limits
    this.unsubscribe = ctx.on('sandbox/granted', () => this.refreshPolicy(), { global: true })
  }

  list(): Job[] {
    return [...this.jobs]
  }

  async start(request: JobRequest): Promise<Job> {
    const running = this.list().filter(isRunning)
    if (running.length + this.startingCount >= this.limits.maxRunning) {
      const ids = running.map(({ info }) => info.id).join(', ')
      throw new JobError('JOB_LIMIT', `At most ${this.limits.maxRunning} jobs may run at once. Kill one of: ${ids}.`)
    }
    this.refreshPolicy()
    const previousPolicy = this.policy
    this.startingCount++
    const work = await request.begin().finally(() => this.startingCount--)
    if (this.isClosed) {
      work.kill()
      throw new JobError('JOB_ENDED', 'The session was closed.')
    }

    const { session } = this.agent
    const startData = { id: `job-${session.fold(jobLog).startedCount + 1}`, kind: request.kind, title: request.title }
    const info = { ...startData, status: 'running', startedAt: Date.now() } as const
    const job: RunningJob = new RunningJob(info, work, (shouldNotify) => this.handleJobEnd(job.info, shouldNotify))
    if (work.network) work.network.onPortsChange = (ports) => this.handlePortsChange(job, ports)
    this.jobs.add(job)
    session.append('job/start', startData)
    this.ctx.emit('jobs/change', session.id, info)
    this.killIfNarrowed([job], previousPolicy)
    return job
  }

  /** Appends no events, because the log may already be closed. The agent is notified on resume. */
  async close(): Promise<void> {
    this.isClosed = true
    void this.unsubscribe()
    await Promise.all(this.list().map((job) => job.kill()))
  }

  private handlePortsChange(job: RunningJob, ports: ForwardedPort[]): void {
    if (this.isClosed || !isRunning(job)) return
    const newPorts = ports.filter(({ url }) => !job.info.ports?.some((previous) => previous.url === url))
    job.info = { ...job.info, ports }
    this.ctx.emit('jobs/change', this.agent.id, job.info)
    if (!newPorts.length) return
    const { id, title } = job.info
    const summary = `${id} listens on ${newPorts.map(({ port, url }) => `port ${port}, at ${url}`).join(' and ')}`
    const hint = ' The user can open the URL; your commands use the port.'
    job.work.network!.addNotice(`${summary} (for the user)`)
    this.agent.inject(createNotice(summary, title, hint))
  }

  private handleJobEnd(info: JobInfo, shouldNotify: boolean): void {
    const { id, status, detail } = info
    const ended = this.list().filter((job) => !isRunning(job))
    for (const job of ended.sort((a, b) => b.info.endedAt! - a.info.endedAt!).slice(MAX_ENDED_JOBS))
      this.jobs.delete(job)
    try {
      if (!this.isClosed) {
        this.agent.session.append('job/end', { id, status, detail })
        if (shouldNotify) this.notifyAgent(info)
      }
      this.ctx.emit('jobs/change', this.agent.id, info)
    } catch (error) {
      this.ctx.logger.warn('Failed to report the exit of %s: %s', id, getErrorMessage(error))
    }
  }

  private notifyAgent(info: JobInfo): void {
    const { agent } = this
    if (info.status === 'killed') return agent.inject(createJobNotice(info))
    const { isInterrupted, unattendedCount } = agent.session.fold(jobLog)
    // A turn costs tokens, so none starts after a cancelled turn, or for a subagent or a rewound session,
    // whose reply has no receiver.
    const isDetached = agent.session.header.origin ?? agent.session.fold(successor)
    const mayWake = !isInterrupted && !isDetached && unattendedCount <= this.limits.maxWakes
    const notice = createJobNotice(info, ' Read its output with job_output.')
    if (mayWake) agent.steer(notice)
    else agent.inject(notice)
  }

  private refreshPolicy(): void {
    const previousPolicy = this.policy
    this.policy = this.ctx.get('sandboxPolicy')?.of(this.agent.session)
    this.killIfNarrowed(this.list(), previousPolicy)
  }

  /** A job with additional approved permissions runs until the session's policy is narrowed or held read-only. */
  private killIfNarrowed(jobs: Job[], previousPolicy: Policy | undefined): void {
    const currentPolicy = this.policy
    if (!previousPolicy || !currentPolicy) return
    if (
      !exceedsPermissions(previousPolicy, currentPolicy) &&
      !this.ctx.get('sandboxPolicy')?.isHeld(this.agent.session)
    )
      return
    for (const job of jobs)
      if (job.work.policy && exceedsPermissions(job.work.policy, currentPolicy)) void job.kill(NARROWED_REASON)
  }
}

const isRunning = ({ info }: Job): boolean => info.status === 'running'
