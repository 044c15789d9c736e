import type { Context } from 'cordis'
import { SubagentCard } from './card.tsx'
import { registerTexts } from './strings.ts'
import './subagents.css'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  registerTexts(ctx)
  for (const key of ['subagent', 'send_message']) ctx.slots.register({ name: 'tool.call.toolview', key }, SubagentCard)
}
