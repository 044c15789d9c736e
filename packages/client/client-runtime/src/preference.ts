import { createSnapshotStore, type SnapshotStore } from './store.ts'

/** A string persisted in `localStorage` and synchronised between tabs. It defaults to the empty string. */
export function createPreference(key: string): SnapshotStore<string> {
  const name = `dsh.${key}`
  const store = createSnapshotStore(withStorage((storage) => storage.getItem(name)) ?? '')
  store.subscribe(() => withStorage((storage) => storage.setItem(name, store.getSnapshot())))
  addEventListener('storage', (event) => event.key === name && store.set(event.newValue ?? ''))
  return store
}

/** `localStorage` throws when it is full or blocked. The value is then kept only in memory. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}
