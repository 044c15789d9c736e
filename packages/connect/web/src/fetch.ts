import type { IncomingMessage } from 'node:http'
import { resolveProxy } from '@dsh/llm'
import { CodedError, errorChain, toSingleLine } from '@dsh/util'
import { decodeBuffer } from 'encoding-sniffer'
import { type Resolver, resolveHostname } from '@dsh/sandbox/addresses'
import { assertReachable, getLiteralAddress } from './addresses.ts'
import { readBody } from './body.ts'
import { convertInWorker } from './convert.ts'
import { sendGetRequest, type Route } from './request.ts'
import { type FetchRequest, type FetchResult, WebError } from './service.ts'

const MAX_REDIRECTS = 5
const MAX_URL_LENGTH = 4096
const REDIRECTS = new Set([301, 302, 303, 307, 308])
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|toml|javascript|x-sh|x-ndjson)$/
const HTML_TYPE = /^(text\/html|application\/xhtml\+xml)$/

export interface FetchOptions {
  maxBytes: number
  timeoutMs: number
  privateRanges: readonly string[]
  proxyResolves: boolean
  resolve?: Resolver
}

/** Fetches a page as text. Every redirect target is checked in the same way as the initial URL. */
export async function fetchPage(
  request: FetchRequest,
  options: FetchOptions,
  signal?: AbortSignal,
): Promise<FetchResult> {
  let url = parseUrl(request.url)
  let remainingMs = options.timeoutMs
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const literal = getLiteralAddress(url)
    // Check a literal address first, to avoid requesting approval for a URL that would be rejected.
    if (literal) assertReachable(url, [literal], options.privateRanges)
    // Runs before the DNS lookup, because a host name can leak data too. The timeout excludes approval time.
    await request.admit?.(url)
    const started = performance.now()
    const result = await runWithTimeout(remainingMs, url, signal, (timeoutSignal) =>
      fetchOnce(url, options, timeoutSignal),
    )
    if (!(result instanceof URL)) return result
    remainingMs -= performance.now() - started
    url = result
  }
  throw new WebError('WEB_LIMIT', `The page redirects more than ${MAX_REDIRECTS} times.`)
}

function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href)
  const createUrlError = (reason: string): Error =>
    new WebError('WEB_INVALID_URL', `${base ? `${base.host} redirects to a URL that` : 'The URL'} ${reason}.`)
  if (!url || !/^https?:$/.test(url.protocol))
    throw createUrlError('is invalid or does not start with https:// or http://')
  if (url.username || url.password) throw createUrlError('contains a user name or a password')
  if (url.href.length > MAX_URL_LENGTH) throw createUrlError(`is over ${MAX_URL_LENGTH} characters long`)
  return url
}

/** DNS lookups and proxy connections ignore abort signals, so on timeout `operation` is abandoned, not awaited. */
async function runWithTimeout<T>(
  timeoutMs: number,
  { host }: URL,
  signal: AbortSignal | undefined,
  operation: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted()
  const controller = new AbortController()
  const abortOperation = (): void => controller.abort()
  const stopped = new Promise<never>((_, reject) => controller.signal.addEventListener('abort', reject))
  const timer = setTimeout(abortOperation, Math.max(1, timeoutMs))
  signal?.addEventListener('abort', abortOperation)
  try {
    return await Promise.race([operation(controller.signal), stopped])
  } catch (cause) {
    signal?.throwIfAborted()
    if (controller.signal.aborted)
      throw new WebError('WEB_LIMIT', `Fetching or converting the page from ${host} timed out.`)
    if (cause instanceof CodedError) throw cause
    throw new WebError('WEB_FAILED', `Could not fetch from ${host}: ${toSingleLine(errorChain(cause), 300)}`)
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', abortOperation)
  }
}

/** Returns the page, or the redirect target. */
async function fetchOnce(url: URL, options: FetchOptions, signal: AbortSignal): Promise<FetchResult | URL> {
  const route = await resolveRoute(url, options)
  signal.throwIfAborted()
  const response = await sendGetRequest(url, route, signal)
  try {
    const { statusCode: status = 0, headers } = response
    // Node reads a header as Latin-1, and servers write UTF-8.
    if (REDIRECTS.has(status) && headers.location)
      return parseUrl(Buffer.from(headers.location, 'latin1').toString(), url)
    return { url: url.href, status, content: await readContent(response, url, options.maxBytes, signal) }
  } finally {
    response.destroy()
  }
}

async function resolveRoute(
  url: URL,
  { resolve = resolveHostname, privateRanges, proxyResolves }: FetchOptions,
): Promise<Route> {
  const proxy = await resolveProxy(url)
  const literal = getLiteralAddress(url)
  if (literal) return { proxy, addresses: [literal] }
  if (proxy && proxyResolves) return { proxy }
  const addresses = await resolve(url.hostname).catch(() => [])
  if (addresses.length === 0) {
    const hint = proxy
      ? ' If only the proxy can resolve it, the user can set proxyResolves in the row "web-providers".'
      : ''
    throw new WebError('WEB_FAILED', `No address was found for ${url.hostname}.${hint}`)
  }
  assertReachable(url, addresses, privateRanges)
  return { proxy, addresses }
}

async function readContent(
  response: IncomingMessage,
  url: URL,
  maxBytes: number,
  signal: AbortSignal,
): Promise<string> {
  const header = response.headers['content-type']?.toLowerCase() || 'text/plain'
  const type = header.split(';')[0]!.trim()
  if (!TEXT_TYPE.test(type)) {
    const summary = `${url.host} returned HTTP ${response.statusCode} with ${toSingleLine(type, 80)}`
    throw new WebError('WEB_UNREADABLE', `${summary}, which is not text. Download it with a command.`)
  }
  const text = decodeBuffer(await readBody(response, maxBytes), {
    transportLayerEncodingLabel: /charset="?([\w-]+)/.exec(header)?.[1],
    defaultEncoding: 'utf-8',
  })
  return HTML_TYPE.test(type) ? convertInWorker(text, url, signal) : text
}
