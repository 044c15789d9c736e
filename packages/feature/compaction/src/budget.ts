import { LlmError } from '@dsh/llm'
import type { Session } from '@dsh/session'
import type { TextParams } from '@dsh/util'
import { estimateHeaderTokens } from './estimate.ts'
import { listNodes, sumTokens } from './nodes.ts'
import type { Retention } from './retention.ts'

/** The fraction of a window that input may take. The reply needs the rest. */
export const MAX_INPUT_RATIO = 0.95
const MIN_HISTORY_RATIO = 0.02

/** The size of a session's next request, in the token meter's units. */
export interface ContextSize {
  totalTokens: number
  /** The user's latest request. */
  requestTokens: number
  /** What no compaction frees: `requestTokens`, the system prompt, the tools and the standing messages. */
  fixedTokens: number
  /** Metered tokens per estimated token. */
  scale: number
}

export function measureContext(session: Session, retention: Retention, totalTokens: number): ContextSize {
  const header = session.requestHeader()
  const headerTokens = header ? estimateHeaderTokens(header) : 0
  const scale = totalTokens / Math.max(1, headerTokens + sumTokens(listNodes(session)))
  const requestTokens = Math.round(retention.requestTokens * scale)
  const fixedTokens = requestTokens + Math.round((headerTokens + retention.standingTokens) * scale)
  return { totalTokens, requestTokens, fixedTokens, scale }
}

/**
 * The tokens that history may take besides `fixedTokens` before it is compacted. A large request gets a share of the
 * rest of the window even above `threshold`, because every step would otherwise compact again.
 */
export function getHistoryBudget({ fixedTokens }: ContextSize, contextWindow: number, threshold: number): number {
  return Math.max(
    contextWindow * threshold - fixedTokens,
    ((contextWindow - fixedTokens) * threshold) / 2,
    contextWindow * MIN_HISTORY_RATIO,
  )
}

/** `limit` is the window in tokens or, if that is unknown, the provider's error message. */
export function createRequestSizeError({ requestTokens, fixedTokens }: ContextSize, limit: number | string): LlmError {
  const overheadTokens = fixedTokens - requestTokens
  const message = [
    `The request does not fit in the model's context window: it takes about ${requestTokens} tokens,`,
    overheadTokens ? `the system prompt, tools and instructions take ${overheadTokens} more,` : '',
    typeof limit === 'number'
      ? `and the window is ${limit}, including the reply.`
      : `and the provider returned "${limit}".`,
    'Shorten or split it, put long text in a file for the model to read, or select a model with a larger window.',
  ]
  const limitParams: TextParams = typeof limit === 'number' ? { contextWindow: limit } : { providerMessage: limit }
  const params = { requestTokens, overheadTokens, ...limitParams }
  return new LlmError(message.filter(Boolean).join(' '), 'CONTEXT_WINDOW_EXCEEDED', { params })
}
