// The wire types between the server and the page. No service is imported, so the page needs none of the host's types.
import type { ChatItem, Choices, ItemChange, PendingRequest, QueuedMessage, SessionUsage } from '@dsh/chat/items'

export type * from '@dsh/chat/items'
export type { Question } from '@dsh/interaction/question'

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

export type SessionStatus = 'idle' | 'running' | 'waiting'
export type Rating = 'positive' | 'negative'

export interface SessionEntry {
  id: string
  title: string
  cwd: string
  updatedAt: number
  status: SessionStatus
  pinned: boolean
  /** In search results, the text around the match. */
  snippet?: string
}

/** A session's state, excluding its transcript. */
export interface SessionState extends SessionUsage {
  id: string
  title: string
  cwd: string
  preset: string
  status: SessionStatus
  choices: Choices
  queue: QueuedMessage[]
  pending: PendingRequest[]
  /** By message id. */
  ratings: Record<string, Rating>
  /** The views of plugins' projections. */
  projections: Record<string, Json>
}

/** A position in the frame stream. `epoch` changes when the server restarts. */
export interface Cursor {
  epoch: string
  seq: number
}

export interface OpenedSession {
  state: SessionState
  /** The last page of items. Earlier items exist unless the first has index 0. */
  items: ChatItem[]
  /** The last frame that `state` and `items` include. */
  cursor: Cursor
}

export interface CommandEntry {
  name: string
  description: string
  hint?: string
}

/** The kind of data that changed. Clients that display it refetch it. */
export type Topic = 'sessions' | 'workspaces' | 'settings' | 'commands' | 'plugins' | 'jobs' | 'mcp'

export type FrameBody =
  | { type: 'changed'; topic: Topic }
  | { type: 'status'; id: string; title: string; status: SessionStatus }
  /** Sent only to clients that watch the session. With `reopen`, earlier items may also have changed. */
  | { type: 'session'; sessionId: string; changes: ItemChange[]; state?: SessionState; reopen?: boolean }

export type Frame = FrameBody & { seq: number }

/** Sent when the requested frames are no longer buffered. The client must refetch all state. */
export interface Reset {
  type: 'reset'
  cursor: Cursor
}

/** The only message that the page sends: the sessions to subscribe to, and the cursor to resume from. */
export interface Watch {
  sessionIds: string[]
  after?: Cursor
}
