import { type ModelSpec, toCount } from '@dsh/llm'
import { isRecord } from '@dsh/util'
import { type JsonObject, type ServerClient, toRecords } from './server-client.ts'

/** Ollama's recommendation for agents. Its own default can be as low as `OLLAMA_MIN_DEFAULT_WINDOW`. */
const OLLAMA_AGENT_WINDOW = 64_000
const OLLAMA_MIN_DEFAULT_WINDOW = 4096

const getField = (value: unknown, field: string): unknown => (isRecord(value) ? value[field] : undefined)

/** Adds what the server reports about `model`. Its configured fields take precedence, unless the window is really smaller. */
export async function discoverModel(client: ServerClient, providerId: string, model: ModelSpec): Promise<ModelSpec> {
  const entries = await client.listModels()
  if (!entries) {
    // Ollama's model list can fail or time out alone, and the fallback to Chat Completions would truncate prompts.
    const hasNativeApi = providerId === 'ollama' && (await client.fetchNative('/api/ps'))
    return hasNativeApi ? discoverOllamaModel(client, providerId, model) : model
  }
  if (providerId === 'ollama' || entries.some(({ owned_by: owner }) => owner === 'library'))
    return discoverOllamaModel(client, providerId, model)

  // llama.cpp serves its only model under any id.
  const entry = entries.find(({ id }) => id === model.id) ?? (entries.length === 1 ? entries[0] : undefined)
  if (entry?.max_model_len)
    return limitWindow(model, entry.max_model_len, 'Restart vLLM with a larger --max-model-len.')
  if (entry?.owned_by === 'llamacpp') return discoverLlamaCppModel(client, model)
  if (providerId === 'lmstudio' || entry?.owned_by === 'organization_owner') return discoverLmStudioModel(client, model)
  return model
}

async function discoverLlamaCppModel(client: ServerClient, model: ModelSpec): Promise<ModelSpec> {
  const properties = await client.fetchNative(`/props?model=${encodeURIComponent(model.id)}`)
  const images = model.images ?? getField(properties?.modalities, 'vision') === true
  const window = getField(properties?.default_generation_settings, 'n_ctx')
  return limitWindow({ ...model, images }, window, 'Restart llama-server with a larger --ctx-size.')
}

/** The window is unknown until LM Studio has loaded the model. */
async function discoverLmStudioModel(client: ServerClient, model: ModelSpec): Promise<ModelSpec> {
  const entry = toRecords((await client.fetchNative('/api/v0/models'))?.data).find(({ id }) => id === model.id)
  const images = model.images ?? entry?.type === 'vlm'
  return limitWindow(
    { ...model, images },
    entry?.loaded_context_length,
    'Load the model in LM Studio with a larger context length.',
  )
}

async function discoverOllamaModel(client: ServerClient, providerId: string, model: ModelSpec): Promise<ModelSpec> {
  const [details, running] = await Promise.all([
    client.fetchNative('/api/show', { model: model.id }),
    client.fetchNative('/api/ps'),
  ])
  if (!details) return model
  const capabilities: unknown[] = Array.isArray(details.capabilities) ? details.capabilities : []
  const described = {
    ...model,
    images: model.images ?? capabilities.includes('vision'),
    efforts: model.efforts ?? (capabilities.includes('thinking') ? ['off', 'low', 'medium', 'high'] : ['off']),
  }
  const loaded = toRecords(running?.models).find(({ name }) => name === model.id || name === `${model.id}:latest`)
  const modelfileWindow = Number(/^num_ctx\s+(\d+)/m.exec(String(details.parameters))?.[1] ?? 0)
  const serverWindow = toCount(loaded?.context_length) || modelfileWindow || OLLAMA_MIN_DEFAULT_WINDOW
  // Only the native API can set the window, and reject a long prompt instead of truncating it.
  if (model.protocol && model.protocol !== 'ollama')
    return limitWindow(described, serverWindow, 'Set OLLAMA_CONTEXT_LENGTH, or remove the `protocol` setting.')

  const trainedWindow = getTrainedWindow(details) || Infinity
  const contextWindow = Math.min(model.contextWindow ?? Math.max(serverWindow, OLLAMA_AGENT_WINDOW), trainedWindow)
  const windowHint = `To raise the window, set contextWindow for ${model.id} under providers.${providerId}.models in the settings.`
  return { ...described, protocol: 'ollama', contextWindow, ...(contextWindow < trainedWindow && { windowHint }) }
}

function getTrainedWindow({ model_info: info }: JsonObject): number {
  return toCount(getField(info, `${String(getField(info, 'general.architecture'))}.context_length`))
}

function limitWindow(model: ModelSpec, serverWindow: unknown, windowHint: string): ModelSpec {
  const contextWindow = toCount(serverWindow)
  return contextWindow > 0 && contextWindow <= (model.contextWindow ?? Infinity)
    ? { ...model, contextWindow, windowHint }
    : model
}
