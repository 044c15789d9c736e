import type { Credentials } from '@dsh/settings'
import { LlmError } from './error.ts'

/** The sources of a provider's base URL and API key. */
export interface Access {
  /** The provider's argument to `dsh auth set`. */
  id: string
  /** The display name used in messages. */
  name: string
  /** The config location of `baseURL` and `apiKey`, for messages. */
  origin: string
  /** Overrides the variable `<ID>_BASE_URL`, which overrides `defaultURL`. */
  baseURL?: string
  defaultURL?: string
  apiKey?: string
  /** By default `<ID>_API_KEY`. */
  apiKeyEnv?: string
  keyOptional?: boolean
  /** Added to the message for a missing key. */
  keyHelp?: string
}

/** The resolved base URL and key from which a protocol builds an endpoint. */
export interface Address {
  baseURL: URL
  key?: string
  authHint: string
  /** They have lower-case names, and override the protocol's headers. */
  headers?: Record<string, string>
  /** The values in `headers` that are redacted from server output. */
  secrets?: string[]
}

/** The name of one of a provider's variables, such as `LLAMA_CPP_API_KEY`. */
export const getProviderVariable = (id: string, suffix: 'API_KEY' | 'BASE_URL'): string =>
  `${id.toUpperCase().replaceAll(/\W/g, '_')}_${suffix}`

/** The environment variable that must contain the key, or `undefined` if none is required. */
export function getKeyRef({ id, apiKey, apiKeyEnv, keyOptional }: Access): string | undefined {
  return keyOptional || apiKey?.trim() ? undefined : (apiKeyEnv ?? getProviderVariable(id, 'API_KEY'))
}

export async function resolveAddress(access: Access, credentials: Credentials): Promise<Address> {
  const { id, name, origin, keyOptional, keyHelp } = access
  const baseURL = resolveBaseURL(access)
  const defaultVariable = getProviderVariable(id, 'API_KEY')
  const variable = access.apiKeyEnv ?? defaultVariable
  const command = `dsh auth set ${variable === defaultVariable ? id : variable}`
  const configuredKey = access.apiKey?.trim()
  const key = configuredKey || (await credentials.resolve(variable))?.value

  if (!key) {
    const missingKeyMessage = `There is no ${name} API key. Run "${command}", or set ${variable}.`
    if (keyOptional) return { baseURL, authHint: missingKeyMessage }
    throw new LlmError(keyHelp ? `${missingKeyMessage}\n${keyHelp}` : missingKeyMessage, 'MISSING_CREDENTIAL', {
      params: { provider: name, command, variable },
    })
  }
  const source = configuredKey ? `apiKey of ${origin}` : variable
  if (/[^!-~]/.test(key)) {
    throw new LlmError(`The key in ${source} contains whitespace or an invalid character. Copy it again.`, 'AUTH', {
      params: { keySource: source },
    })
  }
  return { baseURL, key, authHint: `Check the key in ${source}.` }
}

/** Returns `null` if the base URL is missing or malformed. */
export const getBaseURL = ({ id, baseURL, defaultURL = '' }: Access): URL | null =>
  URL.parse(baseURL || process.env[getProviderVariable(id, 'BASE_URL')]?.trim() || defaultURL)

function resolveBaseURL(access: Access): URL {
  const { id, origin, baseURL } = access
  const variable = getProviderVariable(id, 'BASE_URL')
  const url = getBaseURL(access)
  if (url && /^https?:$/.test(url.protocol)) return url
  // The value is omitted from the message: it may be an API key entered in the wrong field.
  const source = baseURL ? `baseURL of ${origin}` : variable
  throw new LlmError(`${source} must be a URL that starts with https:// or http://.`, 'INVALID_REQUEST')
}
