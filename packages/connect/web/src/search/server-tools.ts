// Providers whose search is a server-side tool. Each search is a separate model request that contains only the query.
import { toSingleLine } from '@dsh/util'
import * as z from 'zod'
import { WebError } from '../service.ts'
import { createEndpoint, type ModelSearchCall, type SearchReply } from './call.ts'
import { createUrl, mergeSources, OptionalText, requestJson } from './transport.ts'

/** Includes reasoning tokens. */
const MAX_OUTPUT_TOKENS = 4096

const Count = z
  .number()
  .nullish()
  .transform((count) => count ?? 0)
const Link = z.object({ url: OptionalText, title: OptionalText })

const AnthropicReply = z.object({
  content: z.array(
    z.object({
      type: z.string(),
      text: OptionalText,
      citations: z.array(Link.extend({ cited_text: OptionalText })).nullish(),
      content: z
        .union([z.array(Link.extend({ page_age: OptionalText })), z.object({ error_code: z.string() })])
        .optional(),
    }),
  ),
  usage: z.object({
    input_tokens: Count,
    output_tokens: Count,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
    server_tool_use: z.object({ web_search_requests: Count }).nullish(),
  }),
})

export async function searchAnthropic(call: ModelSearchCall): Promise<SearchReply> {
  const { content, usage } = await requestModel(call, 'anthropic', AnthropicReply, {
    max_tokens: MAX_OUTPUT_TOKENS,
    messages: [{ role: 'user', content: formatPrompt(call) }],
    tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 1 }],
  })
  call.reportUsage(usage.server_tool_use?.web_search_requests ?? 0, {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cache_read_input_tokens,
    cacheWriteTokens: usage.cache_creation_input_tokens,
  })
  const resultIndex = content.findIndex(({ type }) => type === 'web_search_tool_result')
  const results = content[resultIndex]?.content
  if (!Array.isArray(results)) throw createSearchError(call, results?.error_code)
  const answer = content.slice(resultIndex + 1)
  const citations = answer.flatMap((block) => block.citations ?? [])
  return {
    content: answer.map(({ text }) => text).join(''),
    sources: mergeSources([
      ...citations.map((citation) => ({ ...citation, snippet: citation.cited_text })),
      ...results.map((result) => ({ ...result, publishedAt: result.page_age })),
    ]),
  }
}

const OpenAiReply = z.object({
  output: z.array(
    z.object({
      type: z.string(),
      status: OptionalText,
      action: z.object({ sources: z.array(Link).nullish() }).nullish(),
      content: z.array(z.object({ text: OptionalText, annotations: z.array(Link).nullish() })).nullish(),
    }),
  ),
  usage: z.object({
    input_tokens: Count,
    output_tokens: Count,
    input_tokens_details: z.object({ cached_tokens: Count }).nullish(),
  }),
})

export async function searchOpenAi(call: ModelSearchCall): Promise<SearchReply> {
  const supportsLowEffort = call.model.reasoning?.efforts.some(({ id }) => id === 'low')
  const { output, usage } = await requestModel(call, 'openai-responses', OpenAiReply, {
    input: formatPrompt(call),
    store: false,
    tools: [{ type: 'web_search' }],
    tool_choice: 'required',
    max_tool_calls: 1,
    max_output_tokens: MAX_OUTPUT_TOKENS,
    include: ['web_search_call.action.sources'],
    ...(supportsLowEffort && { reasoning: { effort: 'low' } }),
  })
  const searches = output.filter(({ type, status }) => type === 'web_search_call' && status === 'completed')
  const cacheReadTokens = usage.input_tokens_details?.cached_tokens ?? 0
  const inputTokens = usage.input_tokens - cacheReadTokens
  call.reportUsage(searches.length, { inputTokens, cacheReadTokens, outputTokens: usage.output_tokens })
  if (searches.length === 0) throw createSearchError(call)
  const parts = output.flatMap(({ type, content }) => (type === 'message' && content) || [])
  return {
    content: parts.map(({ text }) => text).join(''),
    sources: mergeSources([
      ...parts.flatMap(({ annotations }) => annotations ?? []),
      ...searches.flatMap(({ action }) => action?.sources ?? []),
    ]),
  }
}

