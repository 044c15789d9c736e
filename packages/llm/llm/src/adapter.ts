import type { Address } from './access.ts'
import type { Prices } from './pricing.ts'
import type { RetryPolicy } from './retry-policy.ts'
import type { Chunk, LlmRequest } from './stream.ts'

export interface ProviderInfo {
  id: string
  name: string
  /** The name of the required credential, such as `DEEPSEEK_API_KEY`. */
  keyRef?: string
  /** The model to use if the user has this provider's key, has none for DeepSeek and has selected no model. */
  defaultModel?: string
}

export interface ModelInfo {
  provider: string
  id: string
  name: string
  description?: string
  inputModalities?: ('text' | 'image')[]
  /** The window covers the prompt and the reply together. */
  context?: {
    contextWindow: number
    /** How the user can raise the window, for a self-hosted model. */
    hint?: string
  }
  defaultMaxTokens?: number
  /** The largest output limit that the model accepts. */
  outputLimit?: number
  prices?: Prices
  reasoning?: { efforts: { id: string; name: string }[]; defaultEffort?: string }
}

/** A provider that the user can configure, and the location of its settings. */
export interface ConfigurableProvider {
  provider: string
  displayName: string
  settingsNs: string
  settingsPath: readonly string[]
  /** The provider is declared only in the user's settings. */
  declared?: boolean
}

/** A model description and a `stream` function that uses the same configuration. */
export interface AdapterCall {
  model: ModelInfo
  stream(request: LlmRequest): AsyncIterable<Chunk>
}

/** The adapter type that `ctx.llm` accepts. It need not extend `LlmAdapter`. */
export type AdapterShape = Pick<LlmAdapter, 'stream'> & Partial<LlmAdapter>

/** Serves one or more providers. Only `stream` is required; it may throw, preferably an `LlmError`. */
export abstract class LlmAdapter {
  abstract stream(request: LlmRequest): AsyncIterable<Chunk>

  /** Resolves the base URL and key of `provider`, for HTTP adapters. */
  resolveAddress?(provider: string): Promise<Address | undefined>

  providerInfo(provider: string): ProviderInfo {
    return { id: provider, name: provider }
  }

  /** `undefined` selects the default retry policy. */
  providerRetryPolicy(_provider: string): RetryPolicy | undefined {
    return undefined
  }

  async listModels(_provider: string): Promise<ModelInfo[]> {
    return []
  }

  /** Throws if `model` is unusable. An unknown id is forwarded unchanged. */
  async resolveModel(provider: string, model: string, _signal?: AbortSignal): Promise<ModelInfo> {
    return { provider, id: model, name: model }
  }

  /** Runs before each request. An adapter whose configuration can change overrides it to pin one for the call. */
  async prepareCall(provider: string, model: string, signal?: AbortSignal): Promise<AdapterCall> {
    return { model: await this.resolveModel(provider, model, signal), stream: (request) => this.stream(request) }
  }
}

/** Supplies default methods for a plain adapter object. Its methods keep their receiver, so private fields work. */
export class AdapterWithDefaults extends LlmAdapter {
  private readonly delegate: AdapterShape

  constructor(delegate: AdapterShape) {
    super()
    if (typeof delegate?.stream !== 'function') throw new TypeError('An adapter needs a stream method.')
    this.delegate = delegate
  }

  stream(request: LlmRequest): AsyncIterable<Chunk> {
    return this.delegate.stream(request)
  }

  override async resolveAddress(provider: string): Promise<Address | undefined> {
    return this.delegate.resolveAddress?.(provider)
  }

  override providerInfo(provider: string): ProviderInfo {
    return this.delegate.providerInfo?.(provider) ?? super.providerInfo(provider)
  }

  override providerRetryPolicy(provider: string): RetryPolicy | undefined {
    return this.delegate.providerRetryPolicy?.(provider)
  }

  override listModels(provider: string): Promise<ModelInfo[]> {
    return this.delegate.listModels?.(provider) ?? super.listModels(provider)
  }

  override resolveModel(provider: string, model: string, signal?: AbortSignal): Promise<ModelInfo> {
    return this.delegate.resolveModel?.(provider, model, signal) ?? super.resolveModel(provider, model)
  }

  override prepareCall(provider: string, model: string, signal?: AbortSignal): Promise<AdapterCall> {
    return this.delegate.prepareCall?.(provider, model, signal) ?? super.prepareCall(provider, model, signal)
  }
}
