import type { TextParams } from '@dsh/util'
import type { Block, Message } from './message.ts'

/** The part of a tool definition that is sent to the model. */
export interface ToolSchema {
  name: string
  description: string
  parameters: Record<string, unknown>
}

/** Which model to call, and how. */
export interface CallConfig {
  provider: string
  model: string
  reasoningEffort?: string
  temperature?: number
  maxTokens?: number
  stop?: string[]
}

export interface LlmRequest extends CallConfig {
  /** Frozen, and the same objects from one request to the next, so an adapter can encode each of them once. */
  messages: readonly Message[]
  system?: string
  tools?: readonly ToolSchema[]
  signal?: AbortSignal
  sessionId?: string
  purpose?: 'compaction' | 'session-title'
}

export interface Usage {
  /** Excludes input that was read from or written to the cache. */
  inputTokens: number
  /** Includes `reasoningTokens`. */
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
  reasoningTokens?: number
  /** Absent when the model's prices are not known. */
  costUsd?: number
}

export interface LlmFailure {
  message: string
  code: string
  /** The values in `message`, from which a client builds a translation. */
  params?: TextParams
  status?: number
  providerRetryAfterMs?: number
  /** The `x-should-retry` header, which overrides the retry decision for `code`. */
  providerShouldRetry?: boolean
  requestId?: string
}

export type FinishReason =
  | { kind: 'stop' | 'tool-calls' | 'max-tokens' }
  | { kind: 'error' | 'aborted'; failure: LlmFailure }

/** A stream ends with `usage`, if there is any, and then exactly one `finish`. */
export type Chunk =
  | { type: 'block-start'; index: number; blockType: Block['type'] }
  | { type: 'text-delta' | 'reasoning-delta'; index: number; text: string }
  | { type: 'tool-call-delta'; index: number; id: string; name?: string; argumentsDelta: string }
  | { type: 'block-end'; index: number; block: Block }
  | { type: 'usage'; usage: Usage }
  | { type: 'finish'; reason: FinishReason; replayState?: unknown }

export function addUsage(total: Usage, increment: Usage): Usage {
  const sum = { ...total }
  for (const key of Object.keys(increment) as (keyof Usage)[]) sum[key] = (sum[key] ?? 0) + (increment[key] ?? 0)
  return sum
}

/** Returns the total input token count, including cached tokens. */
export function countPromptTokens(usage: Usage): number {
  return usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)
}
