import type { Agent } from '@dsh/agent'
import type { ForwardedPort, NetworkActivity, Policy } from '@dsh/sandbox'
import { CodedError } from '@dsh/util'

export interface JobInfo {
  /** Unique within a session. */
  id: string
  kind: string
  title: string
  status: 'running' | 'completed' | 'failed' | 'killed'
  /** The cause of termination, such as `exit code 2`. */
  detail?: string
  /** The TCP ports that a running job listens on. */
  ports?: ForwardedPort[]
  startedAt: number
  endedAt?: number
}

/** The task that a job runs. */
export interface Work {
  /** The policy at its start. The job is killed if its session loses any of these permissions. */
  readonly policy?: Policy
  /** Reports the job's ports and denied connections. */
  readonly network?: NetworkActivity
  /** Resolves to the exit code, or to `null` after a signal. */
  readonly done: Promise<number | null>
  /** Consumes the output that the model has not received. Its length must be bounded. */
  read(): string
  /** The output to display to the user. It does not affect `read`. */
  peek(): string
  /** Must make `done` settle. */
  kill(): void
}

export interface JobRequest {
  kind: string
  title: string
  /** Called only if the session is below its job limit. */
  begin(): Promise<Work>
}

export interface Job {
  readonly info: JobInfo
  readonly work: Work
  /** Resolves when the job ends or `signal` aborts. The model is not notified of an exit that has a waiter. */
  wait(signal: AbortSignal): Promise<void>
  /** Resolves after the job ends. With a `reason`, which completes "It was killed because", the model is notified. */
  kill(reason?: string): Promise<void>
}

/** Background tasks that run between an agent's calls. A job belongs to one session, and ends with its agent. */
export interface Jobs {
  /** Throws `JOB_LIMIT`. */
  start(agent: Agent, request: JobRequest): Promise<Job>
  /** The running and the most recently ended jobs, oldest first. */
  list(sessionId: string): Job[]
  /** Throws `JOB_NOT_FOUND`. */
  get(sessionId: string, id: string): Job
}

export interface Terminal {
  readonly job: Job
  /** Sends `text`, in which a line break is Enter, and then `keys`. Throws `UNKNOWN_KEY` or `JOB_ENDED`. */
  type(text: string, keys?: readonly string[]): void
  /** Resolves when the program's output is idle, the program exits, or the timeout expires. */
  settle(signal: AbortSignal): Promise<void>
}

/** Interactive programs. Each is a job of the kind `terminal`, whose output is its screen. */
export interface Terminals {
  /** Runs a command line in a pseudo-terminal, under the session's policy. */
  open(agent: Agent, command: string): Promise<Terminal>
  /** Throws `JOB_NOT_FOUND`. */
  get(sessionId: string, id: string): Terminal
}

export class JobError extends CodedError<'JOB_LIMIT' | 'JOB_NOT_FOUND' | 'JOB_ENDED' | 'UNKNOWN_KEY'> {}

declare module 'cordis' {
  interface Context {
    jobs: Jobs
    terminals: Terminals
  }
  interface Events {
    /** A job has started or ended, or its ports have changed. */
    'jobs/change'(sessionId: string, job: JobInfo): void
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    'job/start': Pick<JobInfo, 'id' | 'kind' | 'title'>
    'job/end': Pick<JobInfo, 'id' | 'status' | 'detail'>
  }
}

/** Formats a status such as `job-1 failed: exit code 2`. */
export function formatJobStatus({ id, status, detail }: Pick<JobInfo, 'id' | 'status' | 'detail'>): string {
  return `${id} ${status}${detail ? `: ${detail}` : ''}`
}
