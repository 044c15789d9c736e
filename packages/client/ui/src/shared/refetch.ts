import { useEffect, useRef } from 'react'

/** Calls `refetch` when `revision` changes. Unlike a change of a query's `deps`, this retains the current value. */
export function useRefetch(refetch: () => void, revision: string): void {
  const fetchedRevision = useRef(revision)
  useEffect(() => {
    if (fetchedRevision.current !== revision) refetch()
    fetchedRevision.current = revision
  })
}
