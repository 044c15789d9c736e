import type { Agent } from '@dsh/agent'
import { createTextBlock, type Usage } from '@dsh/llm'
import type { Fold } from '@dsh/session'
import type {} from '@dsh/system-prompt'
import { createTool, type ToolDefinition } from '@dsh/tools'
import { isRecord, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { SearchResult, SearchSource } from '../service.ts'

const TOOL_NAME = 'web_search'
const MAX_SNIPPET_LENGTH = 500

const SearchOutput = z.lazy(() => {
  const text = z.string().optional()
  const source = z.object({ url: z.string(), title: text, snippet: text, publishedAt: text })
  return z.object({ content: text, sources: z.array(source), truncated: z.boolean() })
})

const hasPricedReply: Fold<boolean> = {
  init: () => false,
  apply: (isPriced, event) =>
    isPriced || (event.type === 'assistant/message' && event.data.usage?.costUsd !== undefined),
}

/** Registers `web_search`, and omits it from the requests of a session that has no search provider. */
export function registerSearchTool(ctx: Context, maxResults: number): void {
  ctx.tools.register(createSearchTool(ctx, maxResults))
  ctx.on('system-prompt/assemble', async (_, { agent }, next) => {
    const assembly = await next()
    if (!agent || !assembly.tools.some(({ name }) => name === TOOL_NAME)) return assembly
    // These name the selected model, so a temporary fallback model does not change the tool list.
    const { provider: route, model } = assembly.variables
    if (await ctx.web.canSearch({ route, model })) return assembly
    return { ...assembly, tools: assembly.tools.filter(({ name }) => name !== TOOL_NAME) }
  })
}

function createSearchTool(ctx: Context, maxResults: number): ToolDefinition {
  return createTool({
    name: 'web_search',
    aliases: { q: 'query', search_term: 'query', search_query: 'query' },
    description: 'Search the web with a short query. Gives titles, URLs and snippets.',
    parameters: z.object({ query: z.string().trim().min(1) }),
    output: {
      schema: SearchOutput,
      render: (_, result) => [createTextBlock(formatSearchResult(result))],
      presentationMeta: (_, result) => ({ ...result, sources: result.sources.map(truncateSource) }),
    },
    isConcurrencySafe: () => true,
    execute({ query }, { agent, signal }) {
      const { provider: route, model } = agent?.session.requestHeader()?.config ?? {}
      const onUsage = agent && ((usage: Usage) => logUsage(agent, usage))
      return ctx.web.search({ query, maxResults, route, model, onUsage }, signal)
    },
    presentCall: ({ query }) => ({ card: 'generic', kind: 'search', title: `Search the web for ${query}`, query }),
    presentResult(_, { meta }) {
      // Errors and older logs have no `meta`.
      const result = isRecord(meta) ? SearchOutput.safeParse(meta).data : undefined
      return { card: 'web', answer: result?.content, sources: result?.sources }
    },
  })
}

/** If the model has no prices, the session's cost stays unknown: the search price alone would be read as the total. */
function logUsage({ session }: Agent, usage: Usage): void {
  const { costUsd: _, ...tokenCounts } = usage
  session.append('usage/spent', { purpose: 'web-search', usage: session.fold(hasPricedReply) ? usage : tokenCounts })
}

function truncateSource({ url, title, snippet, publishedAt }: SearchSource): SearchSource {
  return {
    url: toSingleLine(url, 2000),
    title: toSingleLine(title || url, 200),
    ...(snippet && { snippet: toSingleLine(snippet, MAX_SNIPPET_LENGTH) }),
    ...(publishedAt && { publishedAt: toSingleLine(publishedAt, 40) }),
  }
}

function formatSearchResult({ content, sources }: SearchResult): string {
  const entries = sources.map(truncateSource).map(({ url, title, snippet, publishedAt }, index) => {
    const heading = `${index + 1}. ${title}${publishedAt ? ` (${publishedAt})` : ''}`
    return [heading, url, snippet].join('\n').trim()
  })
  return [content, ...entries].filter(Boolean).join('\n\n') || 'No results.'
}
