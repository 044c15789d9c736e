import type { Agent } from '@dsh/agent'
import { countPromptTokens, type Message } from '@dsh/llm'
import { addEventUsage, NO_USAGE, type Fold, type Session } from '@dsh/session'
import type {} from 'cordis'
import type { Goal, GoalBudget } from './views.ts'

/** A session has at most one goal. Only `create` and `resume` start work: opening a session pauses its goal. */
export interface Goals {
  get(session: Session): Goal | undefined
  /** Replaces any earlier goal. */
  create(agent: Agent, objective: string, budget?: Partial<GoalBudget>): void
  /** Resets the usage of an exhausted goal. */
  resume(agent: Agent, budget?: Partial<GoalBudget>): void
  /** No further round starts. A running turn continues. */
  stop(agent: Agent, phase: Exclude<Goal['phase'], 'active'>, reason?: string): void
  clear(agent: Agent): void
}

declare module 'cordis' {
  interface Context {
    goals: Goals
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** The complete new state, or `null` when the goal is cleared. */
    'goal/change': { goal: Goal | null }
  }
}

export const isGoalRound = ({ source }: Message): boolean => source.kind === 'plugin' && source.plugin === 'goal'

export const goalState: Fold<Goal | null> = {
  init: () => null,
  apply(goal, event) {
    if (event.type === 'goal/change') return event.data.goal
    if (goal?.phase !== 'active') return goal
    if (event.type === 'user/message' && event.surfaceOp === 'append' && isGoalRound(event.data))
      return { ...goal, roundsStarted: goal.roundsStarted + 1 }
    const usage = addEventUsage(NO_USAGE, event)
    if (usage === NO_USAGE && event.type !== 'assistant/message') return goal
    // As with the limits of a run, only a reply shows whether the model has prices.
    const cost = usage.costUsd ?? (event.type === 'assistant/message' && !event.data.interrupted ? null : 0)
    return {
      ...goal,
      tokens: goal.tokens + countPromptTokens(usage) + usage.outputTokens,
      costUsd: goal.costUsd === null || cost === null ? null : goal.costUsd + cost,
    }
  },
}
