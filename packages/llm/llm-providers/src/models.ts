import { mergeModels, type ModelSpec } from '@dsh/llm'
import { loadCatalog } from './catalog.ts'
import type { ProviderSettings } from './settings.ts'
import type { KnownProvider } from './well-known.ts'

/** Some models state their whole context window as the output limit, which would leave no room for the prompt. */
const MAX_OUTPUT_RATIO = 1 / 3
const MAX_OUTPUT_TOKENS = 131_072
const GPT_VERSION_PATTERN = /^gpt-(\d)(?:\.(\d+))?(?:-|$)/

/** Merges the user's `models` over the catalogue. The provider's `protocol` and `images` settings override it too. */
export async function loadModels(
  id: string,
  builtin: KnownProvider | undefined,
  { models, protocol, images }: ProviderSettings,
  isGateway: boolean,
): Promise<ModelSpec[]> {
  const catalog = builtin ? await loadCatalog(id, builtin.defaultModel) : []
  const overriddenCatalog = catalog.map((model) => ({
    ...model,
    images: images ?? model.images ?? builtin?.images,
    protocol: protocol ?? (isGateway ? getGatewayProtocol(model.id) : model.protocol),
  }))
  return mergeModels(...overriddenCatalog, ...models).map((model) =>
    builtin?.omitsMaxTokens ? model : { maxTokens: getDefaultMaxTokens(model), ...model },
  )
}

/**
 * Selects the protocol for an OpenAI-compatible server, which may implement only Chat Completions. Responses is used
 * only for the models that cannot call tools otherwise: GPT-5.6 and later, and the Pro and Codex variants.
 */
export function getGatewayProtocol(modelId: string): string {
  const [, major = 0, minor = 0] = GPT_VERSION_PATTERN.exec(modelId) ?? []
  const isRecent = Number(major) > 5 || (Number(major) === 5 && Number(minor) >= 6)
  return isRecent || /^gpt-(daybreak|5.*-(pro|codex))/.test(modelId) ? 'openai-responses' : 'openai'
}

function getDefaultMaxTokens({ outputLimit, contextWindow = Infinity }: ModelSpec): number | undefined {
  return outputLimit && Math.min(outputLimit, MAX_OUTPUT_TOKENS, Math.floor(contextWindow * MAX_OUTPUT_RATIO))
}
