import { type Block, type Chunk, LlmError, CONTEXT_OVERFLOW_PATTERN, QUOTA_PATTERN } from '@dsh/llm'
import { takeHead } from '@dsh/util'

export * from '@dsh/llm'
export { errorChain } from '@dsh/util'
export {
  brandId as CallId,
  brandId as MessageId,
  brandId as ProviderRequestId,
  brandId as ReasoningEffortId,
} from './brand.ts'
export { resolveRetryPolicy } from './retry-policy.ts'

export const CONTEXT_WINDOW_EXCEEDED_CODE = 'CONTEXT_WINDOW_EXCEEDED'
export const EMPTY_RESPONSE_CODE = 'EMPTY_RESPONSE'
export const INVALID_CREDENTIAL_CODE = 'INVALID_CREDENTIAL'
export const QUOTA_EXCEEDED_CODE = 'QUOTA'

const SUMMARY_LENGTH = 120

export const attributionHeaders = (): Record<string, string> => ({ 'user-agent': 'dsh' })

export const isQuotaExceededError = (text: string): boolean => QUOTA_PATTERN.test(text)

export const isContextWindowExceededError = (text: string): boolean => CONTEXT_OVERFLOW_PATTERN.test(text)

export function contentHasImage(blocks: readonly Block[]): boolean {
  return blocks.some(
    (block) => block.type === 'image' || (block.type === 'tool-result' && contentHasImage(block.content)),
  )
}

/** Whether `chunk` contains model output. */
export function isTokenDelta(chunk: Chunk): boolean {
  if (chunk.type === 'tool-call-delta') return Boolean(chunk.argumentsDelta || chunk.name)
  return (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') && chunk.text !== ''
}

/** Returns the trimmed key. `owner` and `ref` are used only in the error message. */
export function assertUsableApiKey(raw: string, owner: string, ref: string): string {
  const key = raw.trim()
  if (/^[!-~]+$/.test(key)) return key
  const reason = key ? 'contains whitespace or an invalid character' : 'is empty'
  throw new LlmError(`${owner}: the key in ${ref} ${reason}. Copy it again.`, INVALID_CREDENTIAL_CODE)
}

export function boundContextSummary(text: string): string {
  return text.length > SUMMARY_LENGTH ? `${takeHead(text, SUMMARY_LENGTH - 1)}…` : text
}
