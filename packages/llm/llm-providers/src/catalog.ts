import type { ModelSpec } from '@dsh/llm'

/** Each file is a separate chunk, so a run loads only the providers that it uses. `npm run models` generates them. */
const LOADERS: Record<string, () => Promise<{ default: unknown }>> = {
  anthropic: () => import('./catalog/anthropic.json', { with: { type: 'json' } }),
  'azure-openai': () => import('./catalog/azure-openai.json', { with: { type: 'json' } }),
  dashscope: () => import('./catalog/dashscope.json', { with: { type: 'json' } }),
  gemini: () => import('./catalog/gemini.json', { with: { type: 'json' } }),
  groq: () => import('./catalog/groq.json', { with: { type: 'json' } }),
  minimax: () => import('./catalog/minimax.json', { with: { type: 'json' } }),
  mistral: () => import('./catalog/mistral.json', { with: { type: 'json' } }),
  moonshot: () => import('./catalog/moonshot.json', { with: { type: 'json' } }),
  openai: () => import('./catalog/openai.json', { with: { type: 'json' } }),
  openrouter: () => import('./catalog/openrouter.json', { with: { type: 'json' } }),
  xai: () => import('./catalog/xai.json', { with: { type: 'json' } }),
  zai: () => import('./catalog/zai.json', { with: { type: 'json' } }),
}

/** Returns the models of the built-in provider `id`, with `defaultModel` first, because forms preselect the first. */
export async function loadCatalog(id: string, defaultModel: string | undefined): Promise<ModelSpec[]> {
  const models = ((await LOADERS[id]?.())?.default ?? []) as ModelSpec[]
  return models.toSorted((a, b) => Number(b.id === defaultModel) - Number(a.id === defaultModel))
}
