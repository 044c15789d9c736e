import type { Message } from '@dsh/llm'
import type {} from 'cordis'

/** A turn that a user message started. */
export interface RewindPoint {
  turn: number
  time: number
  text: string
  /** The complete message, including attachments. */
  message: Message
}

export const REWIND_SCOPES = ['both', 'conversation', 'files'] as const
export type RewindScope = (typeof REWIND_SCOPES)[number]

/** `path` is relative to the workspace root, with forward slashes. A directory's path has a trailing slash. */
export interface FileAction {
  path: string
  action: 'revert' | 'recreate' | 'delete'
  /** The last command during which the file changed. Absent if only file tools changed it. */
  command?: string
}

/**
 * Why a file may contain external changes: it was `edited` outside the session's calls, changed while an
 * `other-session` was running or in an `interrupted` turn, or `moved` from a path that cannot be restored.
 */
export type ConflictReason = 'edited' | 'other-session' | 'interrupted' | 'moved'

/** Why a path cannot be restored. */
export type SkipReason = 'ignored' | 'large' | 'outside' | 'unreadable' | 'blocked' | 'lost'

/** Turns in which commands' changes were not recorded. */
export interface Gap {
  reason: 'home' | 'huge' | 'expired' | 'failed' | 'unchecked'
  detail?: string
}

export interface FilePlan {
  files: FileAction[]
  /** Conflicting files, which are not restored unless listed in `overwrite`. */
  kept: (FileAction & { reason: ConflictReason })[]
  skipped: { path: string; reason: SkipReason }[]
  gaps: Gap[]
}

export interface RewindPreview extends FilePlan {
  point: RewindPoint
  /** The number of turns that the rewind would remove from the conversation. */
  turns: number
}

export interface RewindOptions {
  /** By default, `both`. */
  scope?: RewindScope
  /** Paths from the preview's `kept` to restore despite their conflicts. */
  overwrite?: readonly string[]
  /** Files and directories to leave as they are. */
  exclude?: readonly string[]
}

export interface RewindResult extends FilePlan {
  /** The session to continue in. If it is not the one that was rewound, it is stored but not live: resume it. */
  sessionId: string
  /** Set if the conversation was rewound: its message is the one to edit and resend. */
  point?: RewindPoint
  failed: { path: string; message: string }[]
}

/** A session's changes to one file. */
export interface FileHistory {
  path: string
  /** In order, with content ids. `before` or `after` is omitted if the file did not exist. */
  steps: { turn: number; before?: string; after?: string }[]
  doubt?: ConflictReason
}

export interface SessionChanges extends Pick<FilePlan, 'skipped' | 'gaps'> {
  files: FileHistory[]
  /** Returns a step's content, or undefined if it was pruned. A symlink's content is its target. */
  read: (contentId: string) => Buffer | undefined
}

/** An earlier version of a rewound conversation. It is omitted from session lists, but can be resumed. */
export interface RewindBranch {
  sessionId: string
  /** The text of its last user message. */
  text: string
}

export interface StepCall {
  callId: string
  /** The tool's name. */
  name: string
  /** For a call that may change any file: its `command` argument on one line, or else the tool's name. */
  command?: string
}

/** A tool call, rewind or undo that changed files. */
export interface RewindStep {
  /** Numbered from 1. */
  step: number
  turn: number
  time: number
  /** The running calls, in start order: several if nested or concurrent, and none for a rewind. */
  calls: StepCall[]
  /** With content ids for `SessionChanges.read`. */
  files: { path: string; before?: string; after?: string }[]
}

/** The paths that are missing from a materialized workspace. */
export type MaterializeResult = Pick<RewindResult, 'skipped' | 'failed'>

/**
 * Restores a live or stored session to before a turn. Its log is never truncated: the conversation continues in a
 * fork. `apply` and `undo` throw `SESSION_BUSY` during a turn, and `SESSION_IN_USE` if another process has its lock.
 * @seam
 */
export interface Rewind {
  /** Oldest first. */
  points(sessionId: string): Promise<RewindPoint[]>
  /** The stored sessions that this one supersedes, oldest first. */
  branches(sessionId: string): Promise<RewindBranch[]>
  /** Whether there is a rewind to undo and no turn has started since. */
  isRewound(sessionId: string): Promise<boolean>
  /** Changes nothing. Throws `NO_SUCH_TURN`. */
  preview(sessionId: string, turn: number): Promise<RewindPreview>
  apply(sessionId: string, turn: number, options?: RewindOptions): Promise<RewindResult>
  /** Previews `undo`. Resolves to undefined if there is no rewind to undo. */
  previewUndo(sessionId: string): Promise<FilePlan | undefined>
  /** Reverts the latest rewind of this session, or the one that created it. Throws `NOTHING_TO_UNDO`. */
  undo(sessionId: string, options?: Omit<RewindOptions, 'scope'>): Promise<RewindResult>
  /** The files with a net change in this session, sorted by path. */
  changes(sessionId: string): Promise<SessionChanges>
  /** Oldest first. Paths are relative to `root`. */
  steps(sessionId: string): Promise<{ root: string; steps: RewindStep[] }>
  /** Reverts one step's files, and keeps those that changed again. `undo` reverses it. Throws `NO_SUCH_STEP`. */
  revertStep(sessionId: string, step: number): Promise<RewindResult>
  /**
   * Writes the workspace as it was after `step`, or before the first step for 0, into the empty `outputDirectory`.
   * Throws `NO_SUCH_STEP` and `INVALID_DIRECTORY`.
   */
  materialize(sessionId: string, step: number, outputDirectory: string): Promise<MaterializeResult>
}

declare module 'cordis' {
  interface Context {
    rewind: Rewind
  }
  interface Events {
    /** A rewind or an undo has finished. An app that displays the session continues in `result.sessionId`. */
    'rewind/applied'(sessionId: string, result: RewindResult, options: { isUndo: boolean }): void
  }
}
