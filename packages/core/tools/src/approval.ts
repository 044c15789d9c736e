import type { Agent } from '@dsh/agent'
import type { Session } from '@dsh/session'
import type { UserText } from '@dsh/util'
import type { Context } from 'cordis'
import type { ToolCall } from './definition.ts'

/** `unavailable` means that no user interface can answer the request. */
export type ApprovalOutcome = 'allowed-once' | 'allowed-session' | 'rejected' | 'cancelled' | 'unavailable'

/** The answer "always" to a request with `rules`, which the user may have edited. */
export interface PersistentApproval {
  alwaysAllow: string[]
}

export type ApprovalAnswer = ApprovalOutcome | PersistentApproval

export interface ApprovalRequest {
  agent: Agent
  toolName: string
  callId?: string
  reason?: string
  /** The sentences of `reason`, without `program`, in translatable form. */
  reasonTexts?: UserText[]
  /** The suffix of `reason` that is code to run on approval. A UI may format it separately, but never truncate it. */
  program?: string
  /** Offers `allowed-session` as an outcome. The requester is responsible for caching that decision. */
  offerSession?: boolean
  /**
   * The allow rules that would answer this request. Offers to add them for the session or always. The approval service
   * stores them, and resolves to `allowed-session` in both cases.
   */
  rules?: string[]
  /** Why the rules of the previous answer could not be stored. */
  ruleError?: string
  signal?: AbortSignal
}

/** Requests user approval for a call. Without a provider of this service, calls are denied. */
export interface Approval {
  request(request: ApprovalRequest): Promise<ApprovalOutcome>
}

declare module 'cordis' {
  interface Context {
    approval: Approval
  }
  interface Events {
    /** Waterfall. A listener with an interactive user returns the outcome; any other listener calls `next`. */
    'approval/request'(request: ApprovalRequest, next: () => Promise<ApprovalAnswer>): Promise<ApprovalAnswer>
    /** Serial. Stores the allow rules that the user granted. A listener throws if a rule is invalid. */
    'approval/grant'(session: Session, rules: string[], duration: 'session' | 'always'): Promise<void>
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    'approval/asked': { id: string; toolName: string; callId?: string; reason?: string }
    'approval/decided': { id: string; outcome: ApprovalOutcome }
  }
}

/** Requests approval for a call. Rejects if `signal` aborts while the request is pending. */
export async function requestApproval(
  ctx: Context,
  { agent, name: toolName, callId, signal }: Omit<ToolCall, 'arguments'>,
  question: Pick<ApprovalRequest, 'reason' | 'reasonTexts' | 'program' | 'offerSession' | 'rules'>,
): Promise<ApprovalOutcome> {
  const outcome = agent && (await ctx.get('approval')?.request({ agent, toolName, callId, ...question, signal }))
  signal.throwIfAborted()
  return outcome ?? 'unavailable'
}
