import type { StepPayload } from '@dsh/agent'
import { createToolResultMessage, parseToolArguments, type ToolCallBlock } from '@dsh/llm'
import type { ToolRun } from '@dsh/tools'
import type { Runtime } from './runtime.ts'

/**
 * Runs the tool calls in `blocks` and logs each result. Adjacent concurrency-safe calls run concurrently and others run
 * exclusively; policy and logging follow the order of `blocks`. Resolves to whether a tool called `concludeTurn`.
 */
export async function runCalls(
  runtime: Runtime,
  stepContext: StepPayload,
  blocks: readonly ToolCallBlock[],
): Promise<boolean> {
  const { tools, maxParallelCalls } = runtime
  const { agent, turn, step, signal } = stepContext
  const pendingCalls: { callId: string; run: ToolRun; body: Promise<void> }[] = []
  let concluded = false

  async function drainCalls(maxPendingCount: number): Promise<void> {
    while (pendingCalls.length > maxPendingCount) {
      const { callId, run, body } = pendingCalls.shift()!
      await body
      const result = await run.finish()
      const message = createToolResultMessage(callId, result.content, result.isError)
      const error = result.isError ? result.error.info : undefined
      agent.session.append('tool/result', { turn, step, message, error, meta: result.meta }, { surfaceOp: 'append' })
      // Queued in the inbox, so that a context message is never logged between the tool calls and their results.
      for (const context of result.additionalContexts ?? []) agent.inject(context)
      concluded ||= !result.isError && result.concludesTurn === true
    }
  }

  for (const { id: callId, name, arguments: text } of blocks) {
    const call = { callId, name, arguments: parseToolArguments(text), signal, agent }
    const maxOverlapCount = tools.isConcurrencySafe(call) ? maxParallelCalls - 1 : 0
    await drainCalls(maxOverlapCount)
    agent.session.append('tool/call', { turn, step, callId, name, arguments: text })
    const run = tools.prepare(call)
    await run.admit()
    pendingCalls.push({ callId, run, body: run.dispatch() })
    if (!maxOverlapCount) await drainCalls(0)
  }
  await drainCalls(0)
  return concluded
}
