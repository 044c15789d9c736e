import type { Agent } from '@dsh/agent'
import type { TurnEndReason } from '@dsh/session'
import type { ReachedLimit } from '@dsh/util'
import type { Context } from 'cordis'
import { createRoundMessage } from './goal-text.ts'
import type { Goals } from './goal.ts'
import type {} from './plan.ts'
import type { Goal } from './views.ts'

const UNKNOWN_PRICES_MESSAGE =
  "the goal's cost budget cannot be enforced, because this model's prices are not known. Set its `prices`, or change model"

interface BudgetOverrun {
  reason: string
  limit?: ReachedLimit
}

/** Queues another turn after each turn of an active goal, until the goal stops or its budget is exhausted. */
export function scheduleGoalRounds(ctx: Context, goals: Goals): void {
  function handleTurnEnd(agent: Agent, end: TurnEndReason): void {
    if (goals.get(agent.session)?.phase !== 'active') return
    if (end.kind === 'aborted') return goals.stop(agent, 'paused', 'the turn was stopped')
    if (end.kind !== 'completed') return goals.stop(agent, 'paused', 'the turn did not finish')
    if (ctx.get('planMode')?.isActive(agent.session)) return goals.stop(agent, 'paused', 'plan mode is on')
    startRound(goals, agent)
  }

  // The round is queued as the turn ends, so the agent is never idle between rounds and `whenIdle` awaits them all.
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'turn/end') return
    const agent = ctx.agents.get(session.id)
    if (agent) session.whenAppendable(() => handleTurnEnd(agent, event.data.reason))
  })

  /** Cancels `agent` if its goal or an ancestor's goal has exhausted its budget. Returns the overrun. */
  function stopIfOverBudget(agent: Agent): BudgetOverrun | undefined {
    const { origin, parentSession = '' } = agent.session.header
    const parent = origin && ctx.agents.get(parentSession)
    const goal = goals.get(agent.session)
    const localReason = goal?.phase === 'active' ? findBudgetOverrun(goal) : undefined
    if (localReason) goals.stop(agent, 'exhausted', localReason.reason)
    const overrun = localReason ?? (parent ? stopIfOverBudget(parent) : undefined)
    if (overrun) agent.cancel({ kind: 'limit', ...overrun }, { keepInbox: true })
    return overrun
  }

  // A round, or a step that awaits subagents, may be unbounded, so the budget is checked at every agent's every step.
  ctx.on('agent/pre-step', async ({ agent }, next) => (stopIfOverBudget(agent) ? { kind: 'reject' } : next()))
}

/** Queues the next round of an active goal, if its budget allows. */
export function startRound(goals: Goals, agent: Agent): void {
  const goal = goals.get(agent.session)!
  const { roundsStarted, maxGoalRounds } = goal
  const rounds = `${maxGoalRounds} ${maxGoalRounds === 1 ? 'round' : 'rounds'}`
  const reason = roundsStarted >= maxGoalRounds ? formatExhaustedBudget(rounds) : findBudgetOverrun(goal)?.reason
  if (reason) return goals.stop(agent, 'exhausted', reason)
  // A queued user message takes precedence, and the end of its turn calls this function again.
  if (agent.status === 'idle' || !agent.inbox.nextTurn.length) agent.followup(createRoundMessage(goal))
}

function findBudgetOverrun({ tokens, maxTokens, costUsd, maxCostUsd }: Goal): BudgetOverrun | undefined {
  if (tokens >= maxTokens)
    return { reason: formatExhaustedBudget(`${maxTokens} tokens`), limit: { kind: 'tokens', value: maxTokens } }
  if (maxCostUsd === undefined) return undefined
  if (costUsd === null) return { reason: UNKNOWN_PRICES_MESSAGE }
  if (costUsd < maxCostUsd) return undefined
  return { reason: formatExhaustedBudget(`$${maxCostUsd}`), limit: { kind: 'costUsd', value: maxCostUsd } }
}

const formatExhaustedBudget = (budget: string): string => `the goal's budget of ${budget} is used up`
