import { hash } from 'node:crypto'
import { isRecord, parseJson } from '@dsh/util'
import { isWellFormed } from './model-server-rules.ts'

export interface ResponsesItem {
  type: string
  id?: string
  role?: string
  content?: string | { type: string; text?: string; image_url?: unknown }[]
  call_id?: string
  name?: string
  arguments?: string
  output?: ResponsesItem['content']
  encrypted_content?: string
  [field: string]: unknown
}

/** The body of a Responses request. */
export interface ResponsesBody {
  model: string
  stream?: boolean
  store?: boolean
  instructions?: string
  input: ResponsesItem[]
  tools?: { type: string; name?: string; strict?: boolean }[]
  max_output_tokens?: number
  temperature?: number
  reasoning?: { effort?: string; summary?: string }
  include?: string[]
  prompt_cache_key?: string
}

const FIELDS = new Set(
  'model stream store instructions input tools max_output_tokens temperature reasoning include prompt_cache_key service_tier'.split(
    ' ',
  ),
)
const NAME = /^[\w-]{1,64}$/
const PART_TYPES: Record<string, string[]> = {
  user: ['input_text', 'input_image'],
  assistant: ['output_text', 'refusal'],
}

export const isReasoningModel = (model: string): boolean => !model.startsWith('gpt-4')

/** Only the model that produced a reasoning item can decrypt it. */
export const encryptReasoning = (model: string, id: string): string => hash('sha256', `${model} ${id}`, 'base64')

/** Returns the HTTP 400 message for the first of OpenAI's documented rules that `body` violates. */
export function findResponsesViolation(body: ResponsesBody): string | undefined {
  const { model, input, tools = [], reasoning, temperature } = body
  if (!isWellFormed(body)) return 'Invalid body: failed to parse JSON value.'
  const unknownField = Object.keys(body).find((field) => !FIELDS.has(field))
  if (unknownField) return `Unknown parameter: '${unknownField}'.`
  if ((body.max_output_tokens ?? 16) < 16) return "Invalid 'max_output_tokens': expected a value >= 16."
  if ((body.prompt_cache_key?.length ?? 0) > 64) return "Invalid 'prompt_cache_key': string too long."
  if (tools.some(({ type, name = '' }) => type !== 'function' || !NAME.test(name))) return "Missing 'tools[].name'."
  if (tools.some(({ strict }) => strict !== false))
    return "Invalid schema for function: 'required' must list every key."
  if (!isReasoningModel(model) && (reasoning ?? body.include)) return "Unsupported parameter: 'reasoning'."
  if (isReasoningModel(model) && temperature !== undefined && reasoning?.effort !== 'none')
    return "Unsupported parameter: 'temperature'."
  return input.map((_, index) => findItemViolation(body, index)).find(Boolean) ?? findPairingViolation(input)
}

function findItemViolation({ model, input }: ResponsesBody, index: number): string | undefined {
  const item = input[index]!
  if (item.type === 'reasoning') {
    if (!item.encrypted_content)
      return `Item with id '${item.id}' not found. Items are not persisted when store is false.`
    if (item.encrypted_content !== encryptReasoning(model, item.id!))
      return `The encrypted content for item ${item.id} could not be verified.`
    return input[index + 1]?.id
      ? undefined
      : `Item '${item.id}' of type 'reasoning' was provided without its required following item.`
  }
  // The mock's ids record whether a reasoning item preceded them in the reply.
  if (item.id?.includes('_reasoned') && !input[index - 1]?.id)
    return `Item '${item.id}' was provided without its required 'reasoning' item.`
  if (item.type === 'function_call')
    return NAME.test(item.name ?? '') && isRecord(parseJson(item.arguments ?? ''))
      ? undefined
      : 'Invalid function call.'
  const parts = item.content ?? item.output
  const allowedTypes = PART_TYPES[item.role ?? 'user'] ?? []
  const isValid =
    typeof parts === 'string' ||
    parts?.every(({ type, image_url: url = '' }) => allowedTypes.includes(type) && typeof url === 'string')
  return isValid ? undefined : `Invalid value: 'input[${index}].content'.`
}

function findPairingViolation(input: ResponsesItem[]): string | undefined {
  const pendingIds = new Set<string | undefined>()
  const usedIds = new Set<string | undefined>()
  for (const { type, call_id: id } of input) {
    if (type === 'function_call_output' && !pendingIds.delete(id)) return `No tool call found for call_id ${id}.`
    if (type !== 'function_call') continue
    if (usedIds.has(id)) return `Duplicate call_id ${id}.`
    usedIds.add(id)
    pendingIds.add(id)
  }
  return pendingIds.size > 0 ? `No tool output found for function call ${[...pendingIds][0]}.` : undefined
}
