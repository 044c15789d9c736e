// The data that apps render and send. It imports no service, so that the page can use it without the host's types.
import type { Question } from '@dsh/interaction/question'
import type { ReachedLimit, UserText } from '@dsh/util'

/** The page fetches the image data from `/attachments/<id>`. */
export interface ImageRef {
  id: string
  name: string
  width: number
  height: number
}

export interface FileDiff {
  path: string
  /** `null` for a new file. */
  oldText: string | null
  newText: string
  /** The line of the file at which both texts start, if it is known. */
  startLine?: number
}

export type Card =
  | {
      card: 'generic'
      title: string
      kind: 'read' | 'edit' | 'search' | 'execute' | 'fetch' | 'other'
      program?: string
      query?: string
      /** The result of a web search. */
      search?: { answer: string; sources: { url: string; title: string; snippet: string }[] }
    }
  | { card: 'terminal'; title: string; description?: string; exitCode?: number }
  | { card: 'diff'; title: string; diffs: FileDiff[] }

export interface UsageSummary {
  /** Cached input included. */
  inputTokens: number
  cachedTokens: number
  outputTokens: number
  costUsd?: number
}

export interface SessionUsage {
  spent: UsageSummary
  contextTokens: number
  contextWindow?: number
}

/** An app builds a notice's wording from `code` and the typed fields. `text` is displayed untranslated. */
export type NoticeItem =
  | { kind: 'notice'; code: 'context'; summary: string; text: string }
  | {
      kind: 'notice'
      code: 'retry'
      retryCount: number
      maxRetries: number
      /** The retry is sent this long after the item's `time`. */
      delayMs: number
      /** False once the retry has a response or the turn has ended. */
      isPending: boolean
      failure: UserText
    }
  | { kind: 'notice'; code: 'fallback'; from: string; to: string; failure: UserText }
  | { kind: 'notice'; code: 'compacting'; tokensBefore: number }
  | { kind: 'notice'; code: 'compacted'; tokensBefore: number; tokensAfter: number }
  | { kind: 'notice'; code: 'command' | 'command-failed'; commandName: string; text: string }
  | { kind: 'notice'; code: 'error'; failure: UserText }
  | { kind: 'notice'; code: 'aborted'; text: string }
  | { kind: 'notice'; code: 'limit'; limit?: ReachedLimit; text: string }
  | { kind: 'notice'; code: 'interrupted' | 'blocked' | 'max-tokens' }

export interface WorkflowAgent {
  childId: string
  label: string
  /** Empty outside any phase. */
  phase: string
  status: 'running' | 'done' | 'error'
}

export type ItemBody =
  | { kind: 'user'; text: string; pictures: ImageRef[]; files: string[] }
  | { kind: 'assistant'; text: string; reasoning: string; streaming: boolean; messageId?: string }
  | {
      kind: 'tool'
      callId: string
      name: string
      args: string
      card: Card
      status: 'running' | 'done' | 'error'
      output: string
      pictures: ImageRef[]
      /** The call whose program made this one. */
      parentCallId?: string
      /** The agents that a workflow has started. */
      agents?: WorkflowAgent[]
    }
  | NoticeItem
  | { kind: 'turn-end'; spent: UsageSummary; ms: number }

/** One row of a conversation. `index` is immutable; `seq` identifies the event that created the item. */
export type ChatItem = ItemBody & { index: number; seq: number; turn: number; time: number }

/** A complete item, or a text delta for a streaming item. */
export type ItemChange = { item: ChatItem } | { index: number; text: string; reasoning: string }

export type PermissionMode = 'read-only' | 'workspace-write' | 'danger-full-access'

/** A session's model and permissions, as the user selects them. */
export interface Choices {
  provider: string
  model: string
  effort?: string
  mode: PermissionMode
  network: boolean
}

export interface ApprovalDetails {
  toolName: string
  callId?: string
  isSubagent: boolean
  /** Without `program`. */
  reason: string
  /** The sentences of `reason` in translatable form. Absent if the requester gave only `reason`. */
  reasonTexts?: UserText[]
  /** Code that an approval would run. It is never truncated. */
  program?: string
  /** Whether `allowed-session` is a valid answer. */
  offerSession: boolean
  /** The allow rules that `allowed-session` adds. If present, `alwaysAllow` is a valid answer too. */
  rules?: string[]
  /** Why the rules of the previous answer could not be stored. */
  ruleError?: string
}

/** A request that waits for the user's answer. */
export type PendingRequest =
  | (ApprovalDetails & {
      kind: 'approval'
      id: string
      /** A subagent's call is not in the transcript, so its arguments come with the request, as JSON. */
      subagentArgs?: string
    })
  | { kind: 'questions'; id: string; questions: Question[] }

export type Answer =
  | { kind: 'approval'; outcome: 'allowed-once' | 'allowed-session' | 'rejected' | { alwaysAllow: string[] } }
  | { kind: 'questions'; answers: { id: string; selected: string[]; custom?: string }[] }

export interface QueuedMessage {
  id: string
  text: string
  mode: 'queue' | 'steer'
}

export interface Upload {
  name: string
  mediaType: string
  base64: string
}

export interface Prompt {
  text: string
  uploads?: Upload[]
  /** While a turn runs: wait for it to end (the default), or join its next step. */
  mode?: 'queue' | 'steer'
}
