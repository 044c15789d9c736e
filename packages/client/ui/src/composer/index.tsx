import type { Context } from 'cordis'
import { Composer } from './composer.tsx'
import { provideComposer } from './service.ts'
import { Status } from './status.tsx'
import { registerTexts } from './strings.ts'
import './composer.css'
import './pickers.css'

export const name = 'composer'
export const inject = ['slots', 'locale', 'sessions']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  ctx.plugin(provideComposer)
  ctx.slots.register({ name: 'conversation.composer' }, Composer)
  ctx.slots.register({ name: 'conversation.status', id: 'usage' }, Status)
}
