import { createTool } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'

/** The plugin starts once these services exist. */
export const inject = ['tools']

/** Validates the row's `config`, and applies its defaults. */
export const Config = z.strictObject({ greeting: z.string().default('Hello') }).prefault({})

/** A plugin's registrations are disposed when it unloads. */
export function apply(ctx: Context, config: z.output<typeof Config>): void {
  ctx.tools.register(
    createTool({
      name: 'my_bundle_greet',
      description: 'Greet someone by name.',
      parameters: z.object({ name: z.string().min(1) }),
      output: { schema: z.string(), render: (_args, text) => [{ type: 'text', text }] },
      execute: ({ name }) => `${config.greeting}, ${name}!`,
    }),
  )
}
