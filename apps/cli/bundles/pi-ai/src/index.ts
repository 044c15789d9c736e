import type { AdapterShape } from '@dsh/llm'
import type { Context } from 'cordis'
import { PROVIDERS } from './providers.ts'

export const name = 'llm-pi-ai'
export const inject = ['llm', 'credentials']

/** Registers the providers. pi-ai is loaded when one of them is first used. */
export function apply(ctx: Context): void {
  const createAdapter = async () => new (await import('./adapter.ts')).PiAdapter(ctx)
  let pendingAdapter: ReturnType<typeof createAdapter> | undefined
  const loadAdapter = () => (pendingAdapter ??= createAdapter())

  const lazyAdapter: AdapterShape = {
    providerInfo(id) {
      const spec = PROVIDERS[id]!
      return { id, name: spec.name, keyRef: spec.ambientCredentials ? undefined : spec.keyVariable }
    },
    listModels: async (provider) => (await loadAdapter()).listModels(provider),
    resolveModel: async (provider, model) => (await loadAdapter()).resolveModel(provider, model),
    async *stream(request) {
      yield* (await loadAdapter()).stream(request)
    },
  }
  // As fallbacks, so that a provider with the same id in the user's settings takes precedence.
  ctx.llm.registerFallback(Object.keys(PROVIDERS), lazyAdapter)
}
