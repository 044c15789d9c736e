import { MAX_TIMER_MS } from '@dsh/util'
import * as z from 'zod'

/** The schema of a task's limits in a file or an API call. Lazy, because headless startup does not use it. */
export const TaskLimits = z.lazy(() =>
  z
    .strictObject({
      maxSteps: z.int().positive(),
      maxTokens: z.int().positive(),
      maxCostUsd: z.number().positive(),
      timeoutMs: z.number().positive().max(MAX_TIMER_MS),
    })
    .partial(),
)
