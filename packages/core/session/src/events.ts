import type { CallConfig, Chunk, LlmFailure, Message, ToolSchema, Usage } from '@dsh/llm'
import type { ReachedLimit } from '@dsh/util'

/** Incremented when an older reader would misinterpret a log. Adding an event type does not require it. */
export const SESSION_FORMAT_VERSION = 1

export interface SessionHeader {
  version: number
  id: string
  createdAt: number
  cwd?: string
  parentSession?: string
  /** How many leading events were inherited from the parent. */
  seedLength?: number
  origin?: 'subagent'
  delegationDepth?: number
  agentPreset?: string
  /** The remote machine that `cwd` is on. */
  machine?: string
}

/** The header fields that the caller of `create` supplies. */
export type SessionMeta = Omit<SessionHeader, 'version' | 'id' | 'createdAt'>

export type CancelCause =
  | { kind: 'user' | 'parent' | 'disposed' }
  | { kind: 'hook'; reason: string }
  | { kind: 'limit'; reason: string; limit?: ReachedLimit }

/** `interrupted` is written only by log repair, for a turn whose process terminated. */
export type TurnEndReason =
  | { kind: 'completed' | 'blocked' | 'max-tokens' | 'interrupted' }
  | { kind: 'aborted'; reason: CancelCause }
  | { kind: 'error'; error: LlmFailure }

/** Every field of a request except the messages. */
export interface RequestHeader {
  config: CallConfig
  system?: string
  tools?: readonly ToolSchema[]
}

/** A step is one model request and its tool calls. `turn` is 1-based, and `step` is 1-based within each turn. */
export interface StepRef {
  turn: number
  step: number
}

/** The data of each event type. Plugins add types by declaration merging. */
export interface SessionEventMap {
  'turn/start': { turn: number }
  'turn/end': { turn: number; reason: TurnEndReason }
  /** After a rewind or an undo, the conversation continues in the session `by`. */
  'session/superseded': { by: string }
  /** This session continues the conversation of the sessions `branches`, oldest first. */
  'session/branches': { branches: string[] }
  'step/start': StepRef
  'step/end': StepRef
  'user/message': Message
  'assistant/chunk': StepRef & { chunk: Chunk }
  'assistant/message': StepRef & { message: Message; usage?: Usage; interrupted?: true }
  'tool/call': StepRef & { callId: string; name: string; arguments: string }
  'tool/result': StepRef & { message: Message; error?: { name: string; code: string }; meta?: unknown }
  /** `selection` is the agent's model selection, which plugins may have overridden in `header`. */
  'request/header': { header: RequestHeader; reason: 'initial' | 'change'; selection?: CallConfig }
  'request/context': { provider: string; model: string; contextWindow?: number }
  /** Usage not attached to an `assistant/message`, such as that of a failed attempt or a summary. */
  'usage/spent': { purpose: string; usage: Usage }
}

export type SessionEventType = keyof SessionEventMap

/** `replace` substitutes the event for the surface nodes from seq `start` to seq `end`, inclusive. */
export type SurfaceOp = 'append' | { op: 'replace'; start: number; end: number }

/** How a message event enters the model's history. */
export interface SurfaceIntent {
  surfaceOp: SurfaceOp
  sourceEventSeqs?: readonly number[]
}

/** `seq` is the event's index in the log, and `time` is in epoch milliseconds. */
export type SessionEvent<T extends SessionEventType = SessionEventType> = {
  [K in T]: { type: K; seq: number; time: number; data: SessionEventMap[K] } & Partial<SurfaceIntent>
}[T]
