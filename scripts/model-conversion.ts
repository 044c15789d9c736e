// Converts a data file of pi-ai to `ModelSpec` entries.
import * as z from 'zod'
import type { ModelSpec, Prices } from '../packages/llm/llm/src/index.ts'

const Rates = z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() })
const SourceModel = z.object({
  id: z.string(),
  name: z.string(),
  api: z.string(),
  reasoning: z.boolean(),
  input: z.array(z.string()),
  contextWindow: z.int().positive(),
  maxTokens: z.int().positive(),
  cost: Rates.extend({ tiers: z.array(Rates.extend({ inputTokensAbove: z.int() })).optional() }),
  /** `null` marks an unsupported effort. */
  thinkingLevelMap: z.record(z.string(), z.string().nullable()).default({}),
  compat: z.object({ forceAdaptiveThinking: z.boolean(), supportsReasoningEffort: z.boolean() }).partial().default({}),
})
type SourceModel = z.output<typeof SourceModel>

/** Keyed by API, then by model. */
const SourceFile = z.record(z.string(), z.record(z.string(), z.looseObject({ type: z.string() })))

const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']
/** Supported only by a model that lists them. */
const OPT_IN_EFFORTS = new Set(['xhigh', 'max'])
/** Any other API is used through the provider's Chat Completions endpoint. */
const PROTOCOLS: Record<string, string> = {
  'anthropic-messages': 'anthropic',
  'openai-responses': 'openai-responses',
  'azure-openai-responses': 'openai-responses',
}

export function convertModels(provider: string, data: unknown): ModelSpec[] {
  return Object.values(SourceFile.parse(data))
    .flatMap((models) => Object.values(models))
    .filter(({ type }) => type === 'chat')
    .map((model) => toModelSpec(provider, SourceModel.parse(model)))
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }))
}

function toModelSpec(provider: string, model: SourceModel): ModelSpec {
  // OpenRouter serves every model through Chat Completions, and reports the cost there.
  const protocol = provider === 'openrouter' ? undefined : PROTOCOLS[model.api]
  const thinking = protocol === 'anthropic' && model.reasoning ? getThinkingMode(model) : undefined
  return {
    id: model.id,
    name: model.name,
    contextWindow: model.contextWindow,
    outputLimit: model.maxTokens,
    images: model.input.includes('image'),
    efforts: listEfforts(model, thinking),
    prices: toPrices(model),
    protocol,
    thinking,
  }
}

function getThinkingMode({ compat, thinkingLevelMap }: SourceModel): ModelSpec['thinking'] {
  if (!compat.forceAdaptiveThinking) return 'budget'
  return thinkingLevelMap.off === null ? 'adaptive-only' : 'adaptive'
}

function listEfforts({ reasoning, compat, thinkingLevelMap }: SourceModel, thinking: ModelSpec['thinking']): string[] {
  if (!reasoning) return []
  const candidates = thinking ? EFFORTS.filter((effort) => effort !== 'minimal') : EFFORTS
  // The protocol converts each effort to a token budget.
  if (thinking === 'budget') return candidates
  // Without `reasoning_effort`, thinking is only disabled or enabled.
  return (compat.supportsReasoningEffort === false ? ['off', 'high'] : candidates).filter((effort) =>
    effort in thinkingLevelMap ? thinkingLevelMap[effort] !== null : !OPT_IN_EFFORTS.has(effort),
  )
}

/** The source uses 0 for an unknown price, which must not be reported as free. */
function toPrices({ id, cost }: SourceModel): Prices | undefined {
  if (cost.input <= 0 && !id.endsWith(':free')) return undefined
  const tiers = cost.tiers?.map((tier) => ({ promptTokensAbove: tier.inputTokensAbove, ...toRates(tier) }))
  return { ...toRates(cost), tiers }
}

function toRates({ input, output, cacheRead, cacheWrite }: z.output<typeof Rates>): Prices {
  return { input, output, cacheRead: cacheRead || undefined, cacheWrite: cacheWrite || undefined }
}
