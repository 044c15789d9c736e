import type { Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import type { StorageBackend } from './backend.ts'
import { StorageError } from './error.ts'

declare module 'cordis' {
  interface Context {
    storage: Storage
  }
}

/** The data forms, by name. The package of a form adds its member. */
export interface StorageForms {}

export interface BackendRegistry {
  /** When the caller unloads, the backend is removed and then closed. */
  register(name: string, backend: StorageBackend): Disposer
  get(name: string): StorageBackend
  names(): string[]
  /** Keeps a backend that is being removed open until `finish` has resolved. */
  hold(name: string, finish: () => Promise<void>): Disposer
}

interface Entry {
  backend: StorageBackend
  holders: Set<() => Promise<void>>
}

/** The registry of backends, which store data, and data forms, which interpret it. It performs no I/O. */
export class Storage extends Service {
  private readonly entries = new Map<string, Entry>()
  private readonly forms = new Map<string, unknown>()

  constructor(ctx: Context) {
    super(ctx, 'storage')
  }

  get backend(): BackendRegistry {
    return {
      register: (name, backend) => this.register(name, backend),
      get: (name) => this.getEntry(name).backend,
      names: () => [...this.entries.keys()],
      hold: (name, finish) => {
        const { holders } = this.getEntry(name)
        holders.add(finish)
        return () => holders.delete(finish)
      },
    }
  }

  get domain(): StorageForms extends { domain: infer Form } ? Form : unknown {
    return this.form('domain' as never)
  }

  mount<K extends keyof StorageForms>(name: K, form: StorageForms[K]): Disposer {
    if (this.forms.has(name)) throw new StorageError('duplicate-mount', `The data form "${name}" is already mounted.`)
    return this.ctx.effect(() => {
      this.forms.set(name, form)
      return () => this.forms.delete(name)
    })
  }

  form<K extends keyof StorageForms>(name: K): StorageForms[K] {
    if (this.forms.has(name)) return this.forms.get(name) as StorageForms[K]
    throw new StorageError('form-not-mounted', `No row of this profile mounts the data form "${name}".`)
  }

  private register(name: string, backend: StorageBackend): Disposer {
    if (this.entries.has(name))
      throw new StorageError('duplicate-backend', `The storage backend "${name}" is already registered.`)
    const entry: Entry = { backend, holders: new Set() }
    return this.ctx.effect(() => {
      this.entries.set(name, entry)
      return async () => {
        this.entries.delete(name)
        await Promise.allSettled([...entry.holders].map((finish) => finish()))
        await backend.close()
      }
    })
  }

  private getEntry(name: string): Entry {
    const entry = this.entries.get(name)
    if (entry) return entry
    const backendNames = [...this.entries.keys()].join(', ') || 'none'
    throw new StorageError(
      'backend-not-found',
      `There is no storage backend "${name}". Known backends: ${backendNames}.`,
    )
  }
}
