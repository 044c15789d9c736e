import { toCount, toStringOrEmpty, type Usage } from '@dsh/llm'
import { isRecord } from '@dsh/util'

/** One stream event. Servers differ in which fields they omit or set to `null`, so all are optional. */
export interface WireEvent {
  choices?: (WireChoice | null)[] | null
  usage?: WireUsage | null
  error?: unknown
}

interface WireChoice {
  delta?: WireDelta | null
  finish_reason?: unknown
  usage?: WireUsage | null
  error?: unknown
}

export interface WireDelta {
  content?: unknown
  reasoning_content?: unknown
  reasoning?: unknown
  reasoning_text?: unknown
  reasoning_details?: unknown
  tool_calls?: (WireCall | null)[] | null
}

export interface WireCall {
  index?: number | null
  id?: unknown
  extra_content?: unknown
  function?: { name?: unknown; arguments?: unknown } | null
}

export interface WireUsage {
  prompt_tokens?: unknown
  completion_tokens?: unknown
  total_tokens?: unknown
  /** From OpenRouter, in dollars. */
  cost?: unknown
  prompt_cache_hit_tokens?: unknown
  prompt_tokens_details?: {
    cached_tokens?: unknown
    cache_write_tokens?: unknown
    prompt_cache_hit_tokens?: unknown
  } | null
  completion_tokens_details?: { reasoning_tokens?: unknown } | null
}

/** The value stored in a reply's `replayState`. It is sent back unchanged to the same model. */
export interface ChatReplay {
  /** OpenRouter's `reasoning_details`. */
  details?: unknown[]
  /** The `extra_content` of each call in turn, which holds Gemini's thought signatures. */
  callExtras?: unknown[]
}

/** `content` is a string or, from some servers, a list of `text` and `thinking` parts. A `thinking` part may nest a list. */
export function splitContent(content: unknown): { text: string; reasoning: string } {
  if (!Array.isArray(content)) return { text: toStringOrEmpty(content), reasoning: '' }
  const result = { text: '', reasoning: '' }
  for (const part of content as unknown[]) {
    if (isRecord(part) && part.type === 'thinking') result.reasoning += splitContent(part.thinking ?? part.text).text
    else result.text += toStringOrEmpty(isRecord(part) ? part.text : part)
  }
  return result
}

export function toUsage(usage: WireUsage): Usage {
  const { prompt_tokens_details: details, cost } = usage
  const prompt = toCount(usage.prompt_tokens)
  const cachedTokens = toCount(
    usage.prompt_cache_hit_tokens ?? details?.prompt_cache_hit_tokens ?? details?.cached_tokens,
  )
  const cacheWriteTokens = toCount(details?.cache_write_tokens)
  return {
    inputTokens: Math.max(0, prompt - cachedTokens - cacheWriteTokens),
    // Gemini includes thinking tokens only in `total_tokens`.
    outputTokens: Math.max(toCount(usage.completion_tokens), prompt && toCount(usage.total_tokens) - prompt),
    cacheReadTokens: cachedTokens,
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
    reasoningTokens: toCount(usage.completion_tokens_details?.reasoning_tokens),
    ...(typeof cost === 'number' && cost >= 0 && { costUsd: cost }),
  }
}
