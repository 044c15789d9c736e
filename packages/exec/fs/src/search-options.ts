import type { CallCard } from '@dsh/tools'
import * as z from 'zod'

export const SearchConfig = z
  .strictObject({
    maxFiles: z.int().positive().default(200),
    maxMatches: z.int().positive().default(200),
    timeoutMs: z.int().positive().default(60_000),
  })
  .prefault({})
export type SearchConfig = z.output<typeof SearchConfig>

/** The parameters that `glob` and `grep` share. A `limit` of 0 selects the configured maximum. */
export const SearchArgs = z.object({
  pattern: z.string().min(1),
  path: z.string().optional().describe('Default: the workspace'),
  limit: z.int().min(0).optional(),
})

export function createSearchCard(verb: string, { pattern, path }: z.output<typeof SearchArgs>): CallCard {
  return { card: 'generic', kind: 'search', title: `${verb} ${pattern}${path ? ` in ${path}` : ''}` }
}
