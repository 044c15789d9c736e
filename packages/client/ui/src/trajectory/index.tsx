import type { Context } from 'cordis'
import { lazy } from 'react'
import { registerTexts } from './strings.ts'
import './trajectory.css'

export const inject = ['slots', 'locale']

const Trajectory = lazy(async () => ({ default: (await import('./view.tsx')).Trajectory }))

export function apply(ctx: Context): void {
  const t = registerTexts(ctx)
  ctx.slots.register({ name: 'conversation.view', id: 'trajectory', order: 20, label: () => t('title') }, Trajectory)
}
