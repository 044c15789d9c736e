import type { IncomingMessage, ServerResponse } from 'node:http'
import type {} from '@dsh/llm'
import type {} from '@dsh/typert-registry'
import { CodedError, getErrorCode, isRecord, getErrorMessage } from '@dsh/util'
import type {} from '@dsh/webserver'
import type { Context } from 'cordis'

export const name = 'api-http'
export const inject = ['webServer', 'typert', 'typertGateway']

/** Large enough for a message with several photos. */
const MAX_BODY_BYTES = 48 * 2 ** 20

/** Serves Typert calls as `POST /api/<namespace>/<method>` with the body `{args}`, and image attachments. */
export function apply(ctx: Context): void {
  const { typert, typertGateway, webServer } = ctx

  async function serveRemoteCall(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const disconnect = new AbortController()
    response.on('close', () => response.writableEnded || disconnect.abort())
    try {
      const args = await readArguments(request)
      sendJson(
        response,
        200,
        await typertGateway.invoke(getPath(request).slice('/api/'.length), args, disconnect.signal),
      )
    } catch (error) {
      sendJson(response, 400, {
        ok: false,
        error: { code: getErrorCode(error) ?? 'invalid-request', message: getErrorMessage(error) },
      })
    }
  }

  async function serveImage(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const attachmentId = getPath(request).slice('/attachments/'.length)
    const attachment = await ctx
      .get('attachments')
      ?.readImage({ attachmentId, mediaType: '', bytes: 0, width: 0, height: 0 })
      .catch(() => undefined)
    if (!attachment) return void response.writeHead(404).end()
    const headers = {
      'content-type': attachment.data[0] === 0xff ? 'image/jpeg' : 'image/png',
      'cache-control': 'private, max-age=31536000, immutable',
    }
    response.writeHead(200, headers).end(attachment.data)
  }

  // Remote methods take precedence over a bundle's prefix route in the same namespace.
  const isRemoteMethod = (path: string): boolean => typert.get(path.slice('/api/'.length)) !== undefined
  webServer.register({ kind: 'prefix', path: '/api', reservesPath: isRemoteMethod, handler: serveRemoteCall })
  webServer.register({ kind: 'prefix', path: '/attachments', handler: serveImage })
}

async function readArguments(request: IncomingMessage): Promise<Record<string, unknown>> {
  if (request.method !== 'POST') throw new CodedError('invalid-request', 'The request method must be POST.')
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw createSizeError()
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_BODY_BYTES) throw createSizeError()
    chunks.push(chunk)
  }
  const body: unknown = JSON.parse(Buffer.concat(chunks).toString())
  const args = isRecord(body) ? (body.args ?? {}) : undefined
  if (!isRecord(args)) throw new CodedError('invalid-request', 'The body must be {"args": {…}}.')
  return args
}

const createSizeError = (): CodedError => new CodedError('too-large', 'The request body exceeds the 48 MiB limit.')

const getPath = ({ url = '' }: IncomingMessage): string => url.split('?')[0]!

function sendJson(response: ServerResponse, status: number, body: object): void {
  response
    .writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
    .end(JSON.stringify(body))
}
