import type { Context } from 'cordis'
import { lazy } from 'react'
import './changes.css'
import { registerTexts } from './strings.ts'

export const inject = ['slots', 'locale']

const Changes = lazy(async () => ({ default: (await import('./view.tsx')).Changes }))

export function apply(ctx: Context): void {
  const t = registerTexts(ctx)
  ctx.slots.register({ name: 'conversation.view', id: 'changes', order: 30, label: () => t('title') }, Changes)
}
