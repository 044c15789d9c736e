import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import type { Address } from './access.ts'
import { LlmAdapter, type ModelInfo, type ProviderInfo } from './adapter.ts'
import { selectEffort } from './effort.ts'
import { LlmError } from './error.ts'
import { computeCost } from './pricing.ts'
import { type ModelSpec, type Protocol, type Route } from './route.ts'
import { type Chunk, type LlmRequest, countPromptTokens, type Usage } from './stream.ts'
import { Transport } from './transport.ts'

const IDLE_TIMEOUT_MS = 300_000
/** DeepSeek may queue a request for ten minutes, sending only keep-alives. */
const PAYLOAD_TIMEOUT_MS = 660_000
/** About half the typical ratio. A lower reported count suggests that the server truncated the prompt. */
const MIN_TOKENS_PER_BYTE = 0.14
/** Below this size, the server's chat template dominates the token count. */
const MIN_CHECKED_BYTES = 8000

type Extra = 'images' | 'signatures'

interface Attempt {
  /** The request is sent when this is first read. */
  chunks: AsyncIterable<Chunk>
  textBytes: number
  hasImages: boolean
}

/** An HTTP adapter with one `Route` per provider. Its connections are closed when the owning plugin unloads. */
export class RouteAdapter extends LlmAdapter {
  /** By provider id. A route may be replaced at any time: pending requests finish on the previous one. */
  readonly routes = new Map<string, Route>()
  private readonly protocols = new WeakMap<Route, Map<string | undefined, Protocol>>()
  private readonly transport = new Transport()
  /** The features that a model rejected, per session. They are omitted from later requests, which would also fail. */
  private readonly rejectedExtras = new Map<string, Extra[]>()
  private readonly warned = new Set<string>()
  private readonly ctx: Context

  constructor(ctx: Context) {
    super()
    this.ctx = ctx
    ctx.effect(() => () => this.transport.close())
  }

  override providerInfo(provider: string): ProviderInfo {
    const { name, keyRef, defaultModel } = this.routes.get(provider)!
    return { id: provider, name, keyRef, defaultModel }
  }

  override resolveAddress(provider: string): Promise<Address> {
    return this.routes.get(provider)!.resolveAddress()
  }

  override async listModels(provider: string): Promise<ModelInfo[]> {
    const route = this.routes.get(provider)!
    const [models, installedIds = []] = await Promise.all([route.loadModels(), route.listInstalledModels?.()])
    const ids = new Set([...models.map(({ id }) => id), ...installedIds])
    return Promise.all([...ids].map(async (id) => toModelInfo(provider, route, await findModelSpec(route, id))))
  }

  override async resolveModel(provider: string, id: string): Promise<ModelInfo> {
    const route = this.routes.get(provider)!
    return toModelInfo(provider, route, await getModelSpec(route, id))
  }

  async *stream(request: LlmRequest): AsyncIterable<Chunk> {
    const { provider, model, sessionId } = request
    const route = this.routes.get(provider)!
    const spec = await getModelSpec(route, model)
    request = { ...request, reasoningEffort: selectEffort(spec, request.reasoningEffort) }
    const factor = route.getPriceFactor?.(new Date()) ?? 1
    const cacheKey = `${provider} ${model} ${sessionId}`

    for (let omittedExtras = this.rejectedExtras.get(cacheKey) ?? []; ;) {
      const { chunks, textBytes, hasImages } = await this.prepareAttempt(request, route, spec, omittedExtras)
      try {
        for await (const chunk of chunks) {
          if (chunk.type === 'usage' && route.mayTruncatePrompts)
            this.warnIfTruncated(route, model, chunk.usage, textBytes)
          if (chunk.type === 'finish' && sessionId && omittedExtras.length > 0)
            this.rejectedExtras.set(cacheKey, omittedExtras)
          yield chunk.type === 'usage' ? { type: 'usage', usage: addCost(chunk.usage, spec, factor) } : chunk
        }
        return
      } catch (error) {
        const extra = findRejectedExtra(error, hasImages)
        if (!extra || omittedExtras.includes(extra)) throw error
        this.ctx.logger.warn('Will retry without %s: %s', extra, toSingleLine((error as LlmError).message, 300))
        omittedExtras = [...omittedExtras, extra]
      }
    }
  }

