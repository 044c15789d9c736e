// View types for user interfaces. No imports, so that the web client can use them without the host's types.

export const TODO_STATUSES = ['pending', 'in_progress', 'completed'] as const

export interface Todo {
  content: string
  status: (typeof TODO_STATUSES)[number]
}

/** `exhausted` means that the budget ran out before completion. */
export const GOAL_PHASES = ['active', 'paused', 'blocked', 'exhausted', 'complete'] as const

export interface GoalBudget {
  maxGoalRounds: number
  /** Input and output together, cached input included. */
  maxTokens: number
  maxCostUsd?: number
}

/** An objective that an agent pursues over multiple turns. Each turn that the goal starts is a round. */
export interface Goal extends GoalBudget {
  id: string
  /** Incremented by each `goal/change`. */
  revision: number
  objective: string
  phase: (typeof GOAL_PHASES)[number]
  /** Why it left the phase `active`. */
  reason?: string
  roundsStarted: number
  /** What the session spent while the goal was active. The cost is `null` once a reply has had no price. */
  tokens: number
  costUsd: number | null
}
