import { rethrowAsUsageError, EXIT, ExitError } from '@dsh/boot'
import { runTask, SessionController, type ChatSession, type Outcome } from '@dsh/chat'
import { requireSandbox } from '@dsh/sandbox'
import { position, type Session } from '@dsh/session'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createUsageError, type RunOptions } from './flags.ts'
import { createJsonOutput, createTextOutput } from './output.ts'
import { applyPlanFlags, startGoal, applyPlanningOutcome } from './planning.ts'
import type {} from './startup.ts'

export const name = 'headless-runner'
export const inject = ['launch', 'agents', 'llm', 'sessions', 'tools']

export const Config = z.strictObject({ task: z.string() })

export function apply(ctx: Context, { task }: z.output<typeof Config>): void {
  const startupOptions = ctx.get('headlessStartup')?.options
  const resumesGoal = startupOptions?.goal && (startupOptions.continue || startupOptions.resume)
  if (!task.trim() && !resumesGoal) throw createUsageError('There is no task. Give one in quotes, or pipe it in.')
  ctx.launch.app(async (signal) => {
    const options = ctx.get('headlessStartup')?.options ?? {}
    const chat = await new SessionController(ctx).open(options).catch(rethrowAsUsageError)
    await requireSandbox(ctx, chat.agent.session)
    const { exitCode, errorMessage } = await executeTask(ctx, chat, task, options, signal)
    // After a signal, the launcher reports the cause.
    if (errorMessage && !signal.aborted) throw new ExitError(exitCode, errorMessage)
    return exitCode
  })
}

async function executeTask(
  ctx: Context,
  chat: ChatSession,
  task: string,
  options: RunOptions,
  signal: AbortSignal,
): Promise<Outcome> {
  const { agent, cwd } = chat
  const { session } = agent
  if (cwd !== ctx.launch.cwd) ctx.logger.warn('This session works in %s.', cwd)
  const output = options.json ? createJsonOutput(agent) : await createTextOutput(agent, ctx.tools)
  const firstSeq = session.seq
  const ended = await runTask(ctx, chat, {
    async prompt() {
      applyPlanFlags(chat, options)
      if (options.goal) startGoal(ctx, agent, task, options)
      else await chat.prompt({ text: task }, signal).catch(rethrowAsUsageError)
    },
    limits: options.limits,
    signal,
    onEvent: (event) => output.onEvent(event),
  })
  const outcome = applyPlanningOutcome(ctx, agent, firstSeq, addResumeHint(ended, session, options))
  output.end(outcome)
  return outcome
}

/** Appends the flags that resume the session to the error message of `outcome`. */
function addResumeHint(outcome: Outcome, session: Session, { goal }: RunOptions): Outcome {
  const { exitCode, code, errorMessage } = outcome
  if (exitCode === EXIT.limit)
    return { ...outcome, errorMessage: `${errorMessage} Resume with --continue${goal ? ' --goal' : ''}.` }
  if (code !== 'CONTENT_FILTER') return outcome
  return {
    ...outcome,
    errorMessage: `${errorMessage}\nTo do that, add --continue --before-turn ${session.fold(position).stepRef.turn}.`,
  }
}
