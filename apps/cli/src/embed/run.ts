import {
  getEndedCall,
  getStartedCall,
  formatReason,
  handleRequests,
  runTask,
  SessionController,
  type ApprovalPrompt,
} from '@dsh/chat'
import { parseToolArguments, getText } from '@dsh/llm'
import { addEventUsage, NO_USAGE, type SessionEvent } from '@dsh/session'
import { CodedError, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import type { ApprovalRequest, Result, RunOptions, TaskEvent } from './api.ts'

/** Runs `task` for an embedding program. Both `controller` and `options.signal` cancel it. */
export async function runEmbeddedTask(
  ctx: Context,
  task: string,
  options: RunOptions,
  controller: AbortController,
): Promise<Result> {
  const { onEvent, approve, limits, cwd } = options
  const signal = AbortSignal.any([controller.signal, ...(options.signal ? [options.signal] : [])])
  const callbackErrors: unknown[] = []
  let isFinished = false

  /** If `callback` throws, cancels the task and records the error, so that the run rejects with it. */
  async function invokeCallback<T>(callback: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await callback()
    } catch (error) {
      if (isFinished && !signal.aborted)
        ctx.logger.warn('A callback failed after its task had ended: %s', getErrorMessage(error))
      // After cancellation, a callback may abort by throwing.
      if (!signal.aborted) callbackErrors.push(error)
      controller.abort()
      return undefined
    }
  }

  function emitEvent(event: TaskEvent | undefined): void {
    if (event && !callbackErrors.length) void invokeCallback(() => onEvent?.(event))
  }

  const chat = await new SessionController(ctx).open({ ...options, cwd: cwd ?? process.cwd() })
  try {
    const { id: sessionId, header } = chat.agent.session
    if (cwd && header.cwd !== cwd)
      throw new CodedError('INVALID_OPTIONS', `options.cwd: this session works in ${header.cwd}, so omit it`)
    handleRequests(chat.agent.ctx, {
      async requestApproval(prompt) {
        const request = toApprovalRequest(prompt, signal)
        if (!approve)
          ctx.logger.warn('A %s call was denied, as the task has no "approve". %s', request.tool, request.reason)
        return (await invokeCallback(() => approve?.(request))) === true ? 'allowed-once' : 'rejected'
      },
    })
    emitEvent({ type: 'start', sessionId })
    const { reason, text, usage, errorMessage, code } = await runTask(ctx, chat, {
      prompt: task,
      limits,
      signal,
      onEvent: onEvent && ((event) => emitEvent(toTaskEvent(event))),
    })
    isFinished = true
    if (callbackErrors.length) throw callbackErrors[0]
    return { sessionId, reason, text, usage, ...(errorMessage && { error: { message: errorMessage, code } }) }
  } finally {
    await chat.close()
  }
}

function toApprovalRequest(prompt: ApprovalPrompt, taskSignal: AbortSignal): ApprovalRequest {
  const { toolName: tool, args, isSubagent, signal = taskSignal } = prompt
  return { tool, input: args && parseToolArguments(args), reason: formatReason(prompt), isSubagent, signal }
}

function toTaskEvent(event: SessionEvent): TaskEvent | undefined {
  if (event.type === 'assistant/chunk') {
    const { chunk } = event.data
    if (chunk.type === 'text-delta') return { type: 'text', text: chunk.text }
    return chunk.type === 'reasoning-delta' ? { type: 'reasoning', text: chunk.text } : undefined
  }
  if (event.type === 'llm/retry')
    return { type: 'retry', error: event.data.failure.message, delayMs: event.data.delayMs }
  if (event.type === 'llm/fallback')
    return { type: 'retry', error: event.data.failure.message, delayMs: 0, fallbackModel: event.data.to }
  const call = getStartedCall(event)
  if (call) return { type: 'tool-call', ...call }
  const result = getEndedCall(event)
  if (result) return { type: 'tool-result', id: result.id, output: getText(result.content), isError: result.isError }
  const usage = addEventUsage(NO_USAGE, event)
  return usage === NO_USAGE ? undefined : { type: 'usage', usage }
}
