import {
  type Chunk,
  getProviderVariable,
  LlmAdapter,
  LlmError,
  type LlmRequest,
  type ModelInfo,
  PartReader,
} from '@dsh/llm'
import type {} from '@dsh/settings'
import { builtinModels } from '@earendil-works/pi-ai/providers/all'
import type { Context } from 'cordis'
import { EventDecoder, toUsage } from './decoder.ts'
import { toLlmError } from './errors.ts'
import { toPiContext } from './history.ts'
import { createUnknownModel, type PiModel, selectThinkingLevel, toModelInfo, toPrices } from './models.ts'
import { PROVIDERS } from './providers.ts'

/** The maximum interval between events. pi-ai does not report keep-alives, so it must cover hidden reasoning. */
const IDLE_TIMEOUT_MS = 660_000

export class PiAdapter extends LlmAdapter {
  private readonly models = builtinModels({ identity: { attribution: null, userAgent: { custom: 'dsh' } } })
  private readonly ctx: Context

  constructor(ctx: Context) {
    super()
    this.ctx = ctx
  }

  override async listModels(provider: string): Promise<ModelInfo[]> {
    return this.models.getModels(provider).map(toModelInfo)
  }

  override async resolveModel(provider: string, id: string): Promise<ModelInfo> {
    const model = this.models.getModel(provider, id)
    return model ? toModelInfo(model) : { provider, id, name: id, inputModalities: ['text'] }
  }

  async *stream(request: LlmRequest): AsyncIterable<Chunk> {
    const decoder = new EventDecoder()
    try {
      yield* this.streamAttempt(request, decoder, true)
    } catch (error) {
      // A signature is bound to the history before it, so compaction can invalidate it.
      const isRejected = error instanceof LlmError && error.code === 'INVALID_REQUEST' && !decoder.hasContent
      if (!isRejected || !/signature|encrypted.content/i.test(error.message)) throw error
      yield* this.streamAttempt(request, decoder, false)
    }
  }

  private async *streamAttempt(
    request: LlmRequest,
    decoder: EventDecoder,
    replaysSignatures: boolean,
  ): AsyncIterable<Chunk> {
    const { provider, maxTokens, temperature, sessionId } = request
    const { name } = PROVIDERS[provider]!
    const model = this.getModel(request)
    const apiKey = await this.resolveKey(provider)
    const partReader = new PartReader(model.input.includes('image') ? this.ctx.get('attachments') : undefined)
    const context = await toPiContext(request, model, partReader, replaysSignatures)
    const reasoning = selectThinkingLevel(model, request)

    const controller = new AbortController()
    const signal = AbortSignal.any([controller.signal, ...(request.signal ? [request.signal] : [])])
    const timeoutError = new LlmError(`${name} sent no event for ${IDLE_TIMEOUT_MS} ms.`, 'TIMEOUT')
    const idleTimer = setTimeout(() => controller.abort(timeoutError), IDLE_TIMEOUT_MS)
    // dsh retries, so that the user sees the cause and the delay.
    const options = { apiKey, maxTokens, temperature, sessionId, reasoning, signal, maxRetries: 0 }
    try {
      for await (const event of this.models.streamSimple(model, context, options)) {
        idleTimer.refresh()
        if (event.type === 'done') yield* decoder.end(event.message, name, toUsage(event.message, toPrices(model)))
        else if (event.type !== 'error') yield* decoder.push(event)
        else {
          const usage = toUsage(event.error, toPrices(model))
          if (usage) yield { type: 'usage', usage }
          signal.throwIfAborted()
          const endpoint = { name, url: new URL(model.baseUrl), headers: {}, secret: apiKey }
          throw toLlmError(event.error, { ...endpoint, authHint: formatCredentialHint(provider) })
        }
      }
    } finally {
      clearTimeout(idleTimer)
      // Closes the connection if the consumer stopped reading.
      controller.abort()
    }
  }

  private getModel({ provider, model: id }: LlmRequest): PiModel {
    const model = this.models.getModel(provider, id) ?? createUnknownModel(id, this.models.getModels(provider)[0]!)
    const variable = getProviderVariable(provider, 'BASE_URL')
    const baseUrl = process.env[variable]?.trim()
    if (!baseUrl) return model
    if (/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '')) return { ...model, baseUrl }
    throw new LlmError(`${variable} must be a URL that starts with https:// or http://.`, 'INVALID_REQUEST')
  }

  /** Returns `undefined` if the provider's SDK is configured with its own credentials. */
  private async resolveKey(provider: string): Promise<string | undefined> {
    const { name, keyVariable, ambientCredentials } = PROVIDERS[provider]!
    const { credentials } = this.ctx
    const { source } = await credentials.describe(keyVariable)
    // A key in the workspace's `.env` must not replace the user's own cloud account.
    const hasUserKey = source !== undefined && source !== 'project-env'
    if (!hasUserKey && ambientCredentials && (await this.models.checkAuth(provider))) return undefined
    const key = await credentials.resolve(keyVariable)
    if (key) return key.value
    throw new LlmError(`There are no credentials for ${name}. ${formatCredentialHint(provider)}`, 'MISSING_CREDENTIAL')
  }
}

function formatCredentialHint(provider: string): string {
  const { keyVariable, ambientCredentials } = PROVIDERS[provider]!
  return `Run "dsh auth set ${keyVariable}", or set ${ambientCredentials ?? keyVariable}.`
}
