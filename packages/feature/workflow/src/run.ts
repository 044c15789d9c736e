import { createTextBlock, getText } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import type {} from '@dsh/subagent'
import { getErrorCode, getErrorMessage, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Limits } from './engine.ts'
import { createGlobalsSource } from './globals.ts'
import type { WorkflowRequest, WorkflowResult } from './index.ts'

/** Added to the wall-clock timeout per agent, since each awaited agent adds to the script's measured time. */
const TIMEOUT_MS_PER_AGENT = 10_000
const BASE_TIMEOUT_MS = 600_000
const MAX_LABEL = 100

const AgentCall = z.object({
  prompt: z.string().trim().min(1),
  /** The title from the script's latest `phase()` call. */
  phase: z.string().optional(),
  options: z.strictObject({
    label: z.string().optional(),
    phase: z.string().optional(),
    schema: z.record(z.string(), z.unknown()).optional(),
    model: z.string().min(1).optional(),
  }),
})

/** A result, or a note with the reason for its absence. */
type CallResult = { value: unknown } | { note: string }

/** One script and its agents. */
export class WorkflowRun {
  private readonly ctx: Context
  private readonly request: WorkflowRequest
  private readonly limits: Limits
  /** Its abort reason is the message of an error that the script must not catch. */
  private readonly fatalController = new AbortController()
  private requestedCount = 0
  private startedCount = 0
  private hasAnswers = false
  /** The number of agents rejected by the turn's `maxTotal`, and the error message. */
  private readonly rejected = { count: 0, reason: '' }

  constructor(ctx: Context, request: WorkflowRequest, limits: Limits) {
    this.ctx = ctx
    this.request = request
    this.limits = limits
  }

  async complete(): Promise<WorkflowResult> {
    const { script, args, cwd, policy, signal, onOutput } = this.request
    const { output, value, failure, abandonedCalls } = await this.ctx.codeRuntime.run({
      code: script,
      cwd,
      policy,
      globals: createGlobalsSource(args, this.limits.maxItems),
      bind: (name, argument, callSignal) => this.handleCall(name, argument, callSignal),
      signal: AbortSignal.any([signal, this.fatalController.signal]),
      wallMs: BASE_TIMEOUT_MS + this.limits.maxAgents * TIMEOUT_MS_PER_AGENT,
      onOutput,
    })
    const report = { output, agentsStarted: this.startedCount }
    if (signal.aborted) return { ...report, stopReason: 'cancelled', error: 'the workflow was cancelled' }
    const { count, reason } = this.rejected
    if (count)
      report.output += `[The result is incomplete. Agents that returned null without starting: ${count}. ${reason}]\n`
    const error = (this.fatalController.signal.reason as string | undefined) ?? failure?.message
    if (error !== undefined) return { ...report, stopReason: 'error', error }
    if (abandonedCalls) report.output += `[Agents that were cancelled, as the script did not wait: ${abandonedCalls}]\n`
    return { ...report, stopReason: 'completed', value }
  }

  private async handleCall(name: string, argument: unknown, callSignal: AbortSignal): Promise<CallResult> {
    try {
      if (name !== 'agent') throw new Error(String(argument))
      const { data, error } = AgentCall.safeParse(argument)
      if (error) throw new Error(`agent(prompt, options) has invalid arguments: ${formatIssues(error)}`)
      const { maxAgents } = this.limits
      if (++this.requestedCount > maxAgents) throw new Error(`a workflow may start at most ${maxAgents} agents`)
      return await this.runAgent(data, callSignal)
    } catch (error) {
      // Aborting would discard completed answers. Before there are any, it avoids further cost.
      if (getErrorCode(error) === 'MAX_TOTAL' && this.hasAnswers) {
        this.rejected.count++
        this.rejected.reason = getErrorMessage(error)
      } else if (!callSignal.aborted) this.fatalController.abort(getErrorMessage(error))
      return { value: null }
    }
  }

  private async runAgent(call: z.output<typeof AgentCall>, signal: AbortSignal): Promise<CallResult> {
    signal.throwIfAborted()
    const { parent, onAgentStart, onAgentEnd } = this.request
    const { schema, model, phase = call.phase } = call.options
    // A script can read files, so `prompt` may contain a secret.
    const prompt = redactSecrets(this.ctx, call.prompt)
    const label = toSingleLine(redactSecrets(this.ctx, call.options.label || prompt), MAX_LABEL)
    // This waits while too many subagents are running.
    const child = await this.ctx.subagents.start(this.limits.provider, {
      prompt: [createTextBlock(prompt)],
      parent,
      signal,
      label,
      outputSchema: schema,
      agentOptions: model ? { model } : undefined,
    })
    const index = this.startedCount++
    let stopReason = 'error'
    try {
      onAgentStart?.({
        index,
        childId: child.id,
        label,
        phase: phase && toSingleLine(redactSecrets(this.ctx, phase), MAX_LABEL),
      })
      const result = await child.result
      const value = schema ? result.structured : getText(result.output)
      stopReason = result.stopReason === 'completed' && value === undefined ? 'no-result' : result.stopReason
      this.hasAnswers ||= stopReason === 'completed'
      return stopReason === 'completed'
        ? { value }
        : { note: `[The agent "${label}" returned null: ${result.diagnostic ?? stopReason}]` }
    } finally {
      await child.dispose().finally(() => onAgentEnd?.({ index, stopReason }))
    }
  }
}

function formatIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')
}
