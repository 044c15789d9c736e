import { createTextBlock } from '@dsh/llm'
import { createTool } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'

export const name = 'tool-session-search'
export const inject = ['tools', 'sessionQuery']

const MAX_HITS = 10

/** Lets the model search earlier sessions. It is limited to the current workspace, to isolate other projects. */
export function apply(ctx: Context): void {
  ctx.tools.register(
    createTool({
      name: 'session_search',
      aliases: { q: 'query' },
      description: 'Search earlier sessions in this workspace for a message with all of these words or "phrases".',
      parameters: z.object({ query: z.string().min(1) }),
      output: {
        schema: z.array(z.object({ date: z.string(), title: z.string(), snippet: z.string() })),
        render: (_, hits) => [
          createTextBlock(
            hits.map(({ date, title, snippet }) => `${date} ${title}\n  ${snippet}`).join('\n') ||
              'No session matches.',
          ),
        ],
      },
      isConcurrencySafe: () => true,
      async execute({ query }, { agent }) {
        const hits = await ctx.sessionQuery.search(query, { cwd: agent?.session.header.cwd ?? '', limit: MAX_HITS + 1 })
        return hits
          .filter(({ id }) => id !== agent?.id)
          .slice(0, MAX_HITS)
          .map(({ updatedAt, title, snippet }) => ({
            date: new Date(updatedAt).toISOString().slice(0, 10),
            title,
            snippet,
          }))
      },
      presentCall: ({ query }) => ({ card: 'generic', kind: 'search', title: `Search sessions for ${query}` }),
    }),
  )
}
