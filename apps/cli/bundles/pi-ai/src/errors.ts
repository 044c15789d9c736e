import { createProviderError, type Endpoint, LlmError } from '@dsh/llm'
import type { AssistantMessage } from '@earendil-works/pi-ai'
import { isContextOverflow } from '@earendil-works/pi-ai/utils/overflow'
import { isRetryableAssistantError } from '@earendil-works/pi-ai/utils/retry'

/** pi-ai reports most failures only as text, in which the SDKs put the status first. */
const STATUS_PATTERN = /^(?:[\w ]{0,40}\()?([45]\d\d)\b/
const THROTTLING_PATTERN = /^Throttling error/
const CONTENT_FILTER_PATTERN = /guardrail|content_filter|refusal|safety/i

/** Converts a failed `reply` to an error with the code that selects a retry, a compaction or neither. */
export function toLlmError(reply: AssistantMessage, endpoint: Endpoint): LlmError {
  const { errorMessage = '', rawStopReason = '' } = reply
  const status = findStatus(reply)
  const error = createProviderError(endpoint, errorMessage, {}, status)
  const withCode = (code: string): LlmError => new LlmError(error.message, code, error.failure)

  if (CONTENT_FILTER_PATTERN.test(rawStopReason)) return withCode('CONTENT_FILTER')
  if (THROTTLING_PATTERN.test(errorMessage)) return withCode('RATE_LIMIT')
  if (error.code !== 'RATE_LIMIT' && isContextOverflow(reply)) return withCode('CONTEXT_WINDOW_EXCEEDED')
  // `SERVER` is the default for an error without a status, which may also be a configuration error.
  if (!status && error.code === 'SERVER' && !isRetryableAssistantError(reply)) return withCode('INVALID_REQUEST')
  return error
}

function findStatus({ diagnostics = [], errorMessage = '' }: AssistantMessage): number | undefined {
  const candidates = [...diagnostics.map(({ details }) => details?.status), STATUS_PATTERN.exec(errorMessage)?.[1]]
  return candidates.map(Number).find((status) => status >= 400)
}
