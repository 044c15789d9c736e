import type { Topic } from '@dsh/api'
import { createSnapshotStore, type ReadonlyStore } from '@dsh/client-runtime'
import type { RemoteResult } from '@dsh/typert-protocol'
import type { Context } from 'cordis'

/** Changes within this interval cause a single fetch. */
const REFETCH_DELAY_MS = 100

export interface RemoteStore<T> extends ReadonlyStore<T | undefined> {
  /** Resolves when a fetch that started after this call has completed or failed. */
  refresh: () => Promise<void>
}

/** Stores the result of `call`, and refetches when `topic` changes. A failure retains the previous value. */
export function createRemoteStore<T>(
  root: Context,
  topic: Topic,
  call: () => Promise<RemoteResult<T>>,
): RemoteStore<T> {
  const { getSnapshot, subscribe, set } = createSnapshotStore<T | undefined>(undefined)
  const { revisions } = root.sessions
  let lastRevision = revisions.getSnapshot()[topic]
  let queue = Promise.resolve()
  let timer: ReturnType<typeof setTimeout> | undefined

  async function fetchValue(): Promise<void> {
    const result = await call()
    if (result.ok && JSON.stringify(result.value) !== JSON.stringify(getSnapshot())) set(result.value)
  }

  function refreshValue(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    // An error from a listener must not reject `queue`.
    return (queue = queue.then(fetchValue).catch(reportError))
  }

  revisions.subscribe(() => {
    const revision = revisions.getSnapshot()[topic]
    if (revision !== lastRevision) timer ??= setTimeout(() => void refreshValue(), REFETCH_DELAY_MS)
    lastRevision = revision
  })
  return { getSnapshot, subscribe, refresh: refreshValue }
}
