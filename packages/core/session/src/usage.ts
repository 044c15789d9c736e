import { addUsage, type Usage } from '@dsh/llm'
import type { SessionEvent } from './events.ts'

export const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, outputTokens: 0 })

/** Returns `total` plus the usage recorded in `event`, if any. */
export function addEventUsage(total: Usage, event: SessionEvent): Usage {
  const usage = event.type === 'assistant/message' || event.type === 'usage/spent' ? event.data.usage : undefined
  return usage ? addUsage(total, usage) : total
}
