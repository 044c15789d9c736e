// Providers that return a result list for a query.
import { toSingleLine } from '@dsh/util'
import * as z from 'zod'
import { WebError } from '../service.ts'
import { createEndpoint, type SearchCall, type SearchReply } from './call.ts'
import { createUrl, mergeSources, OptionalText, requestJson } from './transport.ts'

const BRAVE_MAX_WORD_COUNT = 50

const Link = z.object({ url: OptionalText, title: OptionalText })

const DeepSeekReply = z.object({
  results: z.array(Link.extend({ snippet: OptionalText, summary: OptionalText, date: OptionalText })),
})

/** Uses the model provider's base URL, so that a gateway's key is never sent to the vendor. */
export async function searchDeepSeek(call: SearchCall): Promise<SearchReply> {
  const { address, query, maxResults } = call
  assertQueryLength(query, 128)
  const url = createUrl(address.baseURL, '/v1/tools/search', /(\/v1|\/beta)?(\/chat\/completions)?\/*$/)
  const endpoint = createEndpoint(call, url, { authorization: `Bearer ${address.key}` })
  const { results } = await requestJson(endpoint, { query, count: Math.min(maxResults, 50) }, DeepSeekReply, call)
  call.reportUsage(1)
  const entries = results.map((item) => ({ ...item, snippet: item.snippet || item.summary, publishedAt: item.date }))
  return { sources: mergeSources(entries) }
}

const BraveReply = z.object({
  type: z.literal('search'),
  // Absent if nothing matches.
  web: z.object({ results: z.array(Link.extend({ description: OptionalText, page_age: OptionalText })) }).nullish(),
})

export async function searchBrave(call: SearchCall): Promise<SearchReply> {
  const { address, query, maxResults } = call
  assertQueryLength(query, 400)
  const wordCount = query.split(/\s+/).length
  if (wordCount > BRAVE_MAX_WORD_COUNT)
    throw new WebError('WEB_LIMIT', `query must have at most ${BRAVE_MAX_WORD_COUNT} words, but has ${wordCount}.`)
  const url = createUrl(address.baseURL, '/res/v1/web/search')
  url.searchParams.set('q', query)
  url.searchParams.set('count', String(Math.min(maxResults, 20)))
  url.searchParams.set('text_decorations', 'false')
  const endpoint = createEndpoint(call, url, { accept: 'application/json', 'x-subscription-token': address.key! })
  const { web } = await requestJson(endpoint, undefined, BraveReply, call)
  call.reportUsage(1)
  const entries = web?.results.map((item) => ({ ...item, snippet: item.description, publishedAt: item.page_age }))
  return { sources: mergeSources(entries ?? []) }
}

const TavilyReply = z.object({
  results: z.array(Link.extend({ content: OptionalText, published_date: OptionalText })),
})

export async function searchTavily(call: SearchCall): Promise<SearchReply> {
  const { address, query, maxResults } = call
  assertQueryLength(query, 400)
  const url = createUrl(address.baseURL, '/search')
  const endpoint = createEndpoint(call, url, { authorization: `Bearer ${address.key}` })
  const body = { query, max_results: Math.min(maxResults, 20), search_depth: 'basic' }
  const { results } = await requestJson(endpoint, body, TavilyReply, call)
  call.reportUsage(1)
  const entries = results.map((item) => ({ ...item, snippet: item.content, publishedAt: item.published_date }))
  return { sources: mergeSources(entries) }
}

const SearxngReply = z.object({
  results: z.array(Link.extend({ content: OptionalText, publishedDate: OptionalText })),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
})

export async function searchSearxng(call: SearchCall): Promise<SearchReply> {
  const url = createUrl(call.address.baseURL, '/search', /(\/search)?\/*$/)
  url.searchParams.set('q', call.query)
  url.searchParams.set('format', 'json')
  const endpoint = createEndpoint(call, url, { accept: 'application/json' })
  const { results, unresponsive_engines: failedEngines } = await requestJson(endpoint, undefined, SearxngReply, call)
  call.reportUsage(1)
  if (results.length === 0 && failedEngines.length > 0) {
    const causes = toSingleLine(failedEngines.map((failure) => failure.join(': ')).join(', '), 300)
    throw new WebError('WEB_FAILED', `SearXNG returned no results, and these engines failed: ${causes}.`)
  }
  const entries = results.map((item) => ({ ...item, snippet: item.content, publishedAt: item.publishedDate }))
  return { sources: mergeSources(entries) }
}

function assertQueryLength(query: string, maxLength: number): void {
  const { length } = Array.from(query)
  if (length < 1 || length > maxLength)
    throw new WebError('WEB_LIMIT', `query must have 1 to ${maxLength} characters, but has ${length}.`)
}
