import {
  createPreference,
  createSnapshotStore as createStore,
  type ReadonlyStore,
  type SnapshotStore,
  useStore,
} from '@dsh/client-runtime'
import { enableMapSet, Immer } from 'immer'
import { useRef } from 'react'

enableMapSet()
const { produce } = new Immer({ autoFreeze: false })

/** Unlike the runtime's store, `update` uses structural sharing and the state may contain functions. */
export function createSnapshotStore<T>(initial: T, options?: { persist?: { name: string } }): SnapshotStore<T> {
  const store = createStore(initial)
  if (options?.persist) persistStore(store, options.persist.name)
  // Discard the return value, which Immer would use as the new state.
  const updateState = (change: (draft: T) => unknown): void =>
    store.set(produce(store.getSnapshot(), (draft: T) => void change(draft)))
  return { ...store, update: updateState }
}

function persistStore<T>(store: SnapshotStore<T>, name: string): void {
  const saved = createPreference(`store.${name}`)
  try {
    store.set(JSON.parse(saved.getSnapshot()) as T)
  } catch {
    // No value is stored yet.
  }
  store.subscribe(() => saved.set(JSON.stringify(store.getSnapshot())))
}

interface StoreSpec<T> {
  init: () => T
  /** The key under which the state is persisted in the browser. */
  persist?: string
  actions?: Record<string, (draft: T, ...args: unknown[]) => void>
}

export interface StoreHandle {
  /** Returns one instance per `sessionId`, including undefined. All entries that use this handle share it. */
  create: (sessionId?: string) => ReadonlyStore<unknown> & { actions: object }
}

/** The value of a slot entry's `store` option. */
export function defineStore<T>({ init, persist, actions = {} }: StoreSpec<T>): StoreHandle {
  return {
    create: memoize((sessionId?: string) => {
      const name = persist && [persist, sessionId].filter(Boolean).join('.')
      const store = createSnapshotStore(init(), name ? { persist: { name } } : {})
      const boundActions = Object.entries(actions).map(([key, action]) => [
        key,
        (...args: unknown[]) => store.update((draft) => action(draft, ...args)),
      ])
      return { ...store, actions: Object.fromEntries(boundActions) as object }
    }),
  }
}

export function shallowEqual(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return Object.is(a, b)
  const [left, right] = [a, b].map((collection) =>
    collection instanceof Map
      ? [...collection].flat()
      : collection instanceof Set
        ? [...collection]
        : Object.entries(collection).flat(),
  )
  return left!.length === right!.length && left!.every((item, index) => Object.is(item, right![index]))
}

export type SelectorHook<T> = (
  selector?: (snapshot: T) => unknown,
  isEqual?: (a: unknown, b: unknown) => boolean,
) => unknown

/** Creates a hook such as `useSessions`. `getStore` runs on each call, so an unused hook has no cost. */
export function createSelectorHook<T>(getStore: () => ReadonlyStore<T>): SelectorHook<T> {
  return function useSelected(selector = (snapshot) => snapshot, isEqual = Object.is) {
    const previous = useRef<{ selected: unknown }>(undefined)
    return useStore(getStore(), (snapshot) => {
      const selected = selector(snapshot)
      if (!previous.current || !isEqual(previous.current.selected, selected)) previous.current = { selected }
      return previous.current.selected
    })
  }
}

/** Creates a store derived from `sources`. `compute` runs lazily, on the first read after a source changes. */
export function createDerivedStore<Inputs extends unknown[], T>(
  sources: { [Index in keyof Inputs]: ReadonlyStore<Inputs[Index]> },
  compute: (...inputs: Inputs) => T,
): ReadonlyStore<T> {
  let previous: { inputs: Inputs; value: T } | undefined
  return {
    getSnapshot() {
      const inputs = sources.map((source) => source.getSnapshot()) as Inputs
      if (!previous || !shallowEqual(inputs, previous.inputs)) previous = { inputs, value: compute(...inputs) }
      return previous.value
    },
    subscribe(listener) {
      const disposers = sources.map((source) => source.subscribe(listener))
      return () => disposers.forEach((dispose) => dispose())
    },
  }
}

export function memoize<Key, Value>(createValue: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>()
  return (key) => {
    if (!cache.has(key)) cache.set(key, createValue(key))
    return cache.get(key)!
  }
}
