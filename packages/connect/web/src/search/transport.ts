import { Connections, type Endpoint, createProviderError, toWireJson } from '@dsh/llm'
import { CodedError, errorChain, parseJson } from '@dsh/util'
import * as z from 'zod'
import { readBody } from '../body.ts'
import { type SearchSource, WebError } from '../service.ts'

/** A result can contain a full page. */
const MAX_REPLY_BYTES = 16 * 1024 * 1024

export interface RequestOptions {
  timeoutMs: number
  signal?: AbortSignal
}

export const OptionalText = z.string().nullish()

/** Sends `body` as a POST, or a GET if it is undefined. Redirects are not followed, so a key reaches only `endpoint`. */
export async function requestJson<Reply>(
  endpoint: Endpoint,
  body: object | undefined,
  schema: z.ZodType<Reply>,
  options: RequestOptions,
): Promise<Reply> {
  const reply = schema.safeParse(parseJson(await requestText(endpoint, body, options)))
  if (reply.success) return reply.data
  throw new WebError('WEB_FAILED', `${endpoint.url.host} returned an invalid search response.`)
}

/** Returns a copy of `baseURL` with `path` in place of `suffix`, which matches the end of its path. */
export function createUrl(baseURL: URL, path: string, suffix = /\/*$/): URL {
  const url = new URL(baseURL)
  url.pathname = url.pathname.replace(suffix, () => path)
  return url
}

/** Drops entries without a `url`, and merges entries with the same `url`. The first non-empty value of a field wins. */
export function mergeSources(entries: { [Field in keyof SearchSource]?: string | null }[]): SearchSource[] {
  const sources = new Map<string, SearchSource>()
  for (const entry of entries) {
    if (!entry.url) continue
    const source = sources.getOrInsert(entry.url, { url: entry.url })
    for (const field of ['title', 'snippet', 'publishedAt'] as const) if (entry[field]) source[field] ??= entry[field]
  }
  return [...sources.values()]
}

async function requestText(
  endpoint: Endpoint,
  body: object | undefined,
  { timeoutMs, signal }: RequestOptions,
): Promise<string> {
  const { host } = endpoint.url
  const connections = new Connections()
  const route = await connections.resolveRoute(endpoint.url)
  signal?.throwIfAborted()
  const request = connections.send(route, endpoint, body && [Buffer.from(toWireJson(body))])
  const abortRequest = (): void =>
    request.abort(new WebError('WEB_LIMIT', `The search at ${host} timed out after ${timeoutMs} ms.`))
  const timer = setTimeout(abortRequest, timeoutMs)
  signal?.addEventListener('abort', abortRequest)
  try {
    const response = await request.response
    const { statusCode: status = 0, headers } = response
    if (status === 404 || (status >= 300 && status < 400))
      throw new WebError(
        'WEB_PROVIDER_UNAVAILABLE',
        `${host} returned HTTP ${status}, so it does not serve the search API of ${endpoint.name}. The user can set searchProvider in the row "web" to another provider.`,
      )
    const reply = (await readBody(response, MAX_REPLY_BYTES)).toString()
    if (status !== 200) throw createProviderError(endpoint, reply, headers, status)
    return reply
  } catch (error) {
    signal?.throwIfAborted()
    if (error instanceof CodedError) throw error
    throw new WebError('WEB_FAILED', `Could not search at ${host}: ${errorChain(error)}`)
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', abortRequest)
    connections.close()
  }
}
