import type { ServerResponse } from 'node:http'
import { setImmediate as nextTick } from 'node:timers/promises'
import { createReasoningDetail, type ServerDialect, createThoughtSignature } from './model-server-dialects.ts'
import { serializeArguments, type ScriptedCall } from './scripted-model.ts'

export interface ServerReply {
  /** A list is sent as one delta each. */
  text?: string | string[]
  reasoning?: string
  calls?: ScriptedCall[]
  /** The wire's `finish_reason`. By default `tool_calls` if there are calls, and otherwise `stop`. */
  finish?: string
  /** Overrides the simulated `usage`. */
  usage?: object
  /** An HTTP error, whose body is `json` or `raw`. */
  status?: number
  headers?: Record<string, string>
  json?: unknown
  /** The literal body; see `formatSse`. An iterable is sent as one chunk per element. */
  raw?: string | Iterable<string> | AsyncIterable<string>
  /** Sends the content without a finish reason, then destroys the connection. */
  cut?: true
  /** Sends the content without a finish reason, then leaves the connection open. */
  hang?: true
  /** Sends one byte at a time. */
  bytewise?: true
}

/** Formats an event stream. Strings, such as `[DONE]`, are sent verbatim, and other values as JSON. */
export function formatSse(...events: unknown[]): string {
  return events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('')
}

/** One event of a Chat Completions stream. */
export function createDelta(fields: object, finish: string | null = null): object {
  return { object: 'chat.completion.chunk', choices: [{ index: 0, delta: fields, finish_reason: finish }] }
}

export async function sendReply(response: ServerResponse, reply: ServerReply): Promise<void> {
  const type = reply.json === undefined ? 'text/event-stream' : 'application/json'
  const body = reply.raw ?? JSON.stringify(reply.json ?? {})
  response.writeHead(reply.status ?? 200, { 'content-type': type, ...reply.headers })
  if (typeof body === 'string' && !reply.bytewise && !reply.cut && !reply.hang) return void response.end(body)

  for await (const chunk of typeof body === 'string' ? [body] : body) {
    for (const part of reply.bytewise ? Array.from(Buffer.from(chunk), (byte) => Buffer.of(byte)) : [chunk]) {
      if (response.destroyed) return
      await new Promise((written) => response.write(part, written))
      await nextTick()
    }
  }
  if (reply.cut) response.destroy()
  else if (!reply.hang) response.end()
}

export function formatStream(
  { text = [], reasoning, calls = [], finish, usage, cut, hang }: ServerReply,
  step: number,
  model: string,
  dialect: ServerDialect,
): string {
  const events: unknown[] = [createDelta({ role: 'assistant', content: null, reasoning_content: '' })]
  if (reasoning && dialect === 'openrouter') {
    const { signature, ...detail } = createReasoningDetail(model, reasoning)
    for (const chunk of reasoning.split(/(?<= )/))
      events.push(createDelta({ reasoning: chunk, reasoning_details: [{ ...detail, text: chunk }] }))
    events.push(createDelta({ reasoning_details: [{ ...detail, text: '', signature }] }))
  } else if (reasoning) events.push(createDelta({ content: null, reasoning_content: reasoning }))
  for (const content of [text].flat()) events.push(createDelta({ content }))
  for (const [index, call] of calls.entries()) {
    const initialCall = {
      index,
      id: `call_${step}_${index}`,
      type: 'function',
      function: { name: call.name, arguments: '' },
      extra_content: dialect === 'gemini' && index === 0 ? createThoughtSignature(model, call.name) : undefined,
    }
    events.push(createDelta({ tool_calls: [initialCall] }))
    events.push(createDelta({ tool_calls: [{ index, function: { arguments: serializeArguments(call) } }] }))
  }
  if (!cut && !hang) {
    events.push(
      { ...createDelta({ content: '' }, finish ?? (calls.length > 0 ? 'tool_calls' : 'stop')), usage },
      '[DONE]',
    )
  }
  return `: keep-alive\n\n${events.map((event) => formatSse(event)).join('')}`
}
