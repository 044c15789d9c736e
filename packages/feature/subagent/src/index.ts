import type { Agent, AgentOptions } from '@dsh/agent'
import type { Block } from '@dsh/llm'
import type { SessionEvent } from '@dsh/session'
import type { ToolFilter } from '@dsh/tools'
import { CodedError, type Disposer, freezeJson } from '@dsh/util'
import type {} from 'cordis'

/** A child's configuration, recorded in its log so that a follow-up restores it. */
export interface SubagentTraits {
  label?: string
  /** Replaces the system prompt's persona. */
  persona?: string
  /** Hides tools, beyond those that the parent lacks. */
  toolFilter?: ToolFilter
  /** JSON Schema. The child answers with a value that fits it, which becomes `structured`. */
  outputSchema?: Record<string, unknown>
}

export interface SubagentRequest extends SubagentTraits {
  prompt: Block[]
  parent: Agent
  /** Cancels the child, and all of its own children. */
  signal: AbortSignal
  /** Overrides the model settings of the parent's last request. */
  agentOptions?: AgentOptions
  /** The id of an earlier child of this parent, which resumes with its history and traits. */
  resume?: string
}

export type StopReason = 'completed' | 'aborted' | 'error' | 'max-tokens' | 'refusal'

export interface SubagentResult {
  /** The text of the child's final reply. */
  output: Block[]
  structured?: unknown
  stopReason: StopReason
  /** Why it did not complete. */
  diagnostic?: string
}

export interface SubagentRun {
  id: string
  /** The child, if it runs in this process. */
  localAgent?: Agent
  /** A failure of the child is a result, and not a rejection. */
  result: Promise<SubagentResult>
  /** Cancels the child if it is running, and unloads it. The caller must call it. */
  dispose(): Promise<void>
}

export interface SubagentProvider {
  name: string
  start(request: SubagentRequest): Promise<SubagentRun>
}

/** Delegation. `spawn` starts a child with no history, and `fork` one with a copy of the parent's. */
export interface Subagents {
  registerProvider(provider: SubagentProvider): Disposer
  list(): string[]
  getProvider(name: string): SubagentProvider | undefined
  /** Waits while `maxConcurrent` children are running. Throws a `SubagentError` past `maxDepth` or `maxTotal`. */
  start(provider: string, request: SubagentRequest): Promise<SubagentRun>
}

export class SubagentError extends CodedError {
  constructor(message: string, code: string, options?: ErrorOptions) {
    super(code, message, options)
  }
}

export type SubagentDescriptor = SubagentTraits & { version: number; provider: string }

declare module 'cordis' {
  interface Context {
    /** @seam */
    subagents: Subagents
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** In a child's log. */
    'subagent/descriptor': SubagentDescriptor
    /** In the parent's log: a call started a child run, which begins at `fromSeq` in the child's log. */
    'subagent/start': { id: string; callId: string; label: string; fromSeq?: number }
    'subagent/end': { id: string; stopReason: StopReason; diagnostic?: string }
  }
}

export function snapshotSubagentDescriptor(input: Omit<SubagentDescriptor, 'version'>): SubagentDescriptor {
  return freezeJson({ version: 1, ...input })
}

/** The last descriptor, since a fork's log starts with its parent's. */
export function foldSubagentDescriptor(events: readonly SessionEvent[]): SubagentDescriptor | undefined {
  return events.findLast((event) => event.type === 'subagent/descriptor')?.data
}
