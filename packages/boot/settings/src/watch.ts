import type { Context } from 'cordis'
import type {} from './definition.ts'

export const name = 'settings-watch'
export const inject = ['settings']

/** Reloads settings after manual edits and writes by other processes. A separate row, so short runs can omit it. */
export function apply(ctx: Context): void {
  ctx.settings.watchStore?.()
}
