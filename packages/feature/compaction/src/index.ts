import type { Agent } from '@dsh/agent'
import type { Session } from '@dsh/session'
import type {} from 'cordis'

/** Estimates the token count of a session's next request. */
export interface TokenMeter {
  measure(session: Session): number
  /** Calibrates the estimate with `tokens`, the server's count for the current history. */
  correct(session: Session, tokens: number): void
}

export interface Compaction {
  /** Summarises all but the latest steps. Call it between turns, as with `agent.runMaintenance`. */
  compact(agent: Agent, signal: AbortSignal): Promise<void>
}

/** Text that a plugin needs the model to keep seeing after a compaction. */
export interface RetainedContext {
  /** Follows each summary verbatim, unless the last of `sourceSeqs` is still in the history. */
  text: string
  /** Replaces `text` if that does not fit. It should name what was dropped and how to get it again. */
  omissionNotice: string
  /** The message events that delivered `text`, oldest first. The last one is exempt from pruning. */
  sourceSeqs?: readonly number[]
  /** When not all items fit, a higher priority wins, and then a later source. 0 by default. */
  priority?: number
}

declare module 'cordis' {
  interface Context {
    tokenMeter: TokenMeter
    compaction: Compaction
  }
  interface Events {
    /** Collects what must survive compaction. Listeners push to `items`, derived from the session's log. */
    'compaction/retain'(session: Session, items: RetainedContext[]): void
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    'compaction/start': { tokens: number; contextWindow: number }
    'compaction/end': { tokens: number }
  }
}
