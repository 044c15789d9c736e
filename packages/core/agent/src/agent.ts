import type { CallConfig, LlmFailure, Message, RetryPolicy } from '@dsh/llm'
import type { CancelCause, Session, StepRef } from '@dsh/session'
import type { Context } from 'cordis'
import type { Inbox, InboxTarget } from './inbox.ts'

export type AgentStatus = 'idle' | 'running'

/** Per-agent model settings. Omitted fields come from the default model. */
export interface AgentOptions extends Partial<Pick<CallConfig, 'provider' | 'model' | 'maxTokens'>> {
  /** `null` selects the model's default effort. */
  reasoningEffort?: string | null
  /** `[provider/]id`. Overrides the `llm-fallback` settings. */
  fallbackModel?: string
}

/** A session and its driver. This is the driver's entire public interface for apps and plugins. */
export interface Agent {
  /** The session's id. */
  readonly id: string
  readonly session: Session
  readonly options: AgentOptions
  readonly status: AgentStatus
  /** Registrations made through this context apply only to this agent and are disposed with it. */
  readonly ctx: Context
  readonly inbox: Inbox

  /** Queues `message` for a separate turn and wakes the agent. */
  followup(message: Message): void
  /** Input for the next step. Starts a turn if the agent is idle. */
  steer(message: Message): void
  /** Context for the next step. Does not wake the agent. */
  inject(message: Message): void
  send(message: Message, target: InboxTarget, wake: boolean): void
  /** Aborts the turn and logs the partial reply. Discards queued input unless `keepInbox` is set. */
  cancel(cause: CancelCause, options?: { keepInbox?: boolean }): void
  whenIdle(): Promise<void>
  /** Runs `task` between turns. Queued input is delayed until it settles. */
  runMaintenance<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T>
}

export type PreStepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }
/** `redirect` changes the model of a retry that does not pass through `agent/request`, such as a compaction summary. */
export type RequestErrorDecision = { kind: 'retry'; redirect?: (config: CallConfig) => CallConfig } | undefined

export interface StepPayload extends StepRef {
  agent: Agent
  signal: AbortSignal
}

declare module 'cordis' {
  interface Events {
    /** A listener that throws cancels the creation. */
    'agent/created'(payload: { agent: Agent }): void
    'agent/disposed'(payload: { agent: Agent }): void
    /** Emitted before the first turn. */
    'agent/session-start'(payload: { agent: Agent; source: 'startup' | 'resume' }): void
    'agent/status'(payload: { agent: Agent; status: AgentStatus }): void
    /** Waterfall. `messages` is the step's new input, to rewrite or to reject; rejecting ends the turn as `blocked`. */
    'agent/pre-step'(
      payload: StepPayload & { messages: Message[] },
      next: () => Promise<PreStepDecision>,
    ): Promise<PreStepDecision>
    /** Waterfall that chooses the model and its settings for one attempt at a request. */
    'agent/request'(payload: StepPayload, next: () => Promise<CallConfig>): Promise<CallConfig>
    /** Waterfall over a failed request. `attempt` counts from 1 within the step. Without a `retry`, the turn fails. */
    'agent/request-error'(
      payload: StepPayload & {
        provider: string
        model: string
        failure: LlmFailure
        retryPolicy: RetryPolicy
        attempt: number
      },
      next: () => Promise<RequestErrorDecision>,
    ): Promise<RequestErrorDecision>
    /** Serial, before a turn completes. Steering from here causes another step. */
    'agent/turn-stopping'(payload: { agent: Agent; turn: number; signal: AbortSignal }): void | Promise<void>
    'agent/error'(payload: StepRef & { agent: Agent; error: unknown }): void
    'agent/inbox/inserted'(payload: { agent: Agent; message: Message }): void
    'agent/inbox/claimed'(payload: { agent: Agent; message: Message; turn: number }): void
    'agent/inbox/discarded'(payload: { agent: Agent; message: Message }): void
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** A failed request is sent again after `delayMs`. `retry` counts from 1. */
    'llm/retry': StepRef & { provider: string; retry: number; maxRetries: number; delayMs: number; failure: LlmFailure }
    /** The rest of the turn uses the model `to`, because the model `from` is unavailable. Both are `provider/id`. */
    'llm/fallback': StepRef & { from: string; to: string; failure: LlmFailure }
  }
}
