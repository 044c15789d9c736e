import type { Agent } from '@dsh/agent'
import { EXIT } from '@dsh/boot'
import type {} from '@dsh/planning'
import type { ChatSession, Outcome } from '@dsh/chat'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import { createUsageError, type RunOptions } from './flags.ts'

/** Applies `--plan` and `--approve-plan`. */
export function applyPlanFlags(chat: ChatSession, { plan, approvePlan }: RunOptions): void {
  if (!plan && !approvePlan) return
  if (chat.isPlanMode === undefined) throw createUsageError('This profile has no plan mode: its plan-mode row is off.')
  if (approvePlan && !chat.isPlanMode) throw createUsageError('This session has no plan to approve.')
  chat.setPlanMode(!approvePlan)
}

/** Makes the task the session's goal. With no task, it resumes the goal that the session has. */
export function startGoal(ctx: Context, agent: Agent, task: string, { maxRounds, limits }: RunOptions): void {
  const goals = ctx.get('goals')
  if (!goals) throw createUsageError('This profile has no goals: its goals row is off.')
  if (ctx.get('planMode')?.isActive(agent.session))
    throw createUsageError('This session is in plan mode. Add --approve-plan to give it a goal.')
  const budget = { maxGoalRounds: maxRounds, maxTokens: limits?.maxTokens, maxCostUsd: limits?.maxCostUsd }
  try {
    if (task.trim()) goals.create(agent, task, budget)
    else goals.resume(agent, budget)
  } catch (error) {
    throw createUsageError(getErrorMessage(error))
  }
}

/** A plan that awaits approval is the run's answer, and a goal that was not met is its failure. */
export function applyPlanningOutcome(ctx: Context, { session }: Agent, firstSeq: number, outcome: Outcome): Outcome {
  if (outcome.reason === 'completed' && ctx.get('planMode')?.isActive(session)) {
    ctx.logger.warn('This session is in plan mode. To carry out its plan, run with --continue --approve-plan.')
    const proposal = session.snapshotEvents(firstSeq).findLast((event) => event.type === 'plan/proposal')
    return { ...outcome, text: proposal?.data.plan ?? outcome.text }
  }
  const goal = ctx.get('headlessStartup')?.options.goal && ctx.get('goals')?.get(session)
  if (!goal || outcome.reason === 'error') return outcome
  if (goal.phase === 'exhausted') {
    const errorMessage = `Stopped: ${goal.reason}. Resume with --continue --goal.`
    return { ...outcome, reason: 'limit', exitCode: EXIT.limit, errorMessage }
  }
  if (goal.phase !== 'blocked' || outcome.errorMessage) return outcome
  return { ...outcome, reason: 'blocked', exitCode: EXIT.failed, errorMessage: `The goal is blocked: ${goal.reason}` }
}
