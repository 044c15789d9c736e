import type { Dialect, ModelSpec } from '@dsh/llm'

/** Whether the model takes `reasoning_effort`, as opposed to only enabling or disabling its thinking. */
const hasEffortLevels = ({ efforts }: ModelSpec): boolean =>
  !efforts || efforts.filter((effort) => effort !== 'off').length > 1

export const GEMINI: Dialect = {
  // Gemini rejects unsigned calls. This is its documented placeholder for history from another model.
  foreignCallExtra: { google: { thought_signature: 'skip_thought_signature_validator' } },
  transformSchema: (schema) => JSON.parse(JSON.stringify(schema), (_, value: unknown) => toInclusiveBounds(value)),
}

/** Anthropic's and Alibaba's models cache a prompt only on request. `~` prefixes an alias of the latest version. */
const EXPLICIT_CACHE_PATTERN = /^~?(anthropic|qwen|alibaba)\//

export const OPENROUTER: Dialect = {
  getEffortFields: ({ reasoningEffort: effort }) => ({
    reasoning: effort && { effort: effort === 'off' ? 'none' : effort },
  }),
  // A cache write costs extra, and a title's prompt is never sent again.
  getExtraFields: ({ model, purpose }) =>
    EXPLICIT_CACHE_PATTERN.test(model) && purpose !== 'session-title' ? { cache_control: { type: 'ephemeral' } } : {},
}

export const QWEN: Dialect = {
  reasoningField: 'reasoning_content',
  getEffortFields({ reasoningEffort: effort }, model) {
    if (effort === undefined) return {}
    if (effort === 'off') return { enable_thinking: false }
    return { enable_thinking: true, reasoning_effort: hasEffortLevels(model) ? effort : undefined }
  },
}

export const KIMI: Dialect = {
  reasoningField: 'reasoning_content',
  getEffortFields({ reasoningEffort: effort }, model) {
    if (effort === undefined) return {}
    if (effort === 'off') return { thinking: { type: 'disabled' } }
    return hasEffortLevels(model) ? { reasoning_effort: effort } : { thinking: { type: 'enabled' } }
  },
}

export const GLM: Dialect = {
  reasoningField: 'reasoning_content',
  getEffortFields({ reasoningEffort: effort }) {
    if (effort === 'off') return { thinking: { type: 'disabled' } }
    // By default the server discards the reasoning of earlier turns, which invalidates its prefix cache.
    return { thinking: { type: 'enabled', clear_thinking: false }, reasoning_effort: effort }
  },
}

export const GROQ: Dialect = {
  maxTokensField: 'max_completion_tokens',
  // A model without reasoning rejects the field, so it is sent only to the model that generated it.
  transformMessage: (message, reasoning) => (reasoning ? { ...message, reasoning } : message),
}

export const MISTRAL: Dialect = {
  alternatesRoles: true,
  // Mistral rejects unknown fields, and reports usage without this one.
  getExtraFields: () => ({ stream_options: undefined }),
  transformMessage(message, reasoning) {
    const { content, tool_calls: calls, tool_call_id: callId } = message
    const thinkingPart = { type: 'thinking', thinking: [{ type: 'text', text: reasoning }] }
    return {
      ...message,
      content: reasoning ? [thinkingPart, ...(content ? [{ type: 'text', text: content }] : [])] : content,
      tool_calls: calls?.map((call) => ({ ...call, id: toMistralCallId(call.id) })),
      tool_call_id: callId && toMistralCallId(callId),
    }
  },
}

/** Mistral requires a call id of exactly nine letters or digits. */
const toMistralCallId = (id: string): string =>
  /^[a-z\d]{9}$/i.test(id) ? id : process.getBuiltinModule('node:crypto').hash('sha256', id).slice(0, 9)

/** Replaces the exclusive bounds of one schema node, which Gemini rejects. The tool still validates its arguments. */
function toInclusiveBounds(node: unknown): unknown {
  if (typeof node !== 'object' || node === null) return node
  const schema = node as Record<string, unknown>
  for (const [exclusiveKey, inclusiveKey, direction] of [
    ['exclusiveMinimum', 'minimum', 1],
    ['exclusiveMaximum', 'maximum', -1],
  ] as const) {
    const bound = schema[exclusiveKey]
    // An object is the schema of a parameter that has this name.
    if (typeof bound === 'object') continue
    delete schema[exclusiveKey]
    if (typeof bound === 'number')
      schema[inclusiveKey] = schema.type === 'integer' && Number.isInteger(bound) ? bound + direction : bound
  }
  return schema
}
