import type {} from '@dsh/system-prompt'
import type { Context } from 'cordis'
import * as z from 'zod'

export const name = 'preset-persona'
export const inject = ['systemPrompt']

export const Config = z.strictObject({ text: z.string(), complete: z.boolean().default(false) })

/** Replaces the global persona or, if `complete`, the entire system prompt. */
export function apply(ctx: Context, { text, complete }: z.output<typeof Config>): void {
  ctx.systemPrompt.section({ name: 'persona', order: 0, text, complete })
}
