import { createTextBlock, type Block } from '@dsh/llm'
import { findSpillPaths } from '@dsh/subprocess'
import type {} from '@dsh/tools'
import { isRecord } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './service.ts'

export const name = 'spill'
export const inject = ['subprocess']
// The default exceeds the output limits of the built-in tools, so that no result is truncated twice.
export const Config = z.strictObject({ maxBytes: z.int().positive().default(64_000) }).prefault({})

/** Truncates the text of any tool's result to `maxBytes`, and explains a call that names a deleted spill file. */
export function apply(ctx: Context, { maxBytes }: z.output<typeof Config>): void {
  ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      const decision = await next()
      // A replaced value is rendered only after this, and a call made by a tool never reaches the model.
      if (decision.kind !== 'accept' || decision.value !== undefined || exec.parent) return decision
      const content = decision.content ?? result.content
      const truncated = truncateText(ctx, content, maxBytes)
      const notices = await describeDeletedSpills(ctx, exec.arguments)
      return truncated || notices.length ? { ...decision, content: [...(truncated ?? content), ...notices] } : decision
    },
    // Outermost, so that it receives the result of the other listeners.
    { prepend: true },
  )
}

/** Returns `undefined` if the text fits. Other blocks, such as images, follow the text unchanged. */
function truncateText(ctx: Context, content: readonly Block[], maxBytes: number): Block[] | undefined {
  const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
  if (Buffer.byteLength(text) <= maxBytes) return undefined
  return [
    createTextBlock(ctx.subprocess.truncateText(text, maxBytes)),
    ...content.filter((block) => block.type !== 'text'),
  ]
}

async function describeDeletedSpills(ctx: Context, args: unknown): Promise<Block[]> {
  const values = isRecord(args) ? Object.values(args) : []
  const paths = new Set(values.flatMap((value) => (typeof value === 'string' ? findSpillPaths(value) : [])))
  const notices: Block[] = []
  for (const path of paths) {
    if (!(await isMissing(ctx, path))) continue
    const cause = 'Saved output is deleted when dsh exits, and oldest first when it exceeds its total size limit.'
    notices.push(createTextBlock(`\n[${path} was deleted. ${cause} Produce the output again if you need it.]`))
  }
  return notices
}

async function isMissing(ctx: Context, path: string): Promise<boolean> {
  const fs = ctx.get('fs')
  try {
    return fs !== undefined && !(await fs.stat(await fs.resolve(path)))
  } catch {
    // The notice is optional, and must not replace the tool's own result with an error.
    return false
  }
}
