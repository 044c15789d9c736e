import {
  type MessagesBlock,
  type MessagesBody,
  findMessagesViolation,
  computeSignature,
} from './anthropic-server-rules.ts'
import type { ServerReply } from './model-server-stream.ts'
import { serializeArguments, type Script } from './scripted-model.ts'
import { startValidatingServer, type RecordedRequest, type ValidatingServer } from './validating-server.ts'

/** dsh sends the first, which compatible servers also implement. Anthropic's SDK sends the second. */
const API_VERSIONS = ['2023-06-01', '2026-10-21']

export interface AnthropicReply extends ServerReply {
  /** Adds a redacted thinking block after the text. */
  redacted?: true
}

export type AnthropicRequest = RecordedRequest<MessagesBody>

/** An event stream with named events, as in the Messages and Responses APIs. */
export function formatMessagesSse(...events: { type: string; [field: string]: unknown }[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}

/** Starts a loopback Messages server that replies from `script` and enforces Anthropic's documented rules. */
export function startAnthropicServer(
  script: Script<AnthropicRequest, AnthropicReply> = [],
  { apiKey }: { apiKey?: string } = {},
): Promise<ValidatingServer<MessagesBody>> {
  return startValidatingServer(script, {
    pathPattern: /^\/v1\/messages$/,
    isAuthorized: ({ authorization, 'x-api-key': key = authorization?.replace(/^Bearer /, '') }) =>
      apiKey ? key === apiKey : Boolean(key),
    findViolation: (body, headers) =>
      API_VERSIONS.includes(String(headers['anthropic-version']))
        ? findMessagesViolation(body)
        : 'anthropic-version: header is required',
    formatError(message, status) {
      return {
        type: 'error',
        error: { type: status === 401 ? 'authentication_error' : 'invalid_request_error', message },
      }
    },
    formatStream,
  })
}

function formatStream(request: AnthropicRequest, reply: AnthropicReply, step: number): string {
  const { reasoning, text = '', redacted, calls = [], finish, cut, hang } = reply
  const usage = { input_tokens: Math.ceil(request.raw.length * 0.3), output_tokens: 1, ...reply.usage }
  const blocks: MessagesBlock[] = []
  const message = { id: `msg_${step}`, type: 'message', role: 'assistant', model: request.model, content: [], usage }
  let stream = formatMessagesSse({ type: 'message_start', message }, { type: 'ping' })
  const addBlock = (block: MessagesBlock, initialFields: object, ...deltas: object[]): void => {
    const index = blocks.push(block) - 1
    stream += formatMessagesSse(
      { type: 'content_block_start', index, content_block: { ...block, ...initialFields } },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    )
  }

  const isThinking = request.thinking !== undefined && request.thinking.type !== 'disabled'
  if (isThinking && reasoning !== undefined) {
    const signature = computeSignature(request, blocks, reasoning)
    const deltas = [
      { type: 'thinking_delta', thinking: reasoning },
      { type: 'signature_delta', signature },
    ]
    addBlock({ type: 'thinking', thinking: reasoning, signature }, { thinking: '', signature: '' }, ...deltas)
  }
  const chunks = [text].flat().filter(Boolean)
  if (chunks.length > 0)
    addBlock(
      { type: 'text', text: chunks.join('') },
      { text: '' },
      ...chunks.map((chunk) => ({ type: 'text_delta', text: chunk })),
    )
  if (isThinking && redacted) addBlock({ type: 'redacted_thinking', data: computeSignature(request, blocks) }, {})
  for (const [index, call] of calls.entries()) {
    const json = call.args === undefined ? '' : serializeArguments(call)
    addBlock(
      { type: 'tool_use', id: `toolu_${step}_${index}`, name: call.name, input: {} },
      {},
      { type: 'input_json_delta', partial_json: json },
    )
  }
  if (cut || hang) return stream
  const delta = { stop_reason: finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn') }
  return (
    stream +
    formatMessagesSse(
      { type: 'message_delta', delta, usage: { input_tokens: null, output_tokens: 20 } },
      { type: 'message_stop' },
    )
  )
}
