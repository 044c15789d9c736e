import { CodedError, errorChain, isRecord } from '@dsh/util'
import type { LlmFailure } from './stream.ts'

export interface LlmErrorOptions extends Omit<LlmFailure, 'message' | 'code'> {
  cause?: unknown
}

/** What an adapter throws. Callers of `ctx.llm.stream` get its `failure` in the `finish` chunk. */
export class LlmError extends CodedError {
  readonly failure: LlmFailure

  // `message` is the first parameter, unlike in other coded errors, for compatibility with published bundles.
  constructor(message: string, code: string, { cause, ...details }: LlmErrorOptions = {}) {
    super(code, message, { cause, params: details.params })
    this.failure = { ...details, message, code }
  }
}

export function toFailure(error: unknown): LlmFailure {
  if (isRecord(error) && isRecord(error.failure)) return error.failure as unknown as LlmFailure
  return { message: errorChain(error), code: error instanceof CodedError ? error.code : 'UNKNOWN' }
}
