import type { LlmFailure } from '@dsh/llm'

/** The result of one check. Only `FAIL` affects the exit code. */
export interface CheckResult {
  status: 'ok' | 'warn' | 'FAIL'
  name: string
  detail: string
  fix?: string
}

type Diagnosis = [name: string, fix: string]

export const TOOL_CALL_FIX =
  'Select a model that supports tools. vLLM needs --enable-auto-tool-choice and --tool-call-parser; llama.cpp needs --jinja.'
export const TOOL_RESULT_FIX =
  "Check that the server's chat template accepts tool results, and that the provider's protocol suits this model."

const KEY: Diagnosis = ['Key', 'Run "dsh auth set <provider>" with a key that has access to this model.']
const CONNECTION: Diagnosis = [
  'Connection',
  "Check the provider's base URL, that the server is running, and HTTPS_PROXY.",
]
const UNAVAILABLE: Diagnosis = [
  'Connection',
  'The provider is overloaded or failing. Retry later, or configure a fallback model.',
]
const STREAMING: Diagnosis = [
  'Streaming',
  'Check that the base URL serves the API, and that no gateway buffers or closes streams.',
]
const MODEL_ID: Diagnosis = [
  'Model id',
  'Pass [provider/]id with an id that the provider lists, and check the base URL.',
]

const DIAGNOSIS_BY_CODE: Record<string, Diagnosis> = {
  MISSING_CREDENTIAL: KEY,
  AUTH: KEY,
  QUOTA: ['Key', "Add credit to the key's account, or select a model that its plan includes."],
  RATE_LIMIT: ['Key', 'The key has reached its rate limit. Retry later.'],
  CERTIFICATE_UNTRUSTED: ['Connection', "Set NODE_EXTRA_CA_CERTS to the certificate authority's PEM file."],
  CERTIFICATE_INVALID: CONNECTION,
  CONNECTION_REFUSED: CONNECTION,
  PROXY: CONNECTION,
  NO_ADAPTER: MODEL_ID,
  CONTEXT_WINDOW_EXCEEDED: ['Window', "Raise the server's context length, or lower maxTokens for this model."],
}

// Servers have no common error codes for these two causes.
const TOOL_ERROR_PATTERN = /(?<![a-z])(tool|function)/i
const MODEL_ERROR_PATTERN = /(unknown|invalid|unsupported|valid|such) model|model.{0,100}(not (be )?found|not exist)/i

/** Attributes `failure` to one check. `isReplay` is true for the request that contains the tool result. */
export function diagnoseFailure(failure: LlmFailure, isReplay = false): CheckResult {
  const [name, fix] = DIAGNOSIS_BY_CODE[failure.code] ?? diagnoseResponse(failure, isReplay)
  return { status: 'FAIL', name, detail: failure.message, fix }
}

function diagnoseResponse({ code, status, params }: LlmFailure, isReplay: boolean): Diagnosis {
  if (code === 'TIMEOUT') return CONNECTION
  // A socket error has a `host` parameter; a stream that ended early has none.
  if (code === 'TRANSPORT') return params?.host ? CONNECTION : STREAMING
  if (status && status > 500) return UNAVAILABLE
  if (isReplay) return ['Tool result', TOOL_RESULT_FIX]
  const serverMessage = String(params?.detail ?? '')
  if (MODEL_ERROR_PATTERN.test(serverMessage)) return MODEL_ID
  if (TOOL_ERROR_PATTERN.test(serverMessage)) return ['Tool call', TOOL_CALL_FIX]
  if (status === 404) return MODEL_ID
  if (status === undefined || /\bstream/i.test(serverMessage)) return STREAMING
  if (status < 400) return CONNECTION
  return status === 500 ? UNAVAILABLE : ['Request', "Correct the provider's settings that the message names."]
}
