import { createHash } from 'node:crypto'
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { getErrorMessage } from '@dsh/util'
import { listenOnLoopback } from './loopback.ts'
import type { ServerDialect } from './model-server-dialects.ts'
import type { ChatBody } from './chat-body.ts'
import { findViolation, findContextOverflow } from './model-server-rules.ts'
import { sendReply, type ServerReply, formatStream } from './model-server-stream.ts'
import { getScriptReply, type Script } from './scripted-model.ts'

export type { ChatBody, ChatMessage } from './chat-body.ts'
export { createDelta, type ServerReply, formatSse } from './model-server-stream.ts'

export interface ModelServerOptions {
  /** The only accepted key. By default, any non-empty key is accepted. */
  apiKey?: string
  /** The limit on prompt tokens plus `max_tokens`. One character counts as 0.3 tokens. */
  contextWindow?: number
  /** By default `deepseek`. A `local` server needs no key. */
  dialect?: ServerDialect
}

/** The parsed body, with its transport details. */
export interface ServerRequest extends ChatBody {
  raw: string
  headers: IncomingHttpHeaders
  /** The client's port, which is the same for requests on one connection. */
  port: number | undefined
}

export interface ModelServer {
  /** The value for `DEEPSEEK_BASE_URL`. */
  url: string
  /** The accepted requests. Each is one step of the script. */
  requests: ServerRequest[]
  /** The error message of each rejected request. */
  rejections: string[]
  close(): Promise<void>
}

/** Starts a loopback Chat Completions server that replies from `script` and enforces the rules of `dialect`. */
export async function startModelServer(
  script: Script<ServerRequest, ServerReply> = [],
  { apiKey, contextWindow = 1_048_576, dialect = 'deepseek' }: ModelServerOptions = {},
): Promise<ModelServer> {
  const requests: ServerRequest[] = []
  const rejections: string[] = []
  const cache = new Set<string>()

  const rejectRequest = (status: number, message: string): ServerReply => {
    rejections.push(message)
    const kind = status === 401 ? 'authentication_error' : 'invalid_request_error'
    return { status, json: { error: { message, type: kind, param: null, code: 'invalid_request_error' } } }
  }

  const createReply = async (incoming: IncomingMessage): Promise<ServerReply> => {
    const { method, url = '', headers, socket } = incoming
    const raw = await readText(incoming)
    // dsh queries a self-hosted server's metadata, and accepts that there is none.
    if (method === 'GET') return { status: 404 }
    if (method !== 'POST' || !/^(\/v1)?\/chat\/completions$/.test(url))
      return rejectRequest(404, `No route ${method} ${url}`)
    const key = /^Bearer (.+)/.exec(headers.authorization ?? '')?.[1]
    if (apiKey ? key !== apiKey : !key && dialect !== 'local')
      return rejectRequest(401, `Authentication Fails, Your api key: ${key} is invalid`)

    const body = JSON.parse(raw) as ChatBody
    const violation =
      findViolation(body, dialect) ??
      findContextOverflow(body, estimateTokens(serializePrompt(body).join('')), contextWindow)
    if (violation) return rejectRequest(400, violation)

    const request = { ...body, raw, headers, port: socket.remotePort }
    const step = requests.push(request) - 1
    const reply = (await getScriptReply(script, request, step)) ?? { text: 'done' }
    if (reply.status || reply.json) return reply
    return {
      raw: formatStream({ usage: simulateUsage(body, reply, cache), ...reply }, step, body.model, dialect),
      ...reply,
    }
  }

  const server = createServer((incoming, response) => {
    void createReply(incoming)
      .catch((error: unknown) => rejectRequest(400, getErrorMessage(error)))
      .then((reply) => sendReply(response, reply))
  })
  return { ...(await listenOnLoopback(server)), requests, rejections }
}

const estimateTokens = (text: string): number => Math.ceil(text.length * 0.3)

const serializePrompt = ({ tools = [], messages }: ChatBody): string[] =>
  [tools, ...messages].map((part) => JSON.stringify(part))

/** As with DeepSeek, the cache hits only if an entire earlier prompt is a prefix of this prompt. */
function simulateUsage(
  body: ChatBody,
  { text = '', reasoning = '', calls = [] }: ServerReply,
  cache: Set<string>,
): object {
  const hash = createHash('sha1').update(body.model)
  let prefix = ''
  let hit = 0
  for (const part of serializePrompt(body)) {
    prefix += part
    if (cache.has(hash.update(part).copy().digest('hex'))) hit = estimateTokens(prefix)
  }
  cache.add(hash.digest('hex'))

  const prompt = estimateTokens(prefix)
  const completion = estimateTokens([reasoning, text, calls.map((call) => JSON.stringify(call))].flat().join(''))
  return {
    prompt_tokens: prompt,
    completion_tokens: completion,
    total_tokens: prompt + completion,
    prompt_cache_hit_tokens: hit,
    prompt_cache_miss_tokens: prompt - hit,
    completion_tokens_details: { reasoning_tokens: estimateTokens(reasoning) },
  }
}
