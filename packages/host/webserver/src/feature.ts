import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './client-modules.ts'

export const name = 'web-feature'
export const inject = ['clientModules']
export const Config = z.strictObject({ feature: z.string().min(1) })

/** The host plugin that enables one of the page's built-in features. */
export function apply(ctx: Context, { feature }: z.output<typeof Config>): void {
  ctx.clientModules.enable(`@dsh/ui/${feature}`)
}
