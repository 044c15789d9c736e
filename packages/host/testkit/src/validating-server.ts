import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { getErrorMessage } from '@dsh/util'
import { listenOnLoopback, type LoopbackServer } from './loopback.ts'
import { sendReply, type ServerReply } from './model-server-stream.ts'
import { getScriptReply, type Script } from './scripted-model.ts'

export type RecordedRequest<Body> = Body & { raw: string; headers: IncomingHttpHeaders }

export interface ValidatingServer<Body> extends LoopbackServer {
  /** The accepted requests. Each is one step of the script. */
  requests: RecordedRequest<Body>[]
  /** The error message of each rejected request. */
  rejections: string[]
}

/** One vendor's rules and wire format. */
export interface VendorApi<Body, Reply> {
  pathPattern: RegExp
  isAuthorized(headers: IncomingHttpHeaders): boolean
  findViolation(body: Body, headers: IncomingHttpHeaders): string | undefined
  formatError(message: string, status: number): object
  formatStream(request: RecordedRequest<Body>, reply: Reply | ServerReply, step: number): string
}

/** Starts a loopback server that replies from `script` to each request that `api` accepts. */
export async function startValidatingServer<Body extends object, Reply extends ServerReply>(
  script: Script<RecordedRequest<Body>, Reply>,
  api: VendorApi<Body, Reply>,
): Promise<ValidatingServer<Body>> {
  const requests: RecordedRequest<Body>[] = []
  const rejections: string[] = []

  function rejectRequest(status: number, message: string): ServerReply {
    rejections.push(message)
    return { status, json: api.formatError(message, status) }
  }

  async function createReply(incoming: IncomingMessage): Promise<ServerReply> {
    const { method, url = '', headers } = incoming
    const raw = await readText(incoming)
    if (method !== 'POST' || !api.pathPattern.test(url)) return rejectRequest(404, `No route ${method} ${url}`)
    if (!api.isAuthorized(headers)) return rejectRequest(401, 'Invalid API key')
    const body = JSON.parse(raw) as Body
    const violation = api.findViolation(body, headers)
    if (violation) return rejectRequest(400, violation)
    const request = { ...body, raw, headers }
    const step = requests.push(request) - 1
    const reply: ServerReply = (await getScriptReply(script, request, step)) ?? { text: 'done' }
    return reply.status ? reply : { raw: api.formatStream(request, reply, step), ...reply }
  }

  const server = createServer((incoming, response) => {
    void createReply(incoming)
      .catch((error: unknown) => rejectRequest(400, getErrorMessage(error)))
      .then((reply) => sendReply(response, reply))
  })
  return { ...(await listenOnLoopback(server)), requests, rejections }
}