const OpenRouterAnnotation = z.object({
  url_citation: Link.extend({ content: OptionalText }).optional(),
  web_search_citation: Link.extend({ cited_text: OptionalText }).optional(),
})
const OpenRouterReply = z.object({
  // An upstream failure can arrive with status 200.
  error: z.object({ message: z.string() }).nullish(),
  choices: z
    .array(
      z.object({ message: z.object({ content: OptionalText, annotations: z.array(OpenRouterAnnotation).nullish() }) }),
    )
    .default([]),
  usage: z.object({ prompt_tokens: Count, completion_tokens: Count, cost: z.number().nullish() }).nullish(),
})

export async function searchOpenRouter(call: ModelSearchCall): Promise<SearchReply> {
  const { error, choices, usage } = await requestModel(call, 'openai', OpenRouterReply, {
    // The plugin searches for the text of the user message.
    messages: [
      { role: 'system', content: 'Summarize the search results in a few sentences, and cite them.' },
      { role: 'user', content: call.query },
    ],
    max_tokens: MAX_OUTPUT_TOKENS,
    plugins: [{ id: 'web', max_results: Math.min(call.maxResults, 10) }],
  })
  if (usage) {
    const { prompt_tokens: inputTokens, completion_tokens: outputTokens, cost } = usage
    call.reportUsage(1, { inputTokens, outputTokens, costUsd: cost ?? undefined })
  }
  if (error || !choices[0]) throw createSearchError(call, error?.message)
  const { content, annotations } = choices[0].message
  const entries = annotations?.flatMap(({ url_citation: page, web_search_citation: citation }) => [
    { ...page, snippet: page?.content },
    { ...citation, snippet: citation?.cited_text },
  ])
  return { content: content ?? '', sources: mergeSources(entries ?? []) }
}

const GeminiCandidate = z.object({
  content: z.object({ parts: z.array(z.object({ text: OptionalText })).nullish() }).nullish(),
  groundingMetadata: z
    .object({
      webSearchQueries: z.array(z.string()).default([]),
      groundingChunks: z
        .array(z.object({ web: z.object({ uri: OptionalText, title: OptionalText }).nullish() }))
        .default([]),
    })
    .prefault({}),
})
const GeminiReply = z.object({
  candidates: z.array(GeminiCandidate).default([]),
  usageMetadata: z.object({ promptTokenCount: Count, candidatesTokenCount: Count, thoughtsTokenCount: Count }),
})

/** Uses the native API, which is the parent path of the OpenAI-compatible base URL. */
export async function searchGemini(call: ModelSearchCall): Promise<SearchReply> {
  const { address, model } = call
  const path = `/models/${encodeURIComponent(model.id)}:generateContent`
  const url = createUrl(address.baseURL, path, /(\/openai)?(\/chat\/completions)?\/*$/)
  const body = {
    contents: [{ role: 'user', parts: [{ text: formatPrompt(call) }] }],
    tools: [{ googleSearch: {} }],
    generationConfig: { maxOutputTokens: MAX_OUTPUT_TOKENS },
  }
  const endpoint = createEndpoint(call, url, { 'x-goog-api-key': address.key! })
  const { candidates, usageMetadata: usage } = await requestJson(endpoint, body, GeminiReply, call)
  const [candidate] = candidates
  const searchCount = candidate?.groundingMetadata.webSearchQueries.length ?? 0
  const outputTokens = usage.candidatesTokenCount + usage.thoughtsTokenCount
  call.reportUsage(searchCount, { inputTokens: usage.promptTokenCount, outputTokens })
  if (!candidate || searchCount === 0) throw createSearchError(call)
  const entries = candidate.groundingMetadata.groundingChunks.map(({ web }) => ({ url: web?.uri, title: web?.title }))
  return { content: candidate.content?.parts?.map(({ text }) => text).join('') ?? '', sources: mergeSources(entries) }
}

async function requestModel<Reply>(
  call: ModelSearchCall,
  protocol: string,
  schema: z.ZodType<Reply>,
  body: object,
): Promise<Reply> {
  const { url, headers } = await call.resolveEndpoint(protocol)
  return requestJson(createEndpoint(call, url, headers), { model: call.model.id, ...body }, schema, call)
}

const formatPrompt = ({ query }: ModelSearchCall): string =>
  `Search the web once for the query below. Summarize the results in a few sentences, and cite them.\n\n${query}`

/** A reply without a search is an error, because its text would come from the model's training data. */
const createSearchError = ({ name }: ModelSearchCall, cause = 'the model completed no search'): WebError =>
  new WebError('WEB_FAILED', `The search at ${name} failed: ${toSingleLine(cause, 300)}.`)
