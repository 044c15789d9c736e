import { type ConfigurableProvider, Connections, getProviderVariable, RouteAdapter } from '@dsh/llm'
import type {} from '@dsh/settings'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createRoute } from './route.ts'
import { listKeyVariables, Providers, type ProviderSettings } from './settings.ts'
import { findPreset, WELL_KNOWN } from './well-known.ts'

export const name = 'llm-providers'
export const inject = ['llm', 'credentials', 'settings']

export const Config = z.strictObject({}).prefault({})

/** Registers the well-known providers, and those under `providers` in the user's settings. */
export function apply(ctx: Context): void {
  const { llm } = ctx
  const settings = ctx.settings.register('providers', Providers)
  const adapter = new RouteAdapter(ctx)
  const connections = new Connections()
  ctx.effect(() => () => connections.close())
  llm.registerProtocol(
    'ollama',
    async (provider, dialect) => new (await import('./local/ollama-protocol.ts')).OllamaChat(provider, dialect),
  )
  const registration = llm.registerAdapter([], adapter)
  // Registered as fallbacks, so that a bundle can supply an adapter for the same provider id.
  const fallbacks = llm.registerFallback([], adapter)
  const listing = llm.registerConfigurableProviders([])

  function updateProviders(configured: Record<string, ProviderSettings>): void {
    const presetIds = listAvailablePresets(configured)
    const entries = [...new Set([...presetIds, ...Object.keys(configured)])].map((id): ConfigurableProvider => {
      const route = createRoute(ctx, id, configured[id] ?? { models: [] }, connections)
      adapter.routes.set(id, route)
      const declared = !findPreset(id, configured[id]?.baseURL)
      return { provider: id, displayName: route.name, settingsNs: 'providers', settingsPath: [id], declared }
    })
    registration.replace(Object.keys(configured))
    fallbacks.replace(presetIds)
    listing.replace(entries)
  }
  updateProviders(settings.get())
  settings.watch(updateProviders)
}

/** Omits a preset whose key variable a configured provider uses, because that key may belong to another server. */
function listAvailablePresets(configured: Record<string, ProviderSettings>): string[] {
  const usedVariables = Object.entries(configured).flatMap(([id, settings]) => listKeyVariables(id, settings))
  return [...WELL_KNOWN.keys()].filter(
    (id) => Object.hasOwn(configured, id) || !usedVariables.includes(getProviderVariable(id, 'API_KEY')),
  )
}
