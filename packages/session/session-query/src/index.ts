import type {} from 'cordis'

export * from './export.ts'
export * from './transcript.ts'

export interface SessionSummary {
  id: string
  title: string
  cwd: string | null
  createdAt: number
  updatedAt: number
  turns: number
}

/** A session, with the latest of its messages that matches. */
export interface SearchHit extends SessionSummary {
  seq: number
  snippet: string
}

export interface QueryOptions {
  /** Only the sessions of this workspace. */
  cwd?: string
  /** Restricts `list` to these session ids. */
  ids?: readonly string[]
  /** 20 by default. */
  limit?: number
  offset?: number
}

/** Queries the current state of stored sessions. Subagent sessions are excluded. */
export interface SessionQuery {
  /** The most recently written first. */
  list(options?: QueryOptions): Promise<SessionSummary[]>
  /** Sessions with a message or title that contains every word or "quoted phrase", most recently indexed first. */
  search(text: string, options?: QueryOptions): Promise<SearchHit[]>
  /** Clears the index and rebuilds it from the logs. */
  rebuild(): Promise<void>
}

declare module 'cordis' {
  interface Context {
    sessionQuery: SessionQuery
  }
}
