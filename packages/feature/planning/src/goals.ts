import { randomUUID } from 'node:crypto'
import type { Agent } from '@dsh/agent'
import { createUserMessage, createTextBlock } from '@dsh/llm'
import type { Fold } from '@dsh/session'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createToolRegistrar } from './agent-tools.ts'
import { scheduleGoalRounds, startRound } from './goal-driver.ts'
import { createGoalTools } from './goal-tools.ts'
import { goalState, isGoalRound, type Goals } from './goal.ts'
import { isCopiedFromParent } from './lineage.ts'
import type { Goal, GoalBudget } from './views.ts'

export const name = 'goals'
export const inject = ['agents']

export const Config = z
  .strictObject({
    /** The maximum number of turns that a goal starts, unless the goal overrides it. */
    maxGoalRounds: z.int().positive().default(25),
    /** The maximum number of tokens, cached input included. */
    maxTokens: z.int().positive().default(20_000_000),
    /** The maximum cost in US dollars. */
    maxCostUsd: z.number().positive().optional(),
  })
  .prefault({})

/** Every round repeats the objective. */
const MAX_OBJECTIVE_LENGTH = 10_000
const ZERO_USAGE = { roundsStarted: 0, tokens: 0, costUsd: 0 }

const hasHadGoal: Fold<boolean> = { init: () => false, apply: (had, { type }) => had || type === 'goal/change' }

export function apply(ctx: Context, defaults: z.output<typeof Config>): void {
  const registerTools = createToolRegistrar(ctx, () => createGoalTools(goals))

  function activateGoal(agent: Agent, goal: Goal): void {
    recordGoal(agent, { ...goal, phase: 'active', reason: undefined })
    registerTools(agent)
    if (agent.status === 'idle') startRound(goals, agent)
  }

  const goals: Goals = {
    get: (session) => session.fold(goalState) ?? undefined,
    create(agent, text, overrides) {
      const objective = validateObjective(text)
      const budget = resolveBudget(defaults, overrides)
      // Sent as a user message, so that the conversation displays it and derives its title from it.
      if (agent.status === 'idle')
        agent.inject(createUserMessage({ content: [createTextBlock(objective)], source: { kind: 'user' } }))
      activateGoal(agent, { id: randomUUID(), revision: 0, objective, phase: 'active', ...budget, ...ZERO_USAGE })
    },
    resume(agent, overrides) {
      const goal = getUnfinishedGoal(agent)
      activateGoal(agent, { ...goal, ...resolveBudget(goal, overrides), ...(goal.phase === 'exhausted' && ZERO_USAGE) })
    },
    stop(agent, phase, reason) {
      const goal = getUnfinishedGoal(agent)
      // Pausing a stopped goal would overwrite its `reason`, and prevent the budget reset of an exhausted one.
      if (phase !== 'paused' || goal.phase === 'active') recordGoal(agent, { ...goal, phase, reason })
    },
    clear: (agent) => recordGoal(agent, null),
  }

  /** A goal that was active when its process ended, or that a fork copied, must not start spending by itself. */
  function initializeAgent(agent: Agent): void {
    const { session } = agent
    if (!session.fold(hasHadGoal)) return
    // Even with no current goal, since the provider's cache requires an identical tool list.
    registerTools(agent)
    if (isCopiedFromParent(session, 'goal/change')) goals.clear(agent)
    else if (goals.get(session)?.phase === 'active') goals.stop(agent, 'paused', 'the session was opened again')
  }

  ctx.provide('goals', goals)
  ctx.agents.list().forEach(initializeAgent)
  ctx.on('agent/created', ({ agent }) => initializeAgent(agent))
  scheduleGoalRounds(ctx, goals)
}

/** Logs the new state, and removes any round queued for the previous state. */
function recordGoal({ session, inbox }: Agent, goal: Goal | null): void {
  for (const { id } of inbox.nextTurn.filter(isGoalRound)) inbox.remove(id)
  session.append('goal/change', { goal: goal && { ...goal, revision: goal.revision + 1 } })
}

function getUnfinishedGoal({ session }: Agent): Goal {
  const goal = session.fold(goalState)
  if (goal && goal.phase !== 'complete') return goal
  throw new CodedError('NO_GOAL', goal ? 'The goal is complete already.' : 'This session has no goal.')
}

function validateObjective(text: string): string {
  const objective = text.trim()
  if (objective && objective.length <= MAX_OBJECTIVE_LENGTH) return objective
  throw new CodedError(
    'INVALID_GOAL',
    `A goal takes 1 to ${MAX_OBJECTIVE_LENGTH} characters. Put longer details in a file.`,
  )
}

function resolveBudget(base: GoalBudget, overrides: Partial<GoalBudget> = {}): GoalBudget {
  const { maxGoalRounds = base.maxGoalRounds, maxTokens = base.maxTokens, maxCostUsd = base.maxCostUsd } = overrides
  const { data } = Config.safeParse({ maxGoalRounds, maxTokens, maxCostUsd })
  if (data) return data
  throw new CodedError('INVALID_GOAL', "A goal's rounds and tokens must be integers above 0, its cost above 0.")
}
