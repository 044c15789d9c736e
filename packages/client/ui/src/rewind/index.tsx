import type { Context } from 'cordis'
import { Banner, RewindAction } from './controls.tsx'
import './rewind.css'
import { registerTexts } from './strings.ts'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  ctx.slots.register({ name: 'conversation.chat.user-actions', id: 'rewind' }, RewindAction)
  ctx.slots.register({ name: 'conversation.input.dock', id: 'rewind', order: 10 }, Banner)
}
