import type { Context } from 'cordis'
import { Frame } from './frame.tsx'
import './layout.css'
import { createLayout } from './state.ts'
import { STRINGS } from './strings.ts'

export const inject = ['slots', 'locale', 'router']

export function apply(ctx: Context): void {
  const layout = createLayout(ctx)
  ctx.provide('layout', layout)
  ctx.locale.register('layout', STRINGS)
  ctx.slots.register({ name: 'root', locale: 'layout', inject: () => ({ layout }) }, Frame)
}
