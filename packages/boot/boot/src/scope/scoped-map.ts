import type { Disposer } from '@dsh/util'
import type { Context } from 'cordis'
import { getScopeChain, getScopeKey, type ScopeKey } from './scope.ts'

const GLOBAL: ScopeKey = {}

/** Named entries in a global layer and one layer per scope. An entry in a nearer layer shadows the others. */
export class ScopedMap<T> {
  private readonly layers = new Map<ScopeKey, Map<string, T>>()
  private views = new WeakMap<ScopeKey, ReadonlyMap<string, T>>()
  private readonly entryLabel: string
  private readonly onChange: (() => void) | undefined

  /** `noun` names an entry in error messages. */
  constructor(entryLabel: string, onChange?: () => void) {
    this.entryLabel = entryLabel
    this.onChange = onChange
  }

  /** Adds an entry to the scope of `ctx` until its plugin unloads. Throws if that layer already contains `name`. */
  add(ctx: Context, name: string, value: T): Disposer {
    const key = getScopeKey(ctx) ?? GLOBAL
    const layer = this.layers.get(key) ?? new Map<string, T>()
    if (layer.has(name)) throw new Error(`The ${this.entryLabel} "${name}" is already registered.`)
    return ctx.effect(() => {
      this.layers.set(key, layer.set(name, value))
      this.invalidateViews()
      return () => {
        layer.delete(name)
        if (!layer.size) this.layers.delete(key)
        this.invalidateViews()
      }
    })
  }

  /** Returns the entries visible to `key`. The result is cached until an entry is added or removed. */
  getView(key: ScopeKey = GLOBAL): ReadonlyMap<string, T> {
    let view = this.views.get(key)
    if (!view) {
      view = new Map([GLOBAL, ...getScopeChain(key)].flatMap((owner) => [...(this.layers.get(owner) ?? [])]))
      this.views.set(key, view)
    }
    return view
  }

  /** Whether `name` is registered directly for `key`, not inherited. */
  hasLocalEntry(key: ScopeKey, name: string): boolean {
    return this.layers.get(key)?.has(name) ?? false
  }

  private invalidateViews(): void {
    this.views = new WeakMap()
    this.onChange?.()
  }
}
