import type { TypertLookupMap } from '@dsh/typert-protocol'
import { CodedError, type Disposer } from '@dsh/util'
import type { Context } from 'cordis'

type Key = keyof TypertLookupMap
type Part<K extends Key, Name extends string> = TypertLookupMap[K] extends Record<Name, infer T> ? T : never

/** Finds a host object. `undefined` means that there is none with that id. */
type Resolver<Host, Id> = (id: Id) => Host | undefined | Promise<Host | undefined>

export interface LookupProvider<Host = unknown, Id = never> {
  /** The name by which a parameter is recognised where there is no generated descriptor. */
  parameter: string
  /** The field that carries such a parameter's id. */
  wire: string
  resolve: Resolver<Host, Id>
}

/** `ctx.typert.lookups`. Both registrations end with the calling plugin. */
export interface Lookups {
  register<K extends Key>(key: K, provider: LookupProvider<Part<K, 'host'>, Part<K, 'id'>>): Disposer
  /** Overrides the provider's resolver for `key`. The latest override takes precedence. */
  configure<K extends Key>(key: K, resolve: Resolver<Part<K, 'host'>, Part<K, 'id'>>): Disposer
}

export class LookupTable {
  /** Never cleared: a parameter once declared as a lookup must not later be accepted as plain data. */
  readonly declared = new Map<string, { parameter: string; wire: string }>()
  private readonly providers = new Map<string, LookupProvider>()
  private readonly overrides = new Set<{ key: string; resolve: LookupProvider['resolve'] }>()

  /** The registrations as effects of `ctx`. */
  bindContext(ctx: Context): Lookups {
    return {
      register: (key, provider) => ctx.effect(() => this.addProvider(key, provider)),
      configure: (key, resolve) =>
        ctx.effect(() => {
          const override = { key, resolve }
          this.overrides.add(override)
          return () => void this.overrides.delete(override)
        }),
    }
  }

  async resolve(key: string, id: unknown): Promise<unknown> {
    const provider = this.providers.get(key)
    if (!provider) throw new CodedError('lookup-unavailable', `no running plugin provides the lookup "${key}"`)
    const resolver = [...this.overrides].findLast((override) => override.key === key) ?? provider
    const hostObject = await resolver.resolve(id as never)
    if (hostObject === undefined) throw new CodedError('lookup-not-found', `there is no ${key} ${JSON.stringify(id)}`)
    return hostObject
  }

  private addProvider(key: string, provider: LookupProvider): () => void {
    const { parameter, wire } = provider
    const declaration = this.declared.get(key) ?? provider
    if (this.providers.has(key)) throw new CodedError('duplicate', `the lookup "${key}" already has a provider`)
    if (declaration.parameter !== parameter || declaration.wire !== wire) {
      throw new CodedError(
        'duplicate',
        `the lookup "${key}" is declared as ${declaration.parameter}, sent as ${declaration.wire}`,
      )
    }
    this.declared.set(key, { parameter, wire })
    this.providers.set(key, provider)
    return () => void this.providers.delete(key)
  }
}
