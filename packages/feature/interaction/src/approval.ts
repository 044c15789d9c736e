import { randomUUID } from 'node:crypto'
import { createEventFilter } from '@dsh/boot'
import type { ApprovalAnswer, ApprovalOutcome, ApprovalRequest } from '@dsh/tools'
import { ABORTED, getErrorMessage, runUntilAborted } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'

export const name = 'approval'

/** Under `never`, every request is rejected without asking. */
export const Config = z.strictObject({ policy: z.enum(['ask', 'never']).default('ask') }).prefault({})

/** Dispatches requests to the `approval/request` listeners, and logs each request with its outcome. */
export function apply(ctx: Context, { policy }: z.output<typeof Config>): void {
  ctx.provide('approval', {
    async request(request) {
      const { agent, toolName, callId, reason } = request
      const id = randomUUID()
      agent.session.append('approval/asked', { id, toolName, callId, reason })
      const outcome = policy === 'never' ? 'rejected' : await resolveRequest(ctx, request)
      agent.session.append('approval/decided', { id, outcome })
      return outcome
    },
  })
}

/** Repeats the request while the user's edited rules are invalid. */
async function resolveRequest(ctx: Context, request: ApprovalRequest): Promise<ApprovalOutcome> {
  const { agent, rules = [], offerSession } = request
  const answer = await dispatchRequest(ctx, rules.length ? { ...request, offerSession: true } : request)
  if (typeof answer === 'string' && answer !== 'allowed-session') return answer
  if (!rules.length) return offerSession ? 'allowed-session' : 'allowed-once'
  try {
    if (answer === 'allowed-session') await ctx.serial('approval/grant', agent.session, rules, 'session')
    else await ctx.serial('approval/grant', agent.session, answer.alwaysAllow, 'always')
    return 'allowed-session'
  } catch (error) {
    const ruleError = getErrorMessage(error)
    // A listener without a user would repeat its answer forever.
    if (ruleError !== request.ruleError) return resolveRequest(ctx, { ...request, ruleError })
    ctx.logger.warn('The call was rejected, because its allow rule cannot be stored: %s', ruleError)
    return 'rejected'
  }
}

/** Fails closed: a listener that throws or returns an unknown answer does not approve. */
async function dispatchRequest(ctx: Context, request: ApprovalRequest): Promise<ApprovalAnswer> {
  try {
    const getDefaultAnswer = async (): Promise<ApprovalAnswer> => 'unavailable'
    const answer = await runUntilAborted(request.signal, () =>
      ctx.waterfall(createEventFilter(request.agent), 'approval/request', request, getDefaultAnswer),
    )
    return answer === ABORTED ? 'cancelled' : isValidAnswer(answer) ? answer : 'unavailable'
  } catch (error) {
    ctx.logger.error(error)
    return 'unavailable'
  }
}

function isValidAnswer(answer: unknown): answer is ApprovalAnswer {
  if (typeof answer === 'string') return ['allowed-once', 'allowed-session', 'rejected', 'cancelled'].includes(answer)
  return z.object({ alwaysAllow: z.array(z.string()).min(1) }).safeParse(answer).success
}
