import type { JobInfo } from '@dsh/jobs'
import { redactSecrets } from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
import type {} from './events.ts'

/** A session's background jobs and terminals. */
export default class JobsApi extends TypertRemoteService {
  static readonly inject = ['apiEvents']

  constructor(ctx: Context) {
    super(ctx, 'jobsApi', { namespace: 'jobs' })
    ctx.on('jobs/change', () => ctx.apiEvents.publish({ type: 'changed', topic: 'jobs' }))
  }

  @Remote
  async list(id: string): Promise<JobInfo[]> {
    const jobs = this.ctx.get('jobs')?.list(id) ?? []
    return jobs.map(({ info }) => ({ ...info, title: redactSecrets(this.ctx, info.title) }))
  }

  /** The head and tail of a command's output, or a terminal's screen. */
  @Remote
  async output(id: string, jobId: string): Promise<string> {
    return redactSecrets(this.ctx, this.ctx.get('jobs')?.get(id, jobId).work.peek() ?? '')
  }

  @Remote
  async stop(id: string, jobId: string): Promise<void> {
    await this.ctx.get('jobs')?.get(id, jobId).kill('the user stopped it')
  }
}
