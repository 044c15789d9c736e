import type { Context } from 'cordis'
import './jobs.css'
import { JobsDock } from './panel.tsx'
import { registerTexts } from './strings.ts'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  ctx.slots.register({ name: 'conversation.input.dock', id: 'jobs', order: 40 }, JobsDock)
}
