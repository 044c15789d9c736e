import { type Access, type Address, computeCost, getProviderVariable, type Prices, resolveAddress } from '@dsh/llm'
import type {} from '@dsh/settings'
import type { Context } from 'cordis'
import type { SearchProvider, SearchRequest, SearchTarget } from '../service.ts'
import type { ModelSearchCall, SearchCall, SearchReply } from './call.ts'

/** US dollars per search, excluding the tokens of a model that runs it. */
export const SEARCH_PRICES = {
  'deepseek-official': 0.01,
  anthropic: 0.01,
  openai: 0.01,
  openrouter: 0.02,
  gemini: 0.014,
  searxng: 0,
  brave: 0.005,
  tavily: 0.008,
}
export type BuiltinId = keyof typeof SEARCH_PRICES

export interface SearchConfig {
  timeoutMs: number
  modelSearchTimeoutMs: number
  searxngURL?: string
  searchPrices: Partial<Record<BuiltinId, number>>
}

type LoadSearch<Call> = () => Promise<(call: Call) => Promise<SearchReply>>

const SEARXNG_AUTH_HINT = 'Check that search.formats in the settings.yml of the SearXNG instance includes json.'

const loadSearchApis = () => import('./search-apis.ts')
const loadServerTools = () => import('./server-tools.ts')

/** In order of precedence. The session's own provider is first, because it already receives the conversation. */
export function createSearchProviders(ctx: Context, config: SearchConfig): SearchProvider[] {
  const factory = new ProviderFactory(ctx, config)
  return [
    factory.createDeepSeek(),
    factory.createServerTool('anthropic', /claude/, async () => (await loadServerTools()).searchAnthropic),
    factory.createServerTool('openai', /^(gpt-(?!3|oss)|o\d)/, async () => (await loadServerTools()).searchOpenAi),
    factory.createServerTool('openrouter', /./, async () => (await loadServerTools()).searchOpenRouter),
    factory.createServerTool('gemini', /^gemini-/, async () => (await loadServerTools()).searchGemini),
    factory.createSearxng(),
    factory.createKeyedApi(
      { id: 'brave', name: 'Brave', defaultURL: 'https://api.search.brave.com' },
      async () => (await loadSearchApis()).searchBrave,
    ),
    factory.createKeyedApi(
      { id: 'tavily', name: 'Tavily', defaultURL: 'https://api.tavily.com' },
      async () => (await loadSearchApis()).searchTavily,
    ),
  ]
}

class ProviderFactory {
  private readonly ctx: Context
  private readonly config: SearchConfig

  constructor(ctx: Context, config: SearchConfig) {
    this.ctx = ctx
    this.config = config
  }

  createDeepSeek(): SearchProvider {
    const id = 'deepseek-official'
    return {
      id,
      available: () => true,
      isEligible: async ({ route }, isSelected) => route === id || (isSelected && this.hasModelProvider(id)),
      search: async (request, signal) => {
        const call = this.createCall(id, 'DeepSeek', await this.ctx.llm.resolveAddress(id), request, signal)
        return { ...(await (await loadSearchApis()).searchDeepSeek(call)), truncated: false }
      },
    }
  }

  /** `modelPattern` excludes other vendors' models behind a compatible base URL, which lack the server tool. */
  createServerTool(id: BuiltinId, modelPattern: RegExp, loadSearch: LoadSearch<ModelSearchCall>): SearchProvider {
    const isSessionProvider = ({ route, model = '' }: SearchTarget): boolean => route === id && modelPattern.test(model)
    return {
      id,
      available: () => true,
      isEligible: async (target, isSelected) => isSessionProvider(target) || (isSelected && this.hasModelProvider(id)),
      search: async (request, signal) => {
        const { llm } = this.ctx
        const address = await llm.resolveAddress(id)
        const { name, defaultModel = '' } = llm.listProviders().find((provider) => provider.id === id)!
        const model = await llm.resolveModelInfo(id, isSessionProvider(request) ? request.model! : defaultModel, signal)
        const call: ModelSearchCall = {
          ...this.createCall(id, name, address, request, signal, model.prices),
          timeoutMs: this.config.modelSearchTimeoutMs,
          model,
          resolveEndpoint: async (protocol) => (await llm.openProtocol(protocol, name, {})).getEndpoint(address),
        }
        return { ...(await (await loadSearch())(call)), truncated: false }
      },
    }
  }

  createSearxng(): SearchProvider {
    const getUrl = (): string => this.config.searxngURL ?? process.env.SEARXNG_URL?.trim() ?? ''
    return {
      id: 'searxng',
      available: () => getUrl() !== '',
      isEligible: async () => true,
      search: async (request, signal) => {
        const baseURL = URL.parse(getUrl())
        if (!baseURL || !/^https?:$/.test(baseURL.protocol))
          throw new Error('SEARXNG_URL must be a URL that starts with https:// or http://.')
        const call = this.createCall('searxng', 'SearXNG', { baseURL, authHint: SEARXNG_AUTH_HINT }, request, signal)
        return { ...(await (await loadSearchApis()).searchSearxng(call)), truncated: false }
      },
    }
  }

  createKeyedApi(
    access: Omit<Access, 'origin'> & { id: BuiltinId },
    loadSearch: LoadSearch<SearchCall>,
  ): SearchProvider {
    const { id, name } = access
    return {
      id,
      available: () => true,
      isEligible: async (_, isSelected) => {
        const source = await this.findKeySource(getProviderVariable(id, 'API_KEY'))
        // A workspace is untrusted, so its `.env` must not select the service that receives queries.
        return source !== undefined && (isSelected || source !== 'project-env')
      },
      search: async (request, signal) => {
        const address = await resolveAddress(
          { ...access, origin: 'the row web-providers' },
          this.ctx.get('credentials')!,
        )
        const call = this.createCall(id, name, address, request, signal)
        return { ...(await (await loadSearch())(call)), truncated: false }
      },
    }
  }

  private createCall(
    id: BuiltinId,
    name: string,
    address: Address,
    { query, maxResults = 10, onUsage }: SearchRequest,
    signal: AbortSignal | undefined,
    modelPrices?: Prices,
  ): SearchCall {
    const { timeoutMs, searchPrices } = this.config
    const reportUsage: SearchCall['reportUsage'] = (searchCount, usage = { inputTokens: 0, outputTokens: 0 }) => {
      const searchCost = searchCount * (searchPrices[id] ?? SEARCH_PRICES[id])
      const tokenCost = modelPrices ? computeCost(usage, modelPrices) : 0
      // A cost that the provider reports already includes the search.
      onUsage?.({ ...usage, costUsd: usage.costUsd ?? searchCost + tokenCost })
    }
    return { name, address, query, maxResults: Math.max(1, maxResults), timeoutMs, signal, reportUsage }
  }

  /** Whether the model provider `id` is registered and has its key. */
  private async hasModelProvider(id: string): Promise<boolean> {
    const provider = this.ctx.llm.listProviders().find((candidate) => candidate.id === id)
    return provider !== undefined && (!provider.keyRef || (await this.findKeySource(provider.keyRef)) !== undefined)
  }

  /** An unreadable key store must not fail a turn whose model needs no key from it. */
  private async findKeySource(keyRef: string): Promise<string | undefined> {
    const state = await this.ctx
      .get('credentials')
      ?.describe(keyRef)
      .catch(() => undefined)
    return state?.source
  }
}
