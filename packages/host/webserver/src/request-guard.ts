import type { IncomingMessage } from 'node:http'
import { getRejectionReason, type WebRuntime } from './hosts.ts'
import type { Secret } from './secret.ts'
import { renderSignedOutPage } from './signed-out.ts'

/** A response that the server sends without calling a route. */
export interface Reply {
  status: number
  headers: Record<string, string>
  body: string
}

export const isUnder = (path: string, prefix: string): boolean =>
  prefix === '/' || path === prefix || path.startsWith(`${prefix}/`)

/** Returns the request URL with dot segments resolved. Access checks and routing must use the same path. */
export const parseRequestUrl = ({ url = '' }: IncomingMessage): URL => new URL(`http://dsh/${url.replace(/^\//, '')}`)

export const acceptsHtml = ({ method, headers }: IncomingMessage): boolean =>
  (method === 'GET' || method === 'HEAD') && Boolean(headers.accept?.includes('text/html'))

/** Under `/api`, the body has the JSON format of a failed remote call. */
export function createErrorReply(path: string, status: number, code: string, message: string): Reply {
  if (!isUnder(path, '/api'))
    return { status, headers: { 'content-type': 'text/plain; charset=utf-8' }, body: `${message}\n` }
  const body = JSON.stringify({ ok: false, error: { code, message } })
  return { status, headers: { 'content-type': 'application/json' }, body }
}

/** Checks the host, origin and credentials of every request and upgrade before its route runs. */
export class RequestGuard {
  constructor(
    private readonly secret: Secret,
    private readonly runtime: WebRuntime,
  ) {}

  /** Returns `undefined` if `request` is allowed. `isPage` is true if it routes to the app's page. */
  checkRequest(request: IncomingMessage, isPage: boolean): Reply | undefined {
    const { headers, method } = request
    const { pathname, searchParams } = parseRequestUrl(request)
    const rejectionReason = getRejectionReason(headers, this.runtime, isPage)
    if (rejectionReason) return createErrorReply(pathname, 403, 'forbidden', rejectionReason)

    const { secret } = this
    const linkToken = method === 'GET' && pathname === '/' && searchParams.get('token')
    if (linkToken && secret.redeemToken(linkToken)) {
      const signIn = { 'set-cookie': secret.formatSetCookie(headers), location: `/#token=${secret.token}` }
      return { status: 303, headers: signIn, body: '' }
    }
    const isApi = isUnder(pathname, '/api')
    if (secret.hasToken(headers) || (!isApi && secret.hasCookie(headers))) return undefined
    if (isApi || !acceptsHtml(request))
      return createErrorReply(pathname, 401, 'unauthorized', 'Open the link that dsh printed to sign in.')
    const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
    const page = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy }
    return { status: 401, headers: page, body: renderSignedOutPage(headers) }
  }
}
