import * as runtime from '@dsh/client-runtime'
import * as kit from '@dsh/ui-kit'
import { getErrorMessage } from '@dsh/util'
import * as cordis from 'cordis'
import { getIconByName } from './icons.tsx'
import * as primitives from './primitives.tsx'
import { findReactErrorCause, REACT_MODULES } from './react-modules.ts'
import { createSnapshotStore, defineStore, shallowEqual } from './stores.ts'

type Factory = (require: (id: string) => unknown) => unknown

/** Singleton modules that the page shares with client plugins. */
const SHARED_MODULES = {
  ...REACT_MODULES,
  cordis,
  '@deepseek-ai/cordis': cordis,
  '@dsh/client-runtime': runtime,
  '@dsh/ui-kit': kit,
}

const PRIMITIVES = '@deepseek-ai/dsh-client-ui-primitives'
const STORES = { createSnapshotStore, defineStore, shallowEqual }

/** Shims for the internal modules of DeepSeek Harness. */
const MODULE_SHIMS = new Map<string, object>([
  [PRIMITIVES, primitives],
  ['@deepseek-ai/dsh-client-runtime', STORES],
  [
    '@deepseek-ai/dsh-client-ui-slots',
    { ...STORES, resolveSlotLabel: (label: unknown) => (typeof label === 'function' ? label() : label) },
  ],
])

/** `window.__ModuleLoader__`. A script registers a factory, which runs when the module is first required. */
export class ModuleLoader {
  private readonly factories = new Map<string, Factory>()
  private readonly modules = new Map<string, unknown>(Object.entries(SHARED_MODULES))
  private readonly evaluating = new Set<string>()
  /** The missing exports that each package has accessed, by package id. */
  private readonly missingExports = new Map<string, Set<string>>()

  readonly load = ({ id, factory }: { id: string; factory: Factory }): void => {
    this.factories.set(id, factory)
  }

  require(specifier: string, importerId: string): unknown {
    const id =
      this.modules.has(specifier) || this.factories.has(specifier) ? specifier : specifier.replace(/\/client$/, '')
    if (MODULE_SHIMS.has(id)) return this.createShim(id, importerId)
    if (this.modules.has(id)) return this.modules.get(id)
    const factory = this.factories.get(id)
    if (!factory) throw new Error(`cannot find module "${specifier}"`)
    if (this.evaluating.has(id)) throw new Error(`circular module dependency: ${[...this.evaluating, id].join(' → ')}`)
    this.evaluating.add(id)
    try {
      this.modules.set(
        id,
        factory((dependency) => this.require(dependency, id)),
      )
    } finally {
      this.evaluating.delete(id)
    }
    return this.modules.get(id)
  }

  /** Loads the script at `url`. Rejects unless it registers a factory for `id`. */
  async loadScript(id: string, url: string): Promise<void> {
    await new Promise((onload, reject) => {
      const onerror = (): void => reject(new Error('its script failed to load'))
      document.head.append(Object.assign(document.createElement('script'), { src: url, onload, onerror }))
    })
    if (!this.factories.has(id)) throw new Error(`its script did not call __ModuleLoader__.load with the id "${id}"`)
  }

  /** Formats `error` with the missing exports that package `id` accessed, which a TypeError does not name. */
  formatError(id: string, error: unknown): string {
    const reactCause = findReactErrorCause(getErrorMessage(error))
    if (reactCause) return `${reactCause} ${getErrorMessage(error)}`
    const missingExports = [...(this.missingExports.get(id) ?? [])]
    return missingExports.length
      ? `dsh has no ${missingExports.join(', no ')}. ${getErrorMessage(error)}`
      : getErrorMessage(error)
  }

  /** The proxy is the prototype, because bundler interop helpers preserve it when they copy own properties. */
  private createShim(id: string, importerId: string): object {
    const fallbackPrototype = new Proxy(
      {},
      {
        get: (target, name) => {
          if (typeof name === 'symbol' || name in target || name === 'then' || name === 'default')
            return Reflect.get(target, name) as unknown
          if (id === PRIMITIVES && /^Icon[A-Z]/.test(name)) return getIconByName(name)
          this.missingExports.set(
            importerId,
            (this.missingExports.get(importerId) ?? new Set<string>()).add(`${name} in ${id}`),
          )
          // Do not throw: the access may be feature detection.
          return undefined
        },
      },
    )
    return Object.assign(Object.create(fallbackPrototype) as object, MODULE_SHIMS.get(id), { __esModule: true })
  }
}
