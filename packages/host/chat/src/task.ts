import { enforceLimits, type Agent, type Limits } from '@dsh/agent'
import { EXIT } from '@dsh/boot'
import type {} from '@dsh/jobs'
import type { SessionEvent } from '@dsh/session'
import { getErrorCode, getErrorMessage, toSingleLine, escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import type { ChatSession } from './chat-session.ts'
import { getOutcome, type Outcome } from './outcome.ts'

/** Far above the step count of a normal task. Bounds an unattended run in which the model loops. */
export const DEFAULT_MAX_STEPS = 5000

export interface Task {
  /** The message to send, or a function that starts a turn in another way. Unused if `signal` is already aborted. */
  prompt: string | (() => Promise<void>)
  limits?: Limits
  signal: AbortSignal
  /** Receives each event that the task appends to the log. */
  onEvent?(event: SessionEvent): void
}

/**
 * Resolves once the agent has stopped, its jobs have ended and its log is stored.
 * The limits remain attached to the agent, so reopen its session before running another task.
 */
export async function runTask(ctx: Context, chat: ChatSession, task: Task): Promise<Outcome> {
  const { agent } = chat
  const { session } = agent
  const { prompt, limits, signal } = task
  agent.ctx.on('session/event', (source, event) => (source === session ? task.onEvent?.(event) : undefined))
  enforceLimits(agent, { ...limits, maxSteps: limits?.maxSteps ?? DEFAULT_MAX_STEPS })

  const start = typeof prompt === 'string' ? () => chat.prompt({ text: prompt }, signal) : prompt
  const outcome = getOutcome(await chat.runUntilIdle(start, signal), signal.aborted)
  await endJobs(ctx, agent)
  return ctx.sessions.flush(session).then(
    () => outcome,
    (error: unknown) => ({
      ...outcome,
      reason: 'error',
      exitCode: EXIT.failed,
      errorMessage: getErrorMessage(error),
      code: getErrorCode(error),
    }),
  )
}

/** Kills running jobs instead of awaiting them, because a server process never exits. */
async function endJobs(ctx: Context, agent: Agent): Promise<void> {
  const running = (ctx.get('jobs')?.list(agent.id) ?? []).filter(({ info }) => info.status === 'running')
  for (const { info } of running)
    ctx.logger.warn('Ending %s, which was still running: %s', info.id, escapeControls(toSingleLine(info.title, 100)))
  await Promise.all(running.map((job) => job.kill('the run ended')))
}
