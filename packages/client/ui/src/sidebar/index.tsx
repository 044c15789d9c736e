import type { Context } from 'cordis'
import { notifyWaitingSessions } from './notifications.ts'
import { Sidebar } from './sidebar.tsx'
import { registerTexts } from './strings.ts'
import './sidebar.css'
import './dialogs.css'

export const name = 'sidebar'
export const inject = ['slots', 'locale', 'layout', 'router', 'sessions', 'remote', 'remote.sessions']

export function apply(ctx: Context): void {
  const t = registerTexts(ctx)
  ctx.slots.register({ name: 'sidebar' }, Sidebar)
  notifyWaitingSessions(ctx, t)
}
