import type { Context } from 'cordis'
import * as z from 'zod'
import { type BuiltinId, createSearchProviders, SEARCH_PRICES } from './search/providers.ts'
import type {} from './service.ts'

export const name = 'web-providers'
export const inject = ['web', 'llm']

export const Config = z
  .strictObject({
    /** The maximum decompressed size of a page, in bytes. */
    maxBytes: z.int().positive().default(5_000_000),
    /** The timeout of one search, or of one fetch including its redirects. */
    timeoutMs: z.int().positive().max(600_000).default(30_000),
    /** The timeout of a search that a model runs: those of Anthropic, OpenAI, OpenRouter and Gemini. */
    modelSearchTimeoutMs: z.int().positive().max(600_000).default(120_000),
    /** The URL of a SearXNG instance. It overrides `SEARXNG_URL`. */
    searxngURL: z
      .string()
      .regex(/^https?:\/\/\S+$/, 'must start with https:// or http://')
      .optional(),
    /** US dollars per search, by provider id. They override the built-in prices. */
    searchPrices: z
      .partialRecord(z.enum(Object.keys(SEARCH_PRICES) as BuiltinId[]), z.number().nonnegative())
      .default({}),
    /** Non-public CIDR ranges that may be fetched from, such as `10.1.0.0/16`. */
    privateRanges: z
      .array(z.lazy(() => z.union([z.cidrv4(), z.cidrv6()], 'must be a CIDR range, such as 10.1.0.0/16')))
      .default([]),
    /** Sends the proxy the host name instead of a checked IP address, and so trusts it to block private hosts. */
    proxyResolves: z.boolean().default(false),
  })
  .prefault({})

/** Registers the built-in search providers and HTTP fetching. The code for each is loaded on first use. */
export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const { web } = ctx
  for (const provider of createSearchProviders(ctx, config)) web.registerSearchProvider(provider)
  web.registerFetchProvider({
    id: 'http',
    available: () => true,
    fetch: async (request, signal) => (await import('./fetch.ts')).fetchPage(request, config, signal),
  })
}
