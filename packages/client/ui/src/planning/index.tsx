import type { Context } from 'cordis'
import { GoalPanel } from './goal.tsx'
import { PlanCard, PlanToggle, registerDraftPlanMode } from './plan.tsx'
import './planning.css'
import { registerTexts } from './strings.ts'
import { TodoPanel } from './todos.tsx'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  ctx.slots.register({ name: 'conversation.input.dock', id: 'goal', order: 10 }, GoalPanel)
  ctx.slots.register({ name: 'conversation.input.dock', id: 'todos', order: 20 }, TodoPanel)
  ctx.slots.register({ name: 'conversation.input.right', id: 'plan' }, PlanToggle)
  ctx.slots.register({ name: 'tool.call.toolview', key: 'exit_plan_mode' }, PlanCard)
  ctx.inject(['composer', 'remote', 'sessions'], registerDraftPlanMode)
}
