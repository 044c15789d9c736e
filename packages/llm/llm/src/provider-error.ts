import type { IncomingHttpHeaders } from 'node:http'
import { Redactor } from '@dsh/settings'
import { isRecord, toSingleLine, parseJson, escapeControls } from '@dsh/util'
import { LlmError } from './error.ts'
import { parseRetryDelayMs } from './retry-delay.ts'

/** The target of a provider request. */
export interface Endpoint {
  /** The provider's display name in messages. */
  name: string
  url: URL
  headers: Record<string, string>
  /** Redacted from all server output. */
  secret?: string
  /** Redacted like `secret`. */
  secrets?: string[]
  /** The remedy appended to an authentication error. */
  authHint?: string
}

export const CONTEXT_OVERFLOW_PATTERN = new RegExp(
  [
    /context[ _](length|window)[ _]exceed(ed|s)/,
    /exceeds? (the )?(available |max )?context/,
    /maximum (context|prompt|allowed input) length/,
    /(greater|longer) than the (model'?s )?context length/,
    /configured context size is/,
    /input token.{0,40} exceeds?/,
    /(prompt|input) (is )?too long/,
    /prompt exceeds max length/,
    /range of input length should be/,
    /reduce the length of the messages/,
    /exceeded model token limit|token limit exceeded|too many tokens/,
    /exceeds the limit of \d/,
    /\brequest_too_large\b|decoded body exceeds \d/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)
/** Identifies a rate limit without status 429. Its text can resemble an overflow, as in "Too many tokens". */
const THROTTLING_PATTERN = /rate[ _]limit|too many requests|throttl|too many tokens, please wait/i
/** Gemini states a delay even for a model that the account's tier excludes. */
const ZERO_QUOTA_PATTERN = /\blimit: 0(?!\.?\d)/
/** Gemini reports an invalid key with status 400. */
const INVALID_KEY_PATTERN = /api key not valid|pass a valid api key/i
const CONTENT_FILTER_PATTERN = /content exists risk|content[ _](filter|policy)/i
const CONTENT_FILTER_HINT =
  'Its content filter rejected part of the conversation, and will do so again while that text is in the history. ' +
  'Rewind to before it, start a new session, or use another provider.'
export const QUOTA_PATTERN =
  /insufficient[ _](balance|quota|credits?)|exceeded your current quota|(credit|account) balance/i
const REQUEST_ID_HEADERS = ['x-request-id', 'x-deepseek-request-id', 'x-ds-trace-id', 'request-id']
/** For errors inside a stream, which have a type but often no status. */
const STATUS_BY_TYPE: [RegExp, number][] = [
  [/authentication|invalid_api_key|permission/, 401],
  [/rate_limit/, 429],
  [/invalid_request/, 400],
]

interface ErrorReport {
  message: string
  /** The error's `type` and `code`. */
  kind: string
  status: number | undefined
}

/** Creates the error for a provider's error `body`. `status` is absent for an error event inside a stream. */
export function createProviderError(
  endpoint: Endpoint,
  body: string,
  headers: IncomingHttpHeaders,
  status?: number,
): LlmError {
  const report = parseErrorBody(body)
  const providerRetryAfterMs = parseRetryDelayMs(headers, `${report.message} ${body.replaceAll('\\"', '"')}`)
  const code = classifyError({ ...report, status: status ?? report.status }, body, providerRetryAfterMs !== undefined)
  const serverMessage = sanitizeServerText(endpoint, report.message)
  const lines = [
    `${endpoint.name} ${status ? `answered ${status}` : 'reported an error'}${serverMessage ? `: ${serverMessage}` : '.'}`,
  ]
  if (code === 'AUTH' && endpoint.authHint) lines.push(endpoint.authHint)
  if (code === 'QUOTA') lines.push('The account has run out of balance or quota.')
  if (code === 'CONTENT_FILTER') lines.push(CONTENT_FILTER_HINT)
  if (status === 404) lines.push('Check the base URL and the model id.')

  const requestId = REQUEST_ID_HEADERS.map((name) => headers[name]).find((id) => typeof id === 'string')
  return new LlmError(lines.join('\n'), code, {
    params: { provider: endpoint.name, ...(status && { status }), ...(serverMessage && { detail: serverMessage }) },
    status,
    providerRetryAfterMs,
    providerShouldRetry: parseShouldRetry(headers, status),
    requestId: requestId && sanitizeServerText(endpoint, requestId),
  })
}

/** Prepares server `text` for an error message: redacts `secret`, truncates and escapes control characters. */
export function sanitizeServerText(endpoint: Endpoint, text: string): string {
  return escapeControls(toSingleLine(redactSecrets(endpoint, text), 400))
}

export function redactSecrets({ secret = '', secrets = [] }: Endpoint, text: string): string {
  const redactor = new Redactor()
  for (const value of [secret, ...secrets]) redactor.add(value)
  return redactor.redact(text)
}

/** Whether the body is JSON that holds an error. */
export const hasErrorPayload = (body: string): boolean => Boolean(parseEnvelope(body).error)

function classifyError({ status, kind, message }: ErrorReport, body: string, hasRetryDelay: boolean): string {
  const text = `${kind} ${message}`
  if (status === 429 && ZERO_QUOTA_PATTERN.test(text)) return 'QUOTA'
  // Gemini words a per-minute limit like an exhausted quota.
  if (status === 429 && hasRetryDelay) return 'RATE_LIMIT'
  if (status === 401 || INVALID_KEY_PATTERN.test(text)) return 'AUTH'
  if (status === 402 || QUOTA_PATTERN.test(text)) return 'QUOTA'
  if (status === 429) return 'RATE_LIMIT'
  if (status === 413 || (status === 400 && !body.trim())) return 'CONTEXT_WINDOW_EXCEEDED'
  if (CONTEXT_OVERFLOW_PATTERN.test(text))
    return THROTTLING_PATTERN.test(text) ? 'RATE_LIMIT' : 'CONTEXT_WINDOW_EXCEEDED'
  if (CONTENT_FILTER_PATTERN.test(text)) return 'CONTENT_FILTER'
  if (status === 403) return 'AUTH'
  if (status === 408 || status === 504) return 'TIMEOUT'
  return status === undefined || status >= 500 ? 'SERVER' : 'INVALID_REQUEST'
}

function parseErrorBody(body: string): ErrorReport {
  const envelope = parseEnvelope(body)
  const error = isRecord(envelope.error) ? envelope.error : envelope
  const message = [error.message, envelope.error, envelope.detail].find((text) => typeof text === 'string')
  const kind = [error.type, error.code].filter((value) => typeof value === 'string').join(' ')
  const status = [error.code, error.status].map(Number).find((number) => number >= 400 && number < 600)
  const report = {
    message: message ?? body,
    kind,
    status: status ?? STATUS_BY_TYPE.find(([type]) => type.test(kind))?.[1],
  }
  return isRecord(error.metadata) ? appendUpstreamError(report, error.metadata) : report
}

/** OpenRouter's own message is only "Provider returned error": the cause is in `metadata.raw`. */
function appendUpstreamError(
  report: ErrorReport,
  { raw, provider_name: provider }: Record<string, unknown>,
): ErrorReport {
  const upstream = raw ? parseErrorBody(typeof raw === 'string' ? raw : JSON.stringify(raw)) : undefined
  const detail = [provider, upstream?.message].filter((part) => part && typeof part === 'string').join(': ')
  return {
    message: detail ? `${report.message} (${detail})` : report.message,
    kind: `${report.kind} ${upstream?.kind ?? ''}`,
    status: report.status ?? upstream?.status,
  }
}

/** Gemini wraps its error in a list. */
function parseEnvelope(body: string): Record<string, unknown> {
  const [json] = [parseJson(body)].flat()
  return isRecord(json) ? json : {}
}

/** The headers of a 200 response do not describe an error inside its stream, which has no `status`. */
function parseShouldRetry(headers: IncomingHttpHeaders, status: number | undefined): boolean | undefined {
  const value = headers['x-should-retry']
  return status && (value === 'true' || value === 'false') ? value === 'true' : undefined
}
