import { countPromptTokens } from '@dsh/llm'
import { addEventUsage, NO_USAGE } from '@dsh/session'
import type { ReachedLimit } from '@dsh/util'
import type { Agent } from './agent.ts'

const UNKNOWN_COST_REASON = "the cost limit cannot be enforced, because this model's prices or usage are not known"

export interface Limits {
  maxSteps?: number
  /** Input and output together, cached input included. */
  maxTokens?: number
  maxCostUsd?: number
  timeoutMs?: number
}

/**
 * Cancels `agent` with the cause `limit` when it reaches one of `limits`, measured from this call.
 * Steps, tokens and cost are checked before each step, so the step that exceeds a limit still finishes.
 */
export function enforceLimits(agent: Agent, limits: Limits): void {
  const { maxSteps = Infinity, maxTokens = Infinity, maxCostUsd = Infinity, timeoutMs } = limits
  const cancelAtLimit = (kind: ReachedLimit['kind'], value: number, label: string): void =>
    agent.cancel({ kind: 'limit', reason: `the limit of ${label} was reached`, limit: { kind, value } })
  let stepCount = 0
  let usage = NO_USAGE

  function checkUsageLimits(): void {
    if (countPromptTokens(usage) + usage.outputTokens >= maxTokens)
      cancelAtLimit('tokens', maxTokens, `${maxTokens} tokens`)
    else if ((usage.costUsd ?? 0) >= maxCostUsd) cancelAtLimit('costUsd', maxCostUsd, `$${maxCostUsd}`)
    else if (stepCount && maxCostUsd < Infinity && usage.costUsd === undefined)
      agent.cancel({ kind: 'limit', reason: UNKNOWN_COST_REASON })
  }

  agent.ctx.on('session/event', (session, event) => {
    if (session !== agent.session) return
    if (event.type === 'step/start') stepCount++
    usage = addEventUsage(usage, event)
    // Subagent usage within a single step is unbounded, so check it immediately.
    if (event.type === 'usage/spent' && event.data.purpose === 'subagent') checkUsageLimits()
  })
  agent.ctx.on(
    'agent/pre-step',
    async ({ signal }, next) => {
      if (stepCount >= maxSteps) cancelAtLimit('steps', maxSteps, `${maxSteps} ${maxSteps === 1 ? 'step' : 'steps'}`)
      else checkUsageLimits()
      return signal.aborted ? { kind: 'reject' } : next()
    },
    { prepend: true },
  )
  if (timeoutMs === undefined) return
  agent.ctx.effect(() => {
    const timer = setTimeout(() => cancelAtLimit('seconds', timeoutMs / 1000, `${timeoutMs / 1000} s`), timeoutMs)
    return () => clearTimeout(timer)
  })
}
