import { LlmError, type LlmRequest, type ModelInfo, type Prices } from '@dsh/llm'
import type { Api, Model, ThinkingLevel } from '@earendil-works/pi-ai'
import { getSupportedThinkingLevels } from '@earendil-works/pi-ai/models'

export type PiModel = Model<Api>

/** A provider may count the requested limit against a rate limit, so the default is below the model's maximum. */
const DEFAULT_MAX_TOKENS = 32_000
const UNKNOWN_MODEL_MAX_TOKENS = 8192

export function toModelInfo(model: PiModel): ModelInfo {
  const { provider, id, name, input, contextWindow, maxTokens } = model
  return {
    provider,
    id,
    name,
    inputModalities: input.filter((modality) => modality === 'text' || modality === 'image'),
    context: { contextWindow },
    defaultMaxTokens: Math.min(maxTokens, DEFAULT_MAX_TOKENS),
    outputLimit: maxTokens,
    prices: toPrices(model),
    reasoning: { efforts: getSupportedThinkingLevels(model).map((level) => ({ id: level, name: level })) },
  }
}

/** pi-ai has zero rates for a model whose prices are unknown or covered by a subscription. */
export function toPrices({ cost: { tiers, ...rates } }: PiModel): Prices | undefined {
  if (rates.input <= 0 && rates.output <= 0) return undefined
  const toTier = ({ inputTokensAbove, ...tierRates }: NonNullable<typeof tiers>[number]) => ({
    ...tierRates,
    promptTokensAbove: inputTokensAbove,
  })
  return { ...rates, ...(tiers && { tiers: tiers.map(toTier) }) }
}

/** Describes an `id` that is not in pi-ai's catalogue, such as an ARN. It uses the API and base URL of `template`. */
export function createUnknownModel(id: string, { api, provider, baseUrl, headers }: PiModel): PiModel {
  return {
    id,
    name: id,
    api,
    provider,
    baseUrl,
    headers,
    reasoning: false,
    input: ['text'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    // The server's overflow error triggers compaction.
    contextWindow: Number.MAX_SAFE_INTEGER,
    maxTokens: UNKNOWN_MODEL_MAX_TOKENS,
  }
}

/** Returns `undefined` to request the least reasoning that the model allows. */
export function selectThinkingLevel(
  model: PiModel,
  { reasoningEffort, purpose }: LlmRequest,
): ThinkingLevel | undefined {
  const levels = getSupportedThinkingLevels(model)
  const defaultEffort = purpose !== 'session-title' && levels.includes('medium') ? 'medium' : 'off'
  const effort = reasoningEffort ?? defaultEffort
  if (effort === 'off' || effort === 'none') return undefined
  const level = levels.find((candidate) => candidate === effort)
  if (level && level !== 'off') return level
  const message = `${model.id} has no effort "${effort}". Use one of: ${levels.join(', ')}.`
  throw new LlmError(message, 'UNSUPPORTED_REASONING_EFFORT')
}
