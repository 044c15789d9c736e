import type {} from 'cordis'

declare module 'cordis' {
  interface Context {
    workspaceRegistry: WorkspaceRegistry
    messageFeedback: MessageFeedback
  }
}

export interface Workspace {
  readonly id: string
  /** Absolute, with links resolved. */
  readonly path: string
  readonly title: string
  /** In ISO 8601, as is `updatedAt`. */
  readonly createdAt: string
  readonly updatedAt: string
}

/** The user's workspace directories. A change by any process emits `domain/changed` for the domain `workspace`. */
export interface WorkspaceRegistry {
  /** Newest first. */
  list(): Workspace[]
  get(id: string): Workspace | undefined
  /** Finds the workspace whose directory is `path`, after resolving symlinks. */
  resolveByPath(path: string): Promise<Workspace | undefined>
  /** Resolves to the existing workspace of `path`, if any. `title` defaults to the directory name. */
  add(path: string, title?: string): Promise<Workspace>
  rename(id: string, title: string): Promise<Workspace>
  /** Does not delete the directory or its sessions. */
  remove(id: string): Promise<boolean>
  /** Latest first, like `archivedSessionIds`. A deleted session is removed from both lists. */
  pinnedSessionIds(): readonly string[]
  setPinned(sessionId: string, isPinned: boolean): Promise<void>
  archivedSessionIds(): readonly string[]
  setArchived(sessionId: string, isArchived: boolean): Promise<void>
}

export interface Feedback {
  readonly messageId: string
  readonly rating: 'positive' | 'negative'
  readonly note?: string
  /** In ISO 8601. */
  readonly updatedAt: string
}

/** The user's message ratings. They are stored locally, outside the log, and are deleted with their session. */
export interface MessageFeedback {
  list(sessionId: string): readonly Feedback[]
  /** Replaces any earlier rating and note of that message. */
  set(sessionId: string, messageId: string, feedback: Pick<Feedback, 'rating' | 'note'>): Promise<Feedback>
  clear(sessionId: string, messageId: string): Promise<boolean>
}
