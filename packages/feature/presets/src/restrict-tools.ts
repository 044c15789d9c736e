import type {} from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'

export const name = 'preset-restrict-tools'
export const inject = ['tools']

export const Config = z
  .strictObject({ allow: z.array(z.string()).optional(), deny: z.array(z.string()).optional() })
  .refine(({ allow, deny }) => allow ?? deny, 'set "allow" or "deny"')

/** Hides the global tools that are outside `allow` or in `deny`. */
export function apply(ctx: Context, filter: z.output<typeof Config>): void {
  ctx.tools.restrict(filter)
}