  private async prepareAttempt(
    request: LlmRequest,
    route: Route,
    spec: ModelSpec,
    omittedExtras: Extra[],
  ): Promise<Attempt> {
    const address = await route.resolveAddress(request.sessionId)
    const protocol = await this.getProtocol(route, spec.protocol ?? route.selectProtocol?.(spec.id))
    const attachments = spec.images && !omittedExtras.includes('images') ? this.ctx.get('attachments') : undefined
    const { body, imageBytes, decoder } = await protocol.prepare(
      { ...request, maxTokens: request.maxTokens ?? spec.maxTokens },
      { attachments, signatures: !omittedExtras.includes('signatures') },
      spec,
    )

    const { name, idleTimeoutMs = IDLE_TIMEOUT_MS } = route
    const { payloadTimeoutMs = Math.max(idleTimeoutMs, PAYLOAD_TIMEOUT_MS) } = route
    const { url, headers } = protocol.getEndpoint(address)
    const { key: secret, secrets, authHint } = address
    const endpoint = { url, headers: { ...headers, ...address.headers }, name, secret, secrets, authHint }
    const exchange = { endpoint, body, signal: request.signal, idleTimeoutMs, payloadTimeoutMs }
    const chunks = this.transport.stream(exchange, decoder)
    return { chunks, textBytes: getByteLength(body) - imageBytes, hasImages: imageBytes > 0 }
  }

  private async getProtocol(route: Route, name: string | undefined): Promise<Protocol> {
    const protocols = this.protocols.getOrInsertComputed(route, () => new Map())
    return protocols.get(name) ?? protocols.getOrInsert(name, await route.openProtocol(name))
  }

  private warnIfTruncated({ name }: Route, model: string, usage: Usage, textBytes: number): void {
    const tokenCount = countPromptTokens(usage)
    if (!tokenCount || textBytes < MIN_CHECKED_BYTES || tokenCount >= textBytes * MIN_TOKENS_PER_BYTE) return
    const cacheKey = `${name} ${model}`
    if (this.warned.has(cacheKey)) return
    this.warned.add(cacheKey)
    this.ctx.logger.warn(
      '%s counted %d tokens in a prompt of about %d, so it may have truncated the rest. Raise its context length, and set contextWindow for %s to match.',
      name,
      tokenCount,
      Math.round(textBytes * MIN_TOKENS_PER_BYTE * 2),
      model,
    )
  }
}

function toModelInfo(provider: string, route: Route, spec: ModelSpec): ModelInfo {
  const { id, name = id, contextWindow, windowHint, maxTokens, outputLimit, prices, images, efforts } = spec
  return {
    provider,
    id,
    name,
    inputModalities: images ? ['text', 'image'] : ['text'],
    context: contextWindow === undefined ? undefined : { contextWindow, hint: windowHint },
    defaultMaxTokens: maxTokens,
    outputLimit,
    prices,
    reasoning: efforts ? { efforts: efforts.map((effort) => ({ id: effort, name: effort })) } : route.reasoning,
  }
}

async function getModelSpec(route: Route, model: string): Promise<ModelSpec> {
  const spec = await findModelSpec(route, model)
  return route.discoverModel?.(spec) ?? spec
}

/** A dated snapshot id, such as `name-20250929`, falls back to the entry of its base model. */
async function findModelSpec(route: Route, model: string): Promise<ModelSpec> {
  const { images } = route
  const models = await route.loadModels()
  const findModel = (modelId: string): ModelSpec | undefined => models.find(({ id }) => id === modelId)
  return { images, ...(findModel(model) ?? findModel(model.replace(/-\d{4}-?\d\d-?\d\d$/, ''))), id: model }
}

/** Only an HTTP error status qualifies: after an error inside a stream, part of the reply was already emitted. */
function findRejectedExtra(error: unknown, hasImages: boolean): Extra | undefined {
  if (!(error instanceof LlmError) || error.code !== 'INVALID_REQUEST' || !error.failure.status) return undefined
  if (hasImages && /image|vision|multimodal/i.test(error.message)) return 'images'
  return /signature|encrypted.content|item.*'reasoning'/i.test(error.message) ? 'signatures' : undefined
}

/** A `costUsd` reported by the provider takes precedence over one computed from `prices`. */
function addCost(usage: Usage, { prices }: ModelSpec, factor: number): Usage {
  return prices && usage.costUsd === undefined ? { ...usage, costUsd: computeCost(usage, prices) * factor } : usage
}

const getByteLength = (body: Buffer[]): number => body.reduce((sum, part) => sum + part.length, 0)
