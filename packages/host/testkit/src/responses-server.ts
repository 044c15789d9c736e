import { formatMessagesSse } from './anthropic-server.ts'
import type { ServerReply } from './model-server-stream.ts'
import {
  encryptReasoning,
  findResponsesViolation,
  isReasoningModel,
  type ResponsesBody,
  type ResponsesItem,
} from './responses-server-rules.ts'
import { serializeArguments, type Script } from './scripted-model.ts'
import { startValidatingServer, type RecordedRequest, type ValidatingServer } from './validating-server.ts'

export type ResponsesRequest = RecordedRequest<ResponsesBody>

type StreamEvent = { type: string; [field: string]: unknown }

/** Starts a loopback Responses server that replies from `script` and enforces OpenAI's documented rules. */
export function startResponsesServer(
  script: Script<ResponsesRequest, ServerReply> = [],
  { apiKey }: { apiKey?: string } = {},
): Promise<ValidatingServer<ResponsesBody>> {
  return startValidatingServer(script, {
    pathPattern: /\/responses$/,
    isAuthorized: ({ authorization }) => (apiKey ? authorization === `Bearer ${apiKey}` : Boolean(authorization)),
    findViolation: findResponsesViolation,
    formatError: (message) => ({ error: { type: 'invalid_request_error', message } }),
    formatStream,
  })
}

/** `reply.finish` is the `incomplete_details.reason`. */
function formatStream(request: ResponsesRequest, reply: ServerReply, step: number): string {
  const { finish, cut, hang } = reply
  const response = { id: `resp_${step}`, object: 'response', model: request.model }
  const output = createOutput(request, reply, step)
  const events: StreamEvent[] = [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
    ...output.flatMap((item, index) =>
      createItemEvents(item, reply).map((event) => ({ ...event, output_index: index, item_id: item.id })),
    ),
  ]
  const status = finish ? 'incomplete' : 'completed'
  const usage = { input_tokens: Math.ceil(request.raw.length * 0.3), output_tokens: 20, ...reply.usage }
  const details = finish ? { reason: finish } : null
  if (!cut && !hang)
    events.push({
      type: `response.${status}`,
      response: { ...response, status, output, usage, incomplete_details: details },
    })
  return formatMessagesSse(...events.map((event, index) => ({ ...event, sequence_number: index })))
}

function createOutput(
  { model, include, reasoning: options }: ResponsesBody,
  reply: ServerReply,
  step: number,
): ResponsesItem[] {
  const { reasoning, calls = [] } = reply
  const output: ResponsesItem[] = []
  if (reasoning !== undefined && isReasoningModel(model) && options?.effort !== 'none') {
    const id = `rs_${step}`
    const summary = reasoning && options?.summary ? [{ type: 'summary_text', text: reasoning }] : []
    const encrypted = include?.includes('reasoning.encrypted_content') ? encryptReasoning(model, id) : undefined
    output.push({ type: 'reasoning', id, summary, encrypted_content: encrypted })
  }
  const suffix = output.length > 0 ? '_reasoned' : ''
  const text = [reply.text ?? []].flat().join('')
  const phase = calls.length > 0 ? 'commentary' : 'final_answer'
  const content = [{ type: 'output_text', text, annotations: [] }]
  if (text)
    output.push({ type: 'message', id: `msg_${step}${suffix}`, role: 'assistant', status: 'completed', phase, content })
  for (const [index, call] of calls.entries()) {
    const ids = { id: `fc_${step}_${index}${suffix}`, call_id: `call_${step}_${index}` }
    output.push({
      type: 'function_call',
      ...ids,
      name: call.name,
      arguments: serializeArguments(call),
      status: 'completed',
    })
  }
  return output
}

function createItemEvents(item: ResponsesItem, reply: ServerReply): StreamEvent[] {
  const wrapEvents = (initialFields: object, events: StreamEvent[]): StreamEvent[] => [
    { type: 'response.output_item.added', item: { ...item, ...initialFields } },
    ...events,
    { type: 'response.output_item.done', item },
  ]
  if (item.type === 'function_call')
    return wrapEvents({ arguments: '', status: 'in_progress' }, [
      { type: 'response.function_call_arguments.delta', delta: item.arguments },
    ])
  if (item.type === 'message')
    return wrapEvents({ content: [], status: 'in_progress' }, [
      {
        type: 'response.content_part.added',
        content_index: 0,
        part: { type: 'output_text', text: '', annotations: [] },
      },
      ...[reply.text].flat().map((delta) => ({ type: 'response.output_text.delta', content_index: 0, delta })),
    ])
  const summaryEvents = (item.summary as { text: string }[]).flatMap(({ text }, index) => [
    { type: 'response.reasoning_summary_part.added', summary_index: index, part: { type: 'summary_text', text: '' } },
    { type: 'response.reasoning_summary_text.delta', summary_index: index, delta: text },
  ])
  return wrapEvents({ summary: [], encrypted_content: undefined }, summaryEvents)
}
