import {
  type Access,
  type Address,
  type Connections,
  type Dialect,
  getBaseURL,
  getKeyRef,
  type ModelSpec,
  resolveAddress,
  type Route,
} from '@dsh/llm'
import type { Context } from 'cordis'
import { resolveHeaders } from './headers.ts'
import type { LocalServer } from './local/local-server.ts'
import { getGatewayProtocol, loadModels } from './models.ts'
import type { ProviderSettings } from './settings.ts'
import { findPreset, type KnownProvider } from './well-known.ts'

/** Creates the route of the provider `id` from its preset, if any, and the user's settings. */
export function createRoute(ctx: Context, id: string, settings: ProviderSettings, connections: Connections): Route {
  const builtin = findPreset(id, settings.baseURL)
  const { name = builtin?.name ?? id, images = builtin?.images, baseURL, apiKeyEnv, headers = {} } = settings
  const selfHosted = !builtin || builtin.local === true
  const access: Access = {
    id,
    name,
    origin: `providers.${id} in the settings`,
    baseURL,
    apiKeyEnv,
    keyOptional: selfHosted && !apiKeyEnv,
    defaultURL: builtin?.defaultURL,
  }
  let models: Promise<ModelSpec[]> | undefined
  const route: Route = {
    name,
    keyRef: getKeyRef(access),
    defaultModel: builtin?.defaultModel,
    loadModels: () => (models ??= loadModels(id, builtin, settings, isGateway(builtin, access))),
    selectProtocol: (model) =>
      settings.protocol ?? (isGateway(builtin, access) ? getGatewayProtocol(model) : builtin?.protocol),
    images,
    mayTruncatePrompts: selfHosted,
    idleTimeoutMs: settings.idleTimeoutMs,
    payloadTimeoutMs: settings.payloadTimeoutMs,
    async resolveAddress(sessionId) {
      const address = await resolveAddress(access, ctx.credentials)
      // Users enter these URLs without a path, as the servers' native clients expect.
      const defaultPath = builtin?.local ? '/v1' : builtin?.defaultPath
      if (defaultPath && address.baseURL.pathname === '/') address.baseURL.pathname = defaultPath
      const extra = await resolveHeaders(id, headers, ctx.credentials)
      if (sessionId && builtin?.sessionHeader) extra.headers[builtin.sessionHeader] ??= encodeURIComponent(sessionId)
      return { ...address, ...extra }
    },
    openProtocol: (protocol = 'openai') => ctx.llm.openProtocol(protocol, name, createDialect(builtin, settings)),
  }
  // A custom provider behind HTTPS is usually a hosted gateway, where the queries would only delay the first request.
  if (!builtin?.local && !(selfHosted && baseURL?.startsWith('http:'))) return route

  const loadServer = createServerLoader(id, connections, () => route.resolveAddress())
  const isConfigured = (): boolean => Boolean(baseURL) || getBaseURL(access)?.href !== builtin?.defaultURL
  return {
    ...route,
    // Listing happens without the user selecting this provider, so an unconfigured default port is not probed.
    listInstalledModels: async () => (isConfigured() ? (await loadServer()).listModelIds() : []),
    discoverModel: async (model) => (await loadServer()).describeModel({ protocol: settings.protocol, ...model }),
  }
}

function createServerLoader(
  id: string,
  connections: Connections,
  resolveServerAddress: () => Promise<Address>,
): () => Promise<LocalServer> {
  let server: Promise<LocalServer> | undefined
  return () =>
    (server ??= import('./local/local-server.ts').then(
      ({ LocalServer }) => new LocalServer(id, connections, resolveServerAddress),
    ))
}

/** Whether a provider of the Responses API is reached at a host that may not implement it. */
function isGateway(builtin: KnownProvider | undefined, access: Access): boolean {
  if (builtin?.protocol !== 'openai-responses') return false
  return !builtin.defaultURL || getBaseURL(access)?.host !== new URL(builtin.defaultURL).host
}

function createDialect(builtin: KnownProvider | undefined, settings: ProviderSettings): Dialect {
  const { dialect = {} } = builtin ?? {}
  const { maxTokensField = dialect.maxTokensField, reasoningField = dialect.reasoningField, body = {} } = settings
  // Serialisation omits a field whose value is `undefined`.
  const extraFields = Object.fromEntries(Object.entries(body).map(([field, value]) => [field, value ?? undefined]))
  return {
    alternatesRoles: !builtin || builtin.local,
    ...dialect,
    maxTokensField,
    reasoningField,
    getExtraFields: (request, model) => ({ ...dialect.getExtraFields?.(request, model), ...extraFields }),
  }
}
