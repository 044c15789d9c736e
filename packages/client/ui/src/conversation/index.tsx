import type { Context } from 'cordis'
import { Chat } from './chat.tsx'
import './chat.css'
import { CHAT_VIEW, Frame } from './frame.tsx'
import './frame.css'
import './pending.css'
import { registerTexts } from './strings.ts'
import './tool.css'

export const inject = ['slots', 'locale', 'router', 'sessions', 'remote']

export function apply(ctx: Context): void {
  const t = registerTexts(ctx)
  ctx.slots.register({ name: 'main', select: ({ path }) => /^\/(s\/[^/]+\/?)?$/.test(path) || null }, Frame)
  ctx.slots.register({ name: 'conversation.view', id: CHAT_VIEW, order: -100, label: () => t('chat') }, Chat)
}
