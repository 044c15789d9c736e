import type { Address, Endpoint, ModelInfo, Usage } from '@dsh/llm'
import type { SearchResult } from '../service.ts'
import type { RequestOptions } from './transport.ts'

export interface SearchCall extends RequestOptions {
  /** The provider's display name in messages. */
  name: string
  address: Address
  query: string
  maxResults: number
  /** Reports billed usage. Call it before validating the result, because a failed search may be billed too. */
  reportUsage(searchCount: number, modelUsage?: Usage): void
}

/** A search that a model runs with a server-side tool. */
export interface ModelSearchCall extends SearchCall {
  model: ModelInfo
  /** Returns the URL and headers of a request in `protocol`. */
  resolveEndpoint(protocol: string): Promise<Pick<Endpoint, 'url' | 'headers'>>
}

export type SearchReply = Omit<SearchResult, 'truncated'>

export function createEndpoint({ name, address }: SearchCall, url: URL, headers: Record<string, string>): Endpoint {
  const { key: secret, secrets, authHint } = address
  return { name, url, headers: { ...headers, ...address.headers }, secret, secrets, authHint }
}
