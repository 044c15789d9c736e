import { text } from 'node:stream/consumers'
import { expect } from 'vitest'
import { startHttpServer } from './servers.ts'

export const KEY = 'search-key-0123456789'
export const PAGE = { url: 'https://one.test/', title: 'One' }

const bearer = { authorization: `Bearer ${KEY}` }
const expectAtMost = (value, limit) => expect(Number(value)).toBeLessThanOrEqual(limit)

/** Each vendor's request rules, and a reply with the one source `PAGE`. */
export const VENDORS = {
  anthropic: {
    route: 'POST /v1/messages',
    headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
    validate: ({ body }) =>
      expect(body).toMatchObject({
        model: expect.stringMatching(/^claude/),
        max_tokens: expect.any(Number),
        tools: [{ type: 'web_search_20250305', name: 'web_search' }],
      }),
    reply: {
      content: [
        { type: 'text', text: 'I will search.' },
        { type: 'server_tool_use', id: 's', name: 'web_search', input: {} },
        { type: 'web_search_tool_result', content: [{ type: 'web_search_result', ...PAGE, page_age: null }] },
        { type: 'text', text: 'Summary.', citations: [{ ...PAGE, cited_text: 'Snippet' }] },
      ],
      usage: { input_tokens: 1000, output_tokens: 100, server_tool_use: { web_search_requests: 1 } },
    },
  },
  openai: {
    route: 'POST /responses',
    headers: bearer,
    validate: ({ body }) =>
      expect(body).toMatchObject({
        model: expect.stringMatching(/^gpt/),
        store: false,
        tools: [{ type: 'web_search' }],
      }),
    reply: {
      output: [
        { type: 'reasoning', summary: [] },
        { type: 'web_search_call', status: 'completed', action: { type: 'search', sources: [{ url: PAGE.url }] } },
        { type: 'message', content: [{ text: 'Summary.', annotations: [{ type: 'url_citation', ...PAGE }] }] },
      ],
      usage: { input_tokens: 1000, output_tokens: 100 },
    },
  },
  openrouter: {
    route: 'POST /chat/completions',
    headers: bearer,
    validate: ({ body }) => expect(body).toMatchObject({ model: expect.any(String), plugins: [{ id: 'web' }] }),
    reply: {
      choices: [{ message: { content: 'Summary.', annotations: [{ type: 'url_citation', url_citation: PAGE }] } }],
      usage: { prompt_tokens: 1000, completion_tokens: 100, cost: 0.5 },
    },
  },
  gemini: {
    basePath: '/v1beta/openai',
    route: 'POST /v1beta/models/gemini-flash-latest:generateContent',
    headers: { 'x-goog-api-key': KEY },
    validate: ({ body }) => expect(body).toMatchObject({ contents: [{ role: 'user' }], tools: [{ googleSearch: {} }] }),
    reply: {
      candidates: [
        {
          content: { parts: [{ text: 'Summary.' }] },
          groundingMetadata: {
            webSearchQueries: ['a', 'b'],
            groundingChunks: [{ web: { uri: PAGE.url, title: PAGE.title } }],
          },
        },
      ],
      usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 100 },
    },
  },
  searxng: {
    route: 'GET /search',
    headers: {},
    validate: ({ query }) => expect(query).toEqual({ q: expect.any(String), format: 'json' }),
    reply: { results: [{ ...PAGE, content: 'Snippet', publishedDate: null }], unresponsive_engines: [] },
  },
  brave: {
    route: 'GET /res/v1/web/search',
    headers: { 'x-subscription-token': KEY, accept: 'application/json' },
    validate({ query }) {
      expectAtMost(query.q.length, 400)
      expectAtMost(query.count, 20)
    },
    reply: { type: 'search', web: { results: [{ ...PAGE, description: 'Snippet' }] } },
  },
  tavily: {
    route: 'POST /search',
    headers: bearer,
    validate({ body }) {
      expectAtMost(body.query.length, 400)
      expectAtMost(body.max_results, 20)
    },
    reply: { results: [{ ...PAGE, content: 'Snippet' }] },
  },
}

/** Starts the mock of the vendor `id`, which answers 400 to a request that violates its rules. */
export async function startVendorServer(id, reply = VENDORS[id].reply) {
  const vendor = VENDORS[id]
  const { url, receivedRequests } = await startHttpServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url)
    const body = await text(request)
    try {
      expect(`${request.method} ${pathname}`).toBe(vendor.route)
      expect(request.headers).toMatchObject(vendor.headers)
      expect(JSON.stringify(request.headers)).not.toContain('sk-test')
      vendor.validate({ query: Object.fromEntries(searchParams), body: body && JSON.parse(body) })
      response.end(JSON.stringify(reply))
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { message: error.message } }))
    }
  })
  const prefix = id.toUpperCase()
  const env =
    id === 'searxng'
      ? { SEARXNG_URL: url }
      : { [`${prefix}_BASE_URL`]: url + (vendor.basePath ?? ''), [`${prefix}_API_KEY`]: KEY }
  return { env, receivedRequests }
}
