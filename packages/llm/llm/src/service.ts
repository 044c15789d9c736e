import type { Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import type { Address } from './access.ts'
import {
  AdapterWithDefaults,
  type AdapterCall,
  type AdapterShape,
  type ConfigurableProvider,
  type LlmAdapter,
  type ModelInfo,
  type ProviderInfo,
} from './adapter.ts'
import { toFailure, LlmError } from './error.ts'
import { DEFAULT_RETRY_POLICY, type RetryPolicy } from './retry-policy.ts'
import type { Dialect, OpenProtocol, Protocol } from './route.ts'
import type { CallConfig, Chunk, LlmRequest } from './stream.ts'

declare module 'cordis' {
  interface Context {
    llm: Llm
  }
  interface Events {
    /** Waterfall around every model request. Returns the iterable itself, not a promise. */
    'llm/stream'(request: LlmRequest, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>
    /** The set of providers changed. */
    'llm/adapters-updated'(): void
  }
}

export interface Registration<T> extends Disposer {
  /** Replaces the registered entries with `providers`. */
  replace(providers: readonly T[]): void
}

type Defaults = Pick<CallConfig, 'maxTokens' | 'reasoningEffort'>

export interface ResolvedCall extends Pick<ModelInfo, 'context' | 'inputModalities'> {
  /** The call config with the model's defaults applied. */
  config: CallConfig
  /** Which fields of `config` are such defaults. */
  adapterDefaults: { [Field in keyof Defaults]?: true }
  retryPolicy: RetryPolicy
  stream(request: LlmRequest): AsyncIterable<Chunk>
}

/** Routes each request to the adapter of its provider. */
export class Llm extends Service {
  private readonly adapters = new Map<string, LlmAdapter>()
  private readonly fallbacks = new Map<string, LlmAdapter>()
  private readonly protocols = new Map<string, OpenProtocol>()
  private readonly configurable = new Set<ConfigurableProvider>()
  private defaultRetryPolicy = DEFAULT_RETRY_POLICY

  constructor(ctx: Context) {
    super(ctx, 'llm')
  }

  /** Throws `DUPLICATE_ADAPTER`, and registers nothing, if any of `providers` already has an adapter. */
  registerAdapter(providers: readonly string[], adapter: AdapterShape): Registration<string> {
    return this.addAdapter(this.adapters, providers, adapter)
  }

  /** Serves each of the providers for as long as no other adapter is registered for it. */
  registerFallback(providers: readonly string[], adapter: AdapterShape): Registration<string> {
    return this.addAdapter(this.fallbacks, providers, adapter)
  }

  registerConfigurableProviders(entries: readonly ConfigurableProvider[]): Registration<ConfigurableProvider> {
    return this.createRegistration(entries, (previous, next) => {
      for (const entry of previous) this.configurable.delete(entry)
      for (const entry of next) this.configurable.add(entry)
    })
  }

  /** If two plugins register the same provider, the later entry takes precedence. */
  listConfigurableProviders(): ConfigurableProvider[] {
    return [...new Map([...this.configurable].map((entry) => [entry.provider, entry])).values()]
  }

  /** Registers a wire format that providers in the settings can select by `name`. */
  registerProtocol(name: string, open: OpenProtocol): Disposer {
    if (this.protocols.has(name))
      throw new LlmError(`The protocol "${name}" is already registered.`, 'DUPLICATE_ADAPTER')
    return this.ctx.effect(() => {
      this.protocols.set(name, open)
      return () => this.protocols.delete(name)
    })
  }

  async openProtocol(name: string, provider: string, dialect: Dialect): Promise<Protocol> {
    const open = this.protocols.get(name)
    if (open) return open(provider, dialect)
    const knownNames = [...this.protocols.keys()].join(', ') || 'none'
    throw new LlmError(`${provider} needs the protocol "${name}". Known protocols: ${knownNames}.`, 'NO_ADAPTER')
  }

  listProviders(): ProviderInfo[] {
    return this.listProviderIds().map((provider) => this.getAdapter(provider).providerInfo(provider))
  }

  async listModels(provider: string): Promise<ModelInfo[]> {
    return this.getAdapter(provider).listModels(provider)
  }

  async resolveModelInfo(provider: string, model: string, signal?: AbortSignal): Promise<ModelInfo> {
    return this.getAdapter(provider).resolveModel(provider, model, signal)
  }

  /** Resolves the base URL and key of `provider`, for its non-model APIs. */
  async resolveAddress(provider: string): Promise<Address> {
    const address = await this.getAdapter(provider).resolveAddress?.(provider)
    if (address) return address
    throw new LlmError(`The adapter for "${provider}" does not expose a base URL.`, 'NO_ADAPTER')
  }

  /** Returns the adapter's retry policy merged over the default policy. */
  retryPolicyOf(provider: string): RetryPolicy {
    return { ...this.defaultRetryPolicy, ...this.findAdapter(provider)?.providerRetryPolicy(provider) }
  }

  /** Sets the default policy, for providers whose adapter defines none. */
  setRetryPolicy(policy: RetryPolicy): Disposer {
    return this.ctx.effect(() => {
      this.defaultRetryPolicy = policy
      return () => void (this.defaultRetryPolicy = DEFAULT_RETRY_POLICY)
    })
  }

  /** Resolves `config`. The returned `stream` stays bound to the current adapter, regardless of later registrations. */
  async prepareCall(config: CallConfig, signal?: AbortSignal): Promise<ResolvedCall> {
    const retryPolicy = this.retryPolicyOf(config.provider)
    const call = await this.getAdapter(config.provider).prepareCall(config.provider, config.model, signal)
    const defaults = getModelDefaults(config, call.model)
    return {
      config: { ...config, ...defaults },
      retryPolicy,
      context: call.model.context,
      inputModalities: call.model.inputModalities,
      adapterDefaults: Object.fromEntries(Object.keys(defaults).map((field) => [field, true])),
      stream: (request) => this.streamCall(request, async () => call),
    }
  }

  /** Never throws: the last chunk is always a `finish`, which carries any failure. */
  stream(request: LlmRequest): AsyncIterable<Chunk> {
    return this.streamCall(request, () =>
      this.getAdapter(request.provider).prepareCall(request.provider, request.model, request.signal),
    )
  }

  private streamCall(request: LlmRequest, prepare: () => Promise<AdapterCall>): AsyncIterable<Chunk> {
    const streamFromAdapter = (): AsyncIterable<Chunk> =>
      ensureFinishChunk(request, async () => {
        const call = await prepare()
        return call.stream({ ...request, ...getModelDefaults(request, call.model) })
      })
    return ensureFinishChunk(request, () => this.ctx.waterfall('llm/stream', request, streamFromAdapter))
  }

  private addAdapter(
    table: Map<string, LlmAdapter>,
    providers: readonly string[],
    delegate: AdapterShape,
  ): Registration<string> {
    const adapter = new AdapterWithDefaults(delegate)
    return this.createRegistration(providers, (previous, next) => {
      const duplicate = next.find((provider) => table.has(provider) && !previous.includes(provider))
      if (duplicate) throw new LlmError(`The provider "${duplicate}" already has an adapter.`, 'DUPLICATE_ADAPTER')
      for (const provider of previous) table.delete(provider)
      for (const provider of next) table.set(provider, adapter)
    })
  }

  /** `swap` either replaces the previous items with the next, or throws and changes nothing. */
  private createRegistration<T>(
    items: readonly T[],
    swapItems: (previous: readonly T[], next: readonly T[]) => void,
  ): Registration<T> {
    const { ctx } = this
    let owned: readonly T[] | undefined = []
    const replaceItems = (next: readonly T[]): void => {
      if (!owned) throw new LlmError('This registration is disposed.', 'REGISTRATION_DISPOSED')
      if (!Array.isArray(next)) throw new TypeError('Providers must be given as a list.')
      swapItems(owned, next)
      owned = [...next]
      ctx.parallel('llm/adapters-updated').catch((error: unknown) => ctx.logger.error(error))
    }
    const dispose = ctx.effect(() => {
      replaceItems(items)
      return () => {
        replaceItems([])
        owned = undefined
      }
    })
    return Object.assign(() => dispose(), { replace: replaceItems })
  }

  private findAdapter(provider: string): LlmAdapter | undefined {
    return this.adapters.get(provider) ?? this.fallbacks.get(provider)
  }

  private listProviderIds(): string[] {
    return [...new Set([...this.adapters.keys(), ...this.fallbacks.keys()])]
  }

  private getAdapter(provider: string): LlmAdapter {
    const adapter = this.findAdapter(provider)
    if (adapter) return adapter
    const knownNames = this.listProviderIds().join(', ') || 'none'
    throw new LlmError(`There is no provider "${provider}". Known providers: ${knownNames}.`, 'NO_ADAPTER')
  }
}

/** Returns the model's defaults for the fields that `request` omits. */
function getModelDefaults(
  request: Defaults & Pick<LlmRequest, 'purpose'>,
  { defaultMaxTokens, reasoning }: ModelInfo,
): Defaults {
  const defaults: Defaults = {}
  if (request.maxTokens === undefined && defaultMaxTokens) defaults.maxTokens = defaultMaxTokens
  // A title needs no reasoning, so its effort stays unset and the adapter can lower it.
  if (request.reasoningEffort === undefined && request.purpose !== 'session-title' && reasoning?.defaultEffort)
    defaults.reasoningEffort = reasoning.defaultEffort
  return defaults
}

async function* ensureFinishChunk(
  request: LlmRequest,
  open: () => AsyncIterable<Chunk> | Promise<AsyncIterable<Chunk>>,
): AsyncIterable<Chunk> {
  try {
    for await (const chunk of await open()) {
      yield chunk
      if (chunk.type === 'finish') return
    }
    throw new LlmError('The reply ended before it was finished.', 'TRANSPORT')
  } catch (error) {
    yield request.signal?.aborted
      ? { type: 'finish', reason: { kind: 'aborted', failure: { message: 'Cancelled.', code: 'ABORTED' } } }
      : { type: 'finish', reason: { kind: 'error', failure: toFailure(error) } }
  }
}
