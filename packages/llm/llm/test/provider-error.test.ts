import { expect, test } from 'vitest'
import { createProviderError } from '../src/index.ts'

const ENDPOINT = { name: 'Example', url: new URL('http://127.0.0.1/'), headers: {}, secret: 'sk-secret-0123456789' }
const QUOTA_MESSAGE = 'You exceeded your current quota.'
const RETRY_INFO = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '11s' }]

const createFailure = (status, error, headers = {}) =>
  createProviderError(ENDPOINT, JSON.stringify([{ error }]), headers, status).failure

test.each([
  [{}, { 'retry-after': '2' }, 2000],
  [{}, { 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
  [{}, { 'retry-after': '2', 'retry-after-ms': 'invalid' }, 2000],
  [{ details: RETRY_INFO }, {}, 11_000],
  [{ details: RETRY_INFO, message: `${QUOTA_MESSAGE} limit: 10. Please retry in 11.66s.` }, {}, 11_660],
  [{ message: 'Please try again in 1m30.5s.' }, {}, 90_500],
  [{ message: 'Please try again in 20ms.' }, {}, 20],
  [{ message: 'Please retry after 6 seconds.' }, {}, 6000],
  [{ metadata: { raw: JSON.stringify({ error: { details: RETRY_INFO } }) } }, {}, 11_000],
])('a 429 with %j and headers %j is a rate limit of %d ms', (error, headers, providerRetryAfterMs) => {
  const failure = createFailure(429, { message: QUOTA_MESSAGE, ...error }, headers)
  expect(failure).toMatchObject({ code: 'RATE_LIMIT', providerRetryAfterMs })
})

test.each([QUOTA_MESSAGE, 'Quota exceeded, limit: 0, model: pro. Please retry in 3s.'])(
  'a 429 with "%s" is an exhausted quota',
  (message) => expect(createFailure(429, { message }).code).toBe('QUOTA'),
)

test.each([
  'Prompt too long',
  'Prompt exceeds max length',
  'Range of input length should be [1, 30720]',
  'Your request exceeded model token limit: 262144',
  'invalid params, context window exceeds limit',
  'Please reduce the length of the messages or completion',
  "The input (9 tokens) is longer than the model's context length (8 tokens).",
  'Input is too long for requested model.',
  'prompt token count of 9 exceeds the limit of 8',
  'Context Window exceeded for given call.',
  'Input length 9 exceeds the maximum allowed input length of 8 tokens.',
  'Prompt has 9 tokens, but the configured context size is 8 tokens',
  'too large for model with 8 maximum context length',
  'model_context_window_exceeded',
  'decoded body exceeds 50331648 bytes',
  'request_too_large',
  'Too many tokens',
  'Token limit exceeded',
])('"%s" is an overflow, except with status 429', (message) => {
  const codes = [400, 500, 429].map((status) => createFailure(status, { message }).code)
  expect(codes).toEqual(['CONTEXT_WINDOW_EXCEEDED', 'CONTEXT_WINDOW_EXCEEDED', 'RATE_LIMIT'])
})

test('throttling that resembles an overflow is a rate limit', () => {
  expect(createFailure(400, { message: 'Throttling error: Too many tokens.' }).code).toBe('RATE_LIMIT')
})

test("OpenRouter's upstream error is classified, redacted and displayed", () => {
  const raw = JSON.stringify({ error: { message: `prompt is too long for ${ENDPOINT.secret}` } })
  const failure = createFailure(400, { message: 'Provider returned error', metadata: { raw, provider_name: 'Vertex' } })
  expect(failure.code).toBe('CONTEXT_WINDOW_EXCEEDED')
  expect(failure.message).toContain('Provider returned error (Vertex: prompt is too long for')
  expect(JSON.stringify(failure)).not.toContain(ENDPOINT.secret)
})

test.each([
  [500, 'false', false],
  [409, 'true', true],
  [undefined, 'false', undefined],
])('status %s with x-should-retry %s sets providerShouldRetry to %s', (status, header, expected) => {
  expect(createFailure(status, {}, { 'x-should-retry': header }).providerShouldRetry).toBe(expected)
})
