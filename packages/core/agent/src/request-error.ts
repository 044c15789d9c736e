import { LlmError, type LlmFailure, type RetryPolicy } from '@dsh/llm'
import { createEventFilter } from '@dsh/boot'
import type { Context } from 'cordis'
import type { RequestErrorDecision, StepPayload } from './agent.ts'

export interface FailedRequest extends StepPayload {
  provider: string
  model: string
  failure: LlmFailure
  retryPolicy: RetryPolicy
  /** Counts from 1 within the step. */
  attempt: number
}

/** Resolves if an `agent/request-error` listener returns `retry`. Otherwise throws the failure as an `LlmError`. */
export async function retryOrThrow(
  ctx: Context,
  failedRequest: FailedRequest,
): Promise<NonNullable<RequestErrorDecision>> {
  const { agent, signal, failure } = failedRequest
  const decision = await ctx.waterfall(
    createEventFilter(agent),
    'agent/request-error',
    failedRequest,
    async () => undefined,
  )
  signal.throwIfAborted()
  if (decision?.kind !== 'retry') throw new LlmError(failure.message, failure.code, failure)
  return decision
}
