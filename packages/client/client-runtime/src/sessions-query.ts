import type { Topic } from '@dsh/api'
import type { RemoteResult } from '@dsh/typert-protocol'
import { useEffect, useState } from 'react'
import { useClient } from './client.ts'
import { useStore } from './store.ts'

/** Changes within this interval are debounced into one fetch. */
const DEBOUNCE_MS = 100

export interface Query<T> {
  /** Retained during a refetch with the same `deps`. */
  value?: T
  error?: { code: string; message: string }
  refetch: () => void
}

/** Returns the result of `call`, refetched when `deps` change or the server reports a change to `topic`. */
export function useRemote<T>(call: () => Promise<RemoteResult<T>>, deps: readonly unknown[], topic?: Topic): Query<T> {
  const revision = useStore(useClient().sessions.revisions, (revisions) => (topic ? revisions[topic] : 0))
  const [attempt, setAttempt] = useState(0)
  const [outcome, setOutcome] = useState<{ key: string } & Omit<Query<T>, 'refetch'>>()
  const key = JSON.stringify(deps)
  useEffect(() => {
    let isActive = true
    const fetchResult = async (): Promise<void> => {
      const result = await call()
      if (isActive)
        setOutcome((last) =>
          result.ok
            ? { key, value: result.value }
            : { key, value: last?.key === key ? last.value : undefined, error: result.error },
        )
    }
    const timer = setTimeout(() => void fetchResult(), outcome?.key === key ? DEBOUNCE_MS : 0)
    return () => {
      isActive = false
      clearTimeout(timer)
    }
  }, [key, revision, attempt])
  return { ...(outcome?.key === key && outcome), refetch: () => setAttempt((count) => count + 1) }
}
