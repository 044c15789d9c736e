import { useMemo, useSyncExternalStore } from 'react'

/** State stored outside React. Snapshots are immutable: each change creates a new one. */
export interface ReadonlyStore<T> {
  getSnapshot: () => T
  subscribe: (listener: () => void) => () => void
}

export interface SnapshotStore<T> extends ReadonlyStore<T> {
  set: (next: T) => void
  /** Mutates a deep copy, so it suits small state. For large state, call `set` with structural sharing. */
  update: (change: (draft: T) => void) => void
}

export function createSnapshotStore<T>(initial: T): SnapshotStore<T> {
  const listeners = new Set<() => void>()
  let snapshot = initial
  function setSnapshot(next: T): void {
    if (Object.is(next, snapshot)) return
    snapshot = next
    for (const listener of new Set(listeners)) listener()
  }
  return {
    getSnapshot: () => snapshot,
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    set: setSnapshot,
    update(change) {
      const draft = structuredClone(snapshot)
      change(draft)
      setSnapshot(draft)
    },
  }
}

/** Re-renders when the store changes or, with `selector`, when the selected value changes. */
export function useStore<T>(store: ReadonlyStore<T>): T
export function useStore<T, Selected>(store: ReadonlyStore<T>, selector: (snapshot: T) => Selected): Selected
export function useStore<T>(store: ReadonlyStore<T>, selector?: (snapshot: T) => unknown): unknown {
  // React requires a stable result for each snapshot, even if `selector` creates a new array.
  const getSelection = useMemo(() => {
    let last: { snapshot: T; selected: unknown } | undefined
    return () => {
      const snapshot = store.getSnapshot()
      if (!selector) return snapshot
      if (!last || last.snapshot !== snapshot) last = { snapshot, selected: selector(snapshot) }
      return last.selected
    }
  }, [store, selector])
  return useSyncExternalStore(store.subscribe, getSelection)
}
