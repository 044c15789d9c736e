import type { Usage } from '@dsh/llm'
import { CodedError, dedupeMessages, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'

declare module 'cordis' {
  interface Context {
    /** @seam */
    web: Web
  }
}

/** The model of the calling session. */
export interface SearchTarget {
  /** The model provider id. */
  route?: string
  model?: string
}

export interface SearchRequest extends SearchTarget {
  query: string
  maxResults?: number
  /** A provider calls this with the billed usage of the search, even if the search then fails. */
  onUsage?: (usage: Usage) => void
}

export interface SearchSource {
  url: string
  title?: string
  snippet?: string
  publishedAt?: string
}

export interface SearchResult {
  /** An answer in prose, if the provider writes one. */
  content?: string
  sources: SearchSource[]
  /** Whether `sources` omits some results. */
  truncated: boolean
}

export interface FetchRequest {
  url: string
  /** A provider awaits this before accessing each URL, including redirect targets. It throws to reject `url`. */
  admit?(url: URL): Promise<void>
}

export interface FetchResult {
  /** The final URL after redirects. */
  url: string
  status: number
  /** Markdown for HTML. Other text is unchanged. */
  content: string
}

interface Provider {
  id: string
  /** Whether the provider is usable now, for example because it has a key. It must not use the network. */
  available(): boolean
}

export interface SearchProvider extends Provider {
  /**
   * Makes the provider a fallback: if no other provider is available, the first eligible fallback is used.
   * `isSelected` is true if `searchProvider` names it. It must not use the network.
   */
  isEligible?(target: SearchTarget, isSelected: boolean): Promise<boolean>
  search(request: SearchRequest, signal?: AbortSignal): Promise<SearchResult>
}

export interface FetchProvider extends Provider {
  fetch(request: FetchRequest, signal?: AbortSignal): Promise<FetchResult>
}

export class WebError extends CodedError<
  | 'WEB_DUPLICATE_PROVIDER'
  | 'WEB_PROVIDER_UNAVAILABLE'
  | 'WEB_PROVIDER_AMBIGUOUS'
  | 'WEB_INVALID_URL'
  | 'WEB_PRIVATE_ADDRESS'
  | 'WEB_LIMIT'
  | 'WEB_UNREADABLE'
  | 'WEB_FAILED'
> {}

type Kind = 'search' | 'fetch'

const Config = z
  .strictObject({
    /** The id of the provider that handles every search, regardless of the session's model. */
    searchProvider: z.string().min(1).optional(),
    /** The id of the provider that fetches pages. */
    fetchProvider: z.string().min(1).optional(),
  })
  .prefault({})

/** Sends searches and fetches to the provider that the config names, or else to the only one that is available. */
export class Web extends Service {
  static readonly Config = Config

  private readonly searchProviders = new Map<string, SearchProvider>()
  private readonly fetchProviders = new Map<string, FetchProvider>()
  private readonly warnOnce = dedupeMessages((message) => this.ctx.logger.warn('%s', message))
  private readonly options: z.output<typeof Config>

  constructor(ctx: Context, config: z.output<typeof Config>) {
    super(ctx, 'web')
    this.options = config
  }

  registerSearchProvider(provider: SearchProvider): Disposer {
    return this.registerProvider('search', this.searchProviders, provider)
  }

  registerFetchProvider(provider: FetchProvider): Disposer {
    return this.registerProvider('fetch', this.fetchProviders, provider)
  }

  /** Whether a session of `target` has a search provider. */
  async canSearch(target: SearchTarget): Promise<boolean> {
    const { searchProvider } = this.options
    const hasProvider = (await this.findSearchProviders(target)).length > 0
    if (!hasProvider && searchProvider)
      this.warnOnce(
        `web_search is disabled: searchProvider "${searchProvider}" is not registered, or has no key or URL.`,
      )
    return hasProvider
  }

  /** Returns at most `maxResults` sources, even if the provider returns more. */
  async search(request: SearchRequest, signal?: AbortSignal): Promise<SearchResult> {
    const all = [...this.searchProviders.values()]
    const provider = selectProvider('search', all, this.options.searchProvider, await this.findSearchProviders(request))
    const result = await provider.search(request, signal)
    const sources = result.sources.slice(0, request.maxResults)
    return { ...result, sources, truncated: Boolean(result.truncated) || sources.length < result.sources.length }
  }

  async fetch(request: FetchRequest, signal?: AbortSignal): Promise<FetchResult> {
    const all = [...this.fetchProviders.values()]
    const { fetchProvider } = this.options
    return selectProvider('fetch', all, fetchProvider, filterAvailable(all, fetchProvider)).fetch(request, signal)
  }

  private async findSearchProviders(target: SearchTarget): Promise<SearchProvider[]> {
    const { searchProvider } = this.options
    const available = filterAvailable([...this.searchProviders.values()], searchProvider)
    const primary = available.filter((provider) => !provider.isEligible)
    if (primary.length > 0) return primary
    for (const provider of available)
      if (await provider.isEligible?.(target, searchProvider !== undefined)) return [provider]
    return []
  }

  private registerProvider<P extends Provider>(kind: Kind, providers: Map<string, P>, provider: P): Disposer {
    const { id } = provider
    if (!id || typeof provider.available !== 'function' || typeof Reflect.get(provider, kind) !== 'function')
      throw new TypeError(`A ${kind} provider needs an id, and the methods available and ${kind}.`)
    if (providers.has(id))
      throw new WebError('WEB_DUPLICATE_PROVIDER', `The ${kind} provider "${id}" is already registered.`)
    return this.ctx.effect(() => {
      providers.set(id, provider)
      return () => providers.delete(id)
    })
  }
}

// There is no fallback if `configuredId` is unavailable, so a request never reaches an unintended provider.
function filterAvailable<P extends Provider>(all: P[], configuredId: string | undefined): P[] {
  return all.filter((provider) => (!configuredId || provider.id === configuredId) && provider.available())
}

function selectProvider<P extends Provider>(kind: Kind, all: P[], configuredId: string | undefined, usable: P[]): P {
  if (usable.length === 1) return usable[0]!
  const formatHint = (providers: P[]): string =>
    providers.length > 0
      ? `The user can set ${kind}Provider in the row "web" to one of: ${providers.map(({ id }) => id).join(', ')}.`
      : 'None is registered.'
  if (usable.length > 1)
    throw new WebError('WEB_PROVIDER_AMBIGUOUS', `Several ${kind} providers are available. ${formatHint(usable)}`)
  const errorMessage = configuredId
    ? `The ${kind} provider "${configuredId}" is not available`
    : `This session has no ${kind} provider`
  throw new WebError('WEB_PROVIDER_UNAVAILABLE', `${errorMessage}. ${formatHint(all)}`)
}
