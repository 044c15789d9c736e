import type { Context } from 'cordis'
import { FirstRun } from './first-run.tsx'
import { registerTexts } from './strings.ts'
import './onboarding.css'

export const name = 'onboarding'
export const inject = ['slots', 'locale', 'sessions']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  ctx.slots.register({ name: 'conversation.empty', id: name }, FirstRun)
}
