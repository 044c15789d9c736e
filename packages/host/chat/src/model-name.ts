import { parseModelName } from '@dsh/agent'
import type {} from '@dsh/llm'
import type {} from '@dsh/settings'
import type { Context } from 'cordis'

/**
 * Parses `[provider/]id`. A gateway's ids may start with the id of a provider, as OpenRouter's `minimax/…` do. If that
 * provider has no key and the current provider lists `name`, then `name` is the current provider's model.
 */
export async function resolveModelName(
  ctx: Context,
  name: string,
  getCurrentProvider: () => string | undefined,
): Promise<ReturnType<typeof parseModelName>> {
  const providers = ctx.llm.listProviders()
  const selection = parseModelName(
    name,
    providers.map(({ id }) => id),
  )
  const keyRef = providers.find(({ id }) => id === selection.provider)?.keyRef
  if (!keyRef || (await ctx.get('credentials')?.describe(keyRef))?.configured) return selection
  const provider = getCurrentProvider()
  const models = provider ? await ctx.llm.listModels(provider).catch(() => []) : []
  return models.some(({ id }) => id === name) ? { provider, model: name } : selection
}
