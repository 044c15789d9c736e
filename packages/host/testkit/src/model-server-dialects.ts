import { isDeepStrictEqual } from 'node:util'
import type { ChatBody, ChatMessage } from './chat-body.ts'

/** The provider whose rules the server enforces. `local` covers Ollama, llama.cpp and vLLM. */
export type ServerDialect = 'deepseek' | 'openai' | 'gemini' | 'openrouter' | 'local'

const MAX_OPENAI_ID = 40

/** Creates the signature that Gemini attaches to the first call of a reply. */
export const createThoughtSignature = (model: string, tool: string): object => ({
  google: { thought_signature: `${model} signed ${tool}` },
})

/** Creates the reasoning detail that OpenRouter streams in chunks. */
export const createReasoningDetail = (model: string, text: string) => ({
  type: 'reasoning.text',
  index: 0,
  text,
  signature: `${model} signed ${text}`,
})

/** Returns the message for the first rule of `dialect` that `body` violates. */
export function findDialectViolation(body: ChatBody, dialect: ServerDialect): string | undefined {
  const unknownField = [
    dialect === 'openai' ? 'max_tokens' : 'max_completion_tokens',
    dialect !== 'deepseek' && 'thinking',
    dialect !== 'openrouter' && 'reasoning',
  ].find((field) => field && field in body)
  if (unknownField) return `unknown field \`${unknownField}\``
  if (dialect === 'local' && !hasAlternatingRoles(body)) return 'Conversation roles must alternate user and assistant.'
  return body.messages.map((message, index) => findMessageViolation(message, index, body.model, dialect)).find(Boolean)
}

function hasAlternatingRoles({ messages }: ChatBody): boolean {
  const counted = messages.filter(({ role, tool_calls: calls }) => role === 'user' || (role === 'assistant' && !calls))
  return counted.every(({ role }, index) => (role === 'user') === (index % 2 === 0))
}

function findMessageViolation(
  message: ChatMessage,
  index: number,
  model: string,
  dialect: ServerDialect,
): string | undefined {
  const { role, content, tool_calls: calls = [], reasoning_details: details } = message
  if (dialect === 'local' && role === 'system' && index > 0) return 'System message must be at the beginning.'
  if (dialect === 'local' && Array.isArray(content)) return 'image input is not supported'
  if (dialect === 'openai' && 'reasoning_content' in message) return 'unknown field `reasoning_content`'
  if (dialect === 'openai' && calls.some(({ id }) => id.length > MAX_OPENAI_ID)) return 'A tool call id is too long.'
  if (
    details &&
    !(dialect === 'openrouter' && isDeepStrictEqual(details, [createReasoningDetail(model, details[0]!.text)]))
  ) {
    return 'Invalid signature in `reasoning_details`.'
  }
  if (dialect !== 'gemini')
    return calls.some((call) => call.extra_content) ? 'unknown field `extra_content`' : undefined

  const [first] = calls
  if (!first) return content ? undefined : 'contents.parts must not be empty.'
  const accepted = [
    createThoughtSignature(model, first.function.name),
    { google: { thought_signature: 'skip_thought_signature_validator' } },
  ]
  const isSigned = accepted.some((extra) => isDeepStrictEqual(extra, first.extra_content))
  return isSigned ? undefined : 'Function call is missing a valid thought_signature.'
}
