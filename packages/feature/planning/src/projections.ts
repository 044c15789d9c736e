import type { Fold } from '@dsh/session'
import type {} from '@dsh/session-projection'
import type { Context } from 'cordis'
import * as z from 'zod'
import { goalState } from './goal.ts'
import { planState } from './plan.ts'
import { todoState } from './todo.ts'
import { GOAL_PHASES, TODO_STATUSES } from './views.ts'

export const name = 'planning-projections'
export const inject = ['sessionProjections']

const Todos = z.array(z.object({ content: z.string(), status: z.enum(TODO_STATUSES) }))

const Goal = z.object({
  id: z.string(),
  revision: z.number(),
  objective: z.string(),
  phase: z.enum(GOAL_PHASES),
  reason: z.string().optional(),
  maxGoalRounds: z.number(),
  maxTokens: z.number(),
  maxCostUsd: z.number().optional(),
  roundsStarted: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable(),
})

/** Registers the projections `todos`, `plan` and `goal` for user interfaces. */
export function apply(ctx: Context): void {
  function registerProjection<State>(key: string, fold: Fold<State>, schema: z.ZodType<State>): void {
    const wire = { viewSchema: schema, view: (state: State) => state }
    ctx.sessionProjections.register({ ...fold, key, stateVersion: 1, stateSchema: schema, wire })
  }
  registerProjection('todos', todoState, Todos)
  registerProjection('plan', planState, z.boolean().nullable())
  registerProjection('goal', goalState, Goal.nullable())
}
