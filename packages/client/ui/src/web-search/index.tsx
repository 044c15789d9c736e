import type { Context } from 'cordis'
import { SearchCard } from './card.tsx'
import { registerTexts } from './strings.ts'
import './web-search.css'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  ctx.slots.register({ name: 'tool.call.toolview', key: 'web_search' }, SearchCard)
}
