import type { Context } from 'cordis'
import type { InspectProvider } from './index.ts'
import { createNotFoundError, getOwnerAgent } from './owner.ts'
import { createBuiltinProviders } from './providers.ts'

export const name = 'cordis-inspect'
export const inject = ['loader', 'tools']

export function apply(ctx: Context): void {
  const providers = new Map(createBuiltinProviders(ctx, getOwnerAgent(ctx)).map((provider) => [provider.id, provider]))

  ctx.provide('cordisInspect', {
    register(provider: InspectProvider) {
      if (providers.has(provider.id)) throw new Error(`Provider "${provider.id}" is already registered.`)
      providers.set(provider.id, provider)
      return () => providers.get(provider.id) === provider && providers.delete(provider.id)
    },
    list: () => [...providers.values()],
    async query(id, entryName) {
      const provider = providers.get(id)
      if (!provider) throw createNotFoundError('provider', id, [...providers.keys()])
      const entries = await provider.entries()
      if (!entryName) return entries.map((entry) => `${entry.name} ${entry.summary}`.trim()).join('\n') || 'No entries.'
      // Two packages may declare types with the same name.
      const matches = entries.filter((entry) => entry.name === entryName)
      if (matches.length) return matches.map((entry) => entry.detail()).join('\n\n')
      throw createNotFoundError(
        `entry in ${id} named`,
        entryName,
        entries.map((entry) => entry.name),
      )
    },
  })
}
