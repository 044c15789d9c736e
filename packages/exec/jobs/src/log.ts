import type { Agent } from '@dsh/agent'
import { createUserMessage, createTextBlock, type Message } from '@dsh/llm'
import type { Session, SessionEvent } from '@dsh/session'
import { toSingleLine } from '@dsh/util'
import { formatJobStatus, type JobInfo } from './index.ts'

interface JobLog {
  startedCount: number
  /** The `job/start` events that have no `job/end`, by job id. */
  open: Map<string, SessionEvent<'job/start'>>
  /** Whether the latest turn was stopped or failed. */
  isInterrupted: boolean
  /** The number of jobs that exited without being killed since the last user message. */
  unattendedCount: number
}

export const jobLog = {
  init: (): JobLog => ({ startedCount: 0, open: new Map(), isInterrupted: false, unattendedCount: 0 }),
  apply(state: JobLog, event: SessionEvent): JobLog {
    if (event.type === 'job/start') {
      state.startedCount++
      state.open.set(event.data.id, event)
    } else if (event.type === 'job/end') {
      state.open.delete(event.data.id)
      if (event.data.status !== 'killed') state.unattendedCount++
    } else if (event.type === 'turn/start') state.isInterrupted = false
    else if (event.type === 'turn/end') state.isInterrupted = event.data.reason.kind !== 'completed'
    else if (event.type === 'user/message' && event.data.source.kind === 'user') state.unattendedCount = 0
    return state
  },
}

/** The notice omits the job's output, which is untrusted and must reach the model only as a tool result. */
export function createJobNotice(job: Pick<JobInfo, 'id' | 'title' | 'status' | 'detail'>, hint = ''): Message {
  return createNotice(formatJobStatus(job), job.title, hint)
}

export function createNotice(summary: string, title: string, hint: string): Message {
  return createUserMessage({
    content: [createTextBlock(`Background ${summary} (${toSingleLine(title, 100)}).${hint}`)],
    source: { kind: 'plugin', plugin: 'jobs', form: 'notice', summary },
  })
}

/** Notifies a resumed `agent` of the jobs that were running when its previous process exited. */
export function reportTerminatedJobs(agent: Agent): void {
  const { session } = agent
  for (const { data } of listOpenJobs(session).filter((start) => !isInherited(session, start))) {
    const end = { id: data.id, status: 'killed', detail: 'the session that ran it was closed' } as const
    session.append('job/end', end)
    agent.inject(createJobNotice({ ...data, ...end }))
  }
}

/** Notifies a fork, once, of the parent's jobs in its history. Otherwise it would wait for them to end. */
export function reportParentJobs(agent: Agent): void {
  const { session } = agent
  for (const { data } of listOpenJobs(session).filter((start) => isInherited(session, start))) {
    const detail = 'stayed with the session that this one was forked from'
    session.append('job/end', { id: data.id, status: 'killed', detail })
    agent.inject(createNotice(`${data.id} ${detail}`, data.title, ' It cannot be read, waited for or stopped here.'))
  }
}

const listOpenJobs = (session: Session): SessionEvent<'job/start'>[] => [...session.fold(jobLog).open.values()]

const isInherited = ({ header }: Session, { seq }: SessionEvent): boolean => seq < (header.seedLength ?? 0)
