import { ROUTE_FIELDS, getProviderVariable } from '@dsh/llm'
import * as z from 'zod'
import { listVariables } from './headers.ts'
import { WELL_KNOWN } from './well-known.ts'

/** No other provider may use the keys of these. The other presets yield their key to a provider that names it. */
const EXCLUSIVE_KEY_OWNERS = ['deepseek', 'openai', 'anthropic', 'gemini', 'openrouter', 'ollama', 'llama.cpp', 'vllm']
/** The protocols generate these fields. */
const RESERVED_BODY_FIELDS = ['model', 'stream', 'messages', 'input', 'tools', 'system', 'instructions']
const RESERVED_HEADER_PATTERN = /^(content-length|transfer-encoding|connection)$/i
const HEADER_NAME_PATTERN = /^[\w!#$%&'*+.^`|~-]+$/

const Provider = z
  .strictObject({
    ...ROUTE_FIELDS,
    name: z.string().min(1).optional(),
    protocol: z.string().optional(),
    images: z.boolean().optional(),
    maxTokensField: z.enum(['max_tokens', 'max_completion_tokens']).optional(),
    reasoningField: z.enum(['reasoning_content', 'reasoning']).optional(),
    /** Extra request headers. `${NAME}` in a value is resolved like an API key. */
    headers: z.record(z.string(), z.string()).optional(),
    /** Extra top-level fields of the request body. `null` removes a field. */
    body: z.record(z.string(), z.unknown()).optional(),
  })
  .prefault({})
export type ProviderSettings = z.output<typeof Provider>

export const Providers = z.record(z.string(), Provider).superRefine((providers, context) => {
  for (const [id, provider] of Object.entries(providers)) {
    const message = getSettingsError(id, provider)
    if (message) context.addIssue({ code: 'custom', path: [id], message })
  }
})

function getSettingsError(id: string, settings: ProviderSettings): string | undefined {
  const { baseURL, headers = {}, body = {} } = settings
  if (!/^[a-z][a-z\d.-]*$/.test(id)) return 'name it with lower-case letters, digits, "-" and "."'
  if (id === 'deepseek-official') return 'this provider is configured by the row llm-deepseek; choose another name'
  if (!baseURL && !WELL_KNOWN.has(id))
    return `it needs a baseURL, unless it is one of: ${[...WELL_KNOWN.keys()].join(', ')}`
  if (baseURL && !/^https?:\/\//i.test(baseURL)) return 'its baseURL must start with https:// or http://'
  const field = RESERVED_BODY_FIELDS.find((name) => Object.hasOwn(body, name))
  if (field) return `its body cannot set "${field}", which dsh generates`
  if (Object.keys(headers).some((name) => !HEADER_NAME_PATTERN.test(name) || RESERVED_HEADER_PATTERN.test(name)))
    return 'its headers must have valid HTTP names, other than Content-Length, Transfer-Encoding and Connection'
  const variable = listKeyVariables(id, settings).find((name) => isForeignKey(id, name))
  return variable && `${variable} is sent only to its own provider; name another variable`
}

/** The upper-case names of the variables whose values are sent to the provider `id`. */
export function listKeyVariables(id: string, { apiKeyEnv, headers = {} }: ProviderSettings): string[] {
  const variables = [apiKeyEnv ?? getProviderVariable(id, 'API_KEY'), ...Object.values(headers).flatMap(listVariables)]
  return variables.map((name) => name.toUpperCase())
}

function isForeignKey(id: string, variable: string): boolean {
  const owner = EXCLUSIVE_KEY_OWNERS.find((ownerId) => getProviderVariable(ownerId, 'API_KEY') === variable)
  return owner !== undefined && (owner !== id || !WELL_KNOWN.has(id))
}
