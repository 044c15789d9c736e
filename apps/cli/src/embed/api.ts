// The public API of the `dsh` package. This file ships as its declarations, so it has no imports and no code.

/** Boots a profile in this process, without its app. Rejects with the location and cause of a configuration error. */
export declare function start(options?: StartOptions): Promise<Dsh>

export interface StartOptions {
  /** By default `headless`. */
  profile?: string
  /** The directory for profiles, keys and sessions. By default `$DSH_HOME`, or else `~/.dsh`. */
  home?: string
  /** Patch files to apply over the profile, as with `--patch`. */
  patches?: readonly string[]
  /** Receives warnings and errors. By default they are written to stderr. */
  log?: (text: string) => void
}

export interface Dsh extends AsyncDisposable {
  /**
   * Runs `task` in a separate session, concurrently with other tasks. A failed or cancelled task also resolves, so
   * check `reason`. Rejects if the task cannot start, or with the error that a callback threw.
   */
  run(task: string, options?: RunOptions): Promise<Result>
  /** Cancels the running tasks, stores their sessions and terminates every process that they started. */
  close(): Promise<void>
}

export interface RunOptions {
  /** The workspace. By default the current directory; a resumed session keeps its own. */
  cwd?: string
  /** `[provider/]id` */
  model?: string
  /** `[provider/]id`. Completes the turn when `model` is unavailable. */
  fallbackModel?: string
  effort?: string
  preset?: string
  /** The `sessionId` of an earlier task to resume. */
  resume?: string
  permissions?: {
    mode?: 'read-only' | 'workspace-write' | 'danger-full-access'
    network?: boolean
    /** Additional writable directories. */
    folders?: readonly string[]
    /** Hosts that need no approval, as with `--allow-host`. */
    hosts?: readonly string[]
  }
  limits?: {
    /** Model requests. By default 5,000. */
    maxSteps?: number
    /** Input and output together. */
    maxTokens?: number
    maxCostUsd?: number
    timeoutMs?: number
  }
  /** Cancels the task. */
  signal?: AbortSignal
  onEvent?: (event: TaskEvent) => void
  /** Decides on a call that exceeds `permissions`. Only `true` allows it, and only for that call. */
  approve?: (request: ApprovalRequest) => boolean | Promise<boolean>
}

export type TaskEvent =
  | { type: 'start'; sessionId: string }
  /** The next delta of a reply. */
  | { type: 'text' | 'reasoning'; text: string }
  /** A request failed and is retried. Discard the deltas of its reply. */
  | { type: 'retry'; error: string; delayMs: number; fallbackModel?: string }
  | { type: 'tool-call'; id: string; name: string; input: unknown }
  | { type: 'tool-result'; id: string; output: string; isError: boolean }
  /** The usage of one request. */
  | { type: 'usage'; usage: Usage }

export interface ApprovalRequest {
  tool: string
  /** The normalised arguments. An integer that a `number` would round is a `JSON.rawJSON` value. */
  input: unknown
  /** A human-readable description of the requested access. It may quote the model, so base no rule on it. */
  reason: string
  /** Whether a subagent of the task made the call. */
  isSubagent: boolean
  /** Aborted when the request is cancelled. */
  signal: AbortSignal
}

export interface Result {
  sessionId: string
  reason: 'completed' | 'max-tokens' | 'limit' | 'aborted' | 'blocked' | 'interrupted' | 'error'
  /** The final answer, or empty if the task produced none. */
  text: string
  /** Subagents included. */
  usage: Usage
  /** Present unless the task completed. A failure has a `code`, such as `MISSING_CREDENTIAL`. */
  error?: { message: string; code?: string }
}

export interface Usage {
  /** Excludes `cacheReadTokens` and `cacheWriteTokens`. */
  inputTokens: number
  /** Includes `reasoningTokens`. */
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
  reasoningTokens?: number
  /** Absent when the model's prices are not known. */
  costUsd?: number
}
