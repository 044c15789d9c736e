// Denies `write` and `edit` calls on generated files. Shell commands can still modify them: only the sandbox restricts those.
import { basename } from 'node:path'
import * as z from 'zod'

export const inject = ['tools']

export const Config = z.strictObject({ names: z.array(z.string()) })

export function apply(ctx, { names }) {
  // Returning a string denies the call, and the model receives it as the reason. No other plugin can override a guard.
  ctx.tools.guard(({ name, arguments: args }) => {
    if (name !== 'write' && name !== 'edit') return undefined
    const file = basename(args.file_path)
    return names.includes(file) ? `${file} is generated. Run its generator instead.` : undefined
  })
}
