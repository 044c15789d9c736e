import { isRecord } from '@dsh/util'
import type { ChatBody, ChatMessage } from './chat-body.ts'
import { findDialectViolation, type ServerDialect } from './model-server-dialects.ts'

const ROLES = ['system', 'user', 'assistant', 'tool']
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']
const TOOL_NAME = /^[\w-]{1,128}$/
const MAX_OUTPUT = 393_216
const MISSING_RESULT_MESSAGE =
  "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. " +
  '(insufficient tool messages following tool_calls message)'

const isThinking = (body: ChatBody): boolean => body.thinking?.type !== 'disabled' && body.reasoning_effort !== 'none'

/** Returns the HTTP 400 message for the first of the provider's documented rules that `body` violates. */
export function findViolation(body: ChatBody, dialect: ServerDialect): string | undefined {
  if (!isWellFormed(body)) return 'Failed to parse the request body as JSON: lone surrogate in hex escape'
  return (
    findParameterViolation(body) ??
    findDialectViolation(body, dialect) ??
    findToolViolation(body) ??
    findMessageViolation(body, dialect) ??
    findPairingViolation(body.messages)
  )
}

/** `window` must fit `prompt` plus the requested maximum output. */
export function findContextOverflow(body: ChatBody, prompt: number, window: number): string | undefined {
  const output =
    body.max_tokens ??
    body.max_completion_tokens ??
    (!isThinking(body) ? 8192 : body.reasoning_effort === 'max' ? 131_072 : 65_536)
  if (prompt + output <= window) return undefined
  return (
    `This model's maximum context length is ${window} tokens. However, you requested ${prompt + output} tokens ` +
    `(${prompt} in the messages, ${output} in the completion). Please reduce the length of the messages or completion.`
  )
}

function findParameterViolation(body: ChatBody): string | undefined {
  const { max_tokens: output = 1, reasoning_effort: effort = 'high', thinking = { type: 'enabled' } } = body
  if (typeof body.model !== 'string') return 'missing field `model`'
  if (!Array.isArray(body.messages) || body.messages.length === 0) return 'Empty input messages'
  if (body.stream_options && !body.stream) return 'stream_options should be set along with stream = true'
  if (!Number.isInteger(output) || output < 1 || output > MAX_OUTPUT) {
    return `Invalid max_tokens value, the valid range of max_tokens is [1, ${MAX_OUTPUT}]`
  }
  if (!EFFORTS.includes(effort)) return `reasoning_effort: unknown variant \`${effort}\``
  if (!['enabled', 'disabled'].includes(thinking.type)) return `thinking.type: unknown variant \`${thinking.type}\``
  const forcesTool = body.tool_choice === 'required' || isRecord(body.tool_choice)
  return forcesTool && isThinking(body) ? 'Thinking mode does not support this tool_choice' : undefined
}

function findToolViolation({ tools }: ChatBody): string | undefined {
  if (!tools) return undefined
  if (tools.length === 0) return "Invalid 'tools': empty array."
  const names = tools.map((tool) => tool.function.name)
  const invalidName = names.find((name) => !TOOL_NAME.test(name))
  if (invalidName !== undefined) return `Invalid tool name '${invalidName}': it must match '^[a-zA-Z0-9_-]+$'.`
  return new Set(names).size < names.length ? 'Tool names must be unique.' : undefined
}

function findMessageViolation(body: ChatBody, dialect: ServerDialect): string | undefined {
  const needsReasoning = dialect === 'deepseek' && body.tools !== undefined && isThinking(body)
  for (const { role, content, reasoning_content: reasoning, tool_calls: calls } of body.messages) {
    if (!ROLES.includes(role)) return `messages.role: unknown variant \`${role}\``
    if (typeof content !== 'string' && !(role === 'user' && Array.isArray(content))) {
      return `Invalid ${role} message: content must be set`
    }
    if (role === 'assistant' && needsReasoning && typeof reasoning !== 'string') {
      return 'The `reasoning_content` in the thinking mode must be passed back to the API.'
    }
    if (calls?.length === 0) return "Invalid 'tool_calls': empty array."
    for (const { id, function: call } of calls ?? []) {
      if (!id || !TOOL_NAME.test(call.name)) return 'A tool call needs an id and a valid name.'
      if (!isJsonObject(call.arguments)) return `The arguments of the tool call '${id}' are not a JSON object.`
    }
  }
  return undefined
}

function findPairingViolation(messages: ChatMessage[]): string | undefined {
  const pendingIds = new Set<string>()
  for (const { role, tool_call_id: callId = '', tool_calls: calls = [] } of messages) {
    if (role === 'tool') {
      if (pendingIds.delete(callId)) continue
      return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'"
    }
    if (pendingIds.size > 0) return MISSING_RESULT_MESSAGE
    for (const { id } of calls) pendingIds.add(id)
    if (pendingIds.size < calls.length) return "Duplicate value for 'tool_call_id'"
  }
  return pendingIds.size > 0 ? MISSING_RESULT_MESSAGE : undefined
}

export function isWellFormed(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed()
  if (typeof value !== 'object' || value === null) return true
  return Object.entries(value).every(([key, item]) => key.isWellFormed() && isWellFormed(item))
}

function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text)
    return isRecord(value) && isWellFormed(value)
  } catch {
    return false
  }
}
