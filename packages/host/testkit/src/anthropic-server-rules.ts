import { hash } from 'node:crypto'
import { isRecord } from '@dsh/util'
import { isWellFormed } from './model-server-rules.ts'

export interface MessagesBlock {
  type: string
  text?: string
  thinking?: string
  signature?: string
  data?: string
  id?: string
  name?: string
  input?: unknown
  tool_use_id?: string
  content?: string | MessagesBlock[]
  source?: { type: string; media_type: string; data: string }
}

interface Turn {
  role: string
  content: MessagesBlock[]
}

/** The body of a Messages request. */
export interface MessagesBody {
  model: string
  max_tokens: number
  system?: MessagesBlock[]
  tools?: { name: string; input_schema?: { type?: string } }[]
  messages: Turn[]
  thinking?: { type: string; budget_tokens?: number }
  output_config?: { effort?: string }
  temperature?: number
  cache_control?: unknown
}

const NAME = /^[\w-]{1,64}$/
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/
const BLOCKS: Record<string, string[]> = {
  user: ['text', 'image', 'tool_result'],
  assistant: ['text', 'thinking', 'redacted_thinking', 'tool_use'],
}

/** Signs a thinking block, binding it to `messages` and to the blocks `before` it in the same reply. */
export function computeSignature(
  { model, system, tools, messages }: MessagesBody,
  before: MessagesBlock[],
  thinking = '',
): string {
  return hash('sha256', JSON.stringify([model, system, tools, messages, before, thinking]), 'base64')
}

/** Returns the HTTP 400 message for the first of Anthropic's documented rules that `body` violates. */
export function findMessagesViolation(body: MessagesBody): string | undefined {
  if (!isWellFormed(body)) return 'The request body is not valid JSON: no low surrogate in string'
  if (!Number.isInteger(body.max_tokens) || body.max_tokens < 1) return 'max_tokens: Field required'
  if (body.tools?.some(({ name, input_schema: schema }) => !NAME.test(name) || schema?.type !== 'object'))
    return 'tools: invalid tool'
  if (body.messages[0]?.role !== 'user') return 'messages: the first message must use the "user" role'
  if (body.messages.at(-1)!.role !== 'user') return 'The conversation must end with a user message.'
  const violations = [
    ...(body.system ?? []).map(findBlockViolation),
    ...body.messages.map((_, messageIndex) => findTurnViolation(body, messageIndex)),
  ]
  return violations.find(Boolean) ?? findPairingViolation(body.messages) ?? findThinkingViolation(body)
}

function findTurnViolation(body: MessagesBody, messageIndex: number): string | undefined {
  const { role, content } = body.messages[messageIndex]!
  if (content.length === 0) return `messages.${messageIndex}: all messages must have non-empty content`
  for (const [index, block] of content.entries()) {
    if (!BLOCKS[role]?.includes(block.type))
      return `messages.${messageIndex}: unexpected ${block.type} block for role ${role}`
    if (!block.type.endsWith('thinking')) continue
    const expected = computeSignature(
      { ...body, messages: body.messages.slice(0, messageIndex) },
      content.slice(0, index),
      block.thinking,
    )
    if ((block.signature ?? block.data) !== expected)
      return `messages.${messageIndex}: Invalid \`signature\` in \`thinking\` block`
  }
  return content.map(findBlockViolation).find(Boolean)
}

function findBlockViolation({
  type,
  text,
  id = '',
  name = '',
  input,
  content,
  source,
}: MessagesBlock): string | undefined {
  if (type === 'text' && !text?.trim()) return 'text content blocks must contain non-whitespace text'
  if (type === 'image' && !(source?.data && IMAGE_TYPE.test(source.media_type))) return 'Could not process image'
  if (type === 'tool_use' && !(NAME.test(id) && NAME.test(name) && isRecord(input)))
    return 'tool_use: invalid id, name or input'
  return Array.isArray(content) ? content.map(findBlockViolation).find(Boolean) : undefined
}

function findPairingViolation(messages: Turn[]): string | undefined {
  const usedIds = new Set<string | undefined>()
  let pendingIds: (string | undefined)[] = []
  for (const { content } of messages) {
    const resultIds = content.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id)
    const leadingIds = content.slice(0, pendingIds.length).map((block) => block.tool_use_id)
    if (resultIds.length !== pendingIds.length || !pendingIds.every((id) => leadingIds.includes(id))) {
      return 'Each `tool_use` block must have a corresponding `tool_result` block at the start of the next message.'
    }
    pendingIds = content.filter(({ type }) => type === 'tool_use').map(({ id }) => id)
    if (pendingIds.some((id) => usedIds.size === usedIds.add(id).size)) return '`tool_use` ids must be unique'
  }
  return undefined
}

function findThinkingViolation({
  model,
  thinking,
  output_config: output,
  temperature,
  max_tokens: limit,
  messages,
}: MessagesBody): string | undefined {
  if (thinking?.type === 'disabled' && /fable|(opus|sonnet)-(5-[5-9]|[6-9])/.test(model))
    return '"thinking.type.disabled" is not supported for this model.'
  if (!thinking || thinking.type === 'disabled') return undefined
  if (temperature !== undefined) return '`temperature` may not be set when thinking is enabled.'
  const isLegacyModel = model.includes('-4-5')
  if (thinking.type !== (isLegacyModel ? 'enabled' : 'adaptive'))
    return `"thinking.type.${thinking.type}" is not supported for this model.`
  if (!isLegacyModel) return undefined
  const { budget_tokens: budget = 0 } = thinking
  if (output || budget < 1024 || budget >= limit)
    return 'thinking.budget_tokens must be from 1024 to below max_tokens, with no effort'
  const promptIndex = messages.findLastIndex(
    ({ role, content }) => role === 'user' && content[0]!.type !== 'tool_result',
  )
  const firstBlockType = messages[promptIndex + 1]?.content[0]!.type ?? 'thinking'
  const before = messages.slice(0, promptIndex).findLast(({ role }) => role === 'assistant')
  const continuesCalls = before?.content.some(({ type }) => type === 'tool_use')
  return firstBlockType.endsWith('thinking') || continuesCalls
    ? undefined
    : `Expected \`thinking\` or \`redacted_thinking\`, but found \`${firstBlockType}\`.`
}
