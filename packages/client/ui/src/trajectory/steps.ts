import type { TimedStep } from '@dsh/api/remote'
import { useClient, useConversation } from '@dsh/client-runtime'
import { startTransition, useEffect, useRef, useState } from 'react'
import { getActivityDurations } from './time.ts'

const POLL_INTERVAL_MS = 1000

export interface StepsQuery {
  steps?: readonly TimedStep[]
  error?: string
  refetch: () => void
}

/** Fetches each step of a session once, and polls the last step every `POLL_MS` while the session runs. */
export function useSteps(sessionId: string): StepsQuery {
  const ctx = useClient()
  const isBusy = useConversation(sessionId, ({ state }) => (state?.status ?? 'idle') !== 'idle')
  // A short turn or a command can complete without an observed change of `isBusy`.
  const lastItem = useConversation(sessionId, ({ items }) => (isBusy ? undefined : items.at(-1)))
  const [outcome, setOutcome] = useState<Omit<StepsQuery, 'refetch'>>({})
  const [attempt, setAttempt] = useState(0)
  const cachedSteps = useRef<readonly TimedStep[]>([])

  useEffect(() => {
    let isActive = true
    let timer: number | undefined
    async function pollSteps(): Promise<void> {
      const from = Math.max(0, cachedSteps.current.length - 1)
      const result = await ctx.remote.trajectory.steps(sessionId, from)
      if (!isActive) return
      if (result.ok) {
        // Fill the cache per page, to avoid one long task for the entire session.
        result.value.steps.forEach(getActivityDurations)
        cachedSteps.current = [
          ...cachedSteps.current.slice(0, Math.min(from, result.value.total)),
          ...result.value.steps,
        ]
        if (cachedSteps.current.length < result.value.total) return pollSteps()
      }
      const steps = cachedSteps.current
      startTransition(() =>
        setOutcome((previous) => (result.ok ? { steps } : { steps: previous.steps, error: result.error.message })),
      )
      if (isBusy) timer = window.setTimeout(() => void pollSteps(), POLL_INTERVAL_MS)
    }
    void pollSteps()
    return () => {
      isActive = false
      clearTimeout(timer)
    }
  }, [ctx, sessionId, isBusy, lastItem, attempt])
  return { ...outcome, refetch: () => setAttempt(attempt + 1) }
}
