import { createTextBlock, getText, type Message } from '@dsh/llm'
import { createEventFilter, type Notify } from '@dsh/boot'
import type {} from '@dsh/settings'
import { abandonOnAbort, isRawInteger, isRecord, MAX_TIMER_MS, freezeJson } from '@dsh/util'
import type { Context } from 'cordis'
import { requestApproval } from './approval.ts'
import { normalizeArguments } from './arguments.ts'
import {
  RUN_CODE,
  type PostExecuteDecision,
  type PreExecuteDecision,
  type ToolCall,
  type ToolDefinition,
  type ToolExecution,
  type ToolGuard,
  type ToolResult,
} from './definition.ts'
import { createErrorResult, freezeResult, ToolError, createValueResult } from './result.ts'

declare module 'cordis' {
  interface Events {
    /** Waterfall that allows a call, denies it or requests user approval. */
    'tools/pre-execute'(exec: ToolExecution, next: () => Promise<PreExecuteDecision>): Promise<PreExecuteDecision>
    /** Waterfall around the tool's body. A listener may swap `exec.signal`. */
    'tools/execute'(exec: ToolExecution, next: () => Promise<ToolResult>): Promise<ToolResult>
    /** Waterfall that accepts, rewrites or blocks a result. It also sees errors and denials. */
    'tools/post-execute'(
      exec: ToolExecution,
      result: ToolResult,
      next: () => Promise<PostExecuteDecision>,
    ): Promise<PostExecuteDecision>
    /** Waterfall that rewrites the whole result, including `meta` and `error`, after every other stage. */
    'tools/finalize'(exec: ToolExecution, next: () => Promise<ToolResult>): Promise<ToolResult>
    /** A running call's output so far. */
    'tools/progress'(exec: ToolExecution, text: string): void
    /** The final, frozen result. */
    'tools/result'(exec: ToolExecution, result: ToolResult): void
  }
}

const createNotStartedError = (): Error =>
  new ToolError('ABORTED_BEFORE_DISPATCH', 'the call was cancelled before it started')

/** The registry state captured when a call starts. */
export interface PipelineContext {
  ctx: Context
  notify: Notify
  tools: ReadonlyMap<string, ToolDefinition>
  isCodeOnly: boolean
  getGuards(): Iterable<ToolGuard>
}

/**
 * One call, in three phases, none of which rejects: every failure becomes an error result.
 * The phases are separate so that a scheduler can run tool bodies concurrently while policy runs in call order.
 */
export class ToolRun {
  /** Names the arguments that were not applied as they were sent. It is the last block of the result. */
  argumentNotice: string | undefined
  private readonly exec: ToolExecution
  private readonly tool: ToolDefinition | undefined
  private readonly pipelineContext: PipelineContext
  private readonly callerSignal: AbortSignal
  private readonly deferred: Message[] = []
  private concludesTurn = false
  private result: ToolResult | undefined

  constructor(call: ToolCall, pipelineContext: PipelineContext) {
    this.pipelineContext = pipelineContext
    this.tool = pipelineContext.tools.get(call.name)
    this.callerSignal = call.signal
    this.exec = {
      ...call,
      token: Symbol(call.name),
      rootCallId: call.rootCallId ?? call.callId,
      deferContext: (message) => void this.deferred.push(message),
      progress: (text) => {
        const output = pipelineContext.ctx.get('credentials')?.redactor.redactIncomplete(text) ?? text
        pipelineContext.notify(call.agent, 'tools/progress', this.exec, output)
      },
      concludeTurn: () => void (this.concludesTurn = true),
    }
  }

  /** Validation, policy, approval and guards. */
  async admit(): Promise<void> {
    try {
      this.callerSignal.throwIfAborted()
      this.validateCall()
      const denial = (await abandonOnAbort(this.callerSignal, this.runPreExecute())) ?? this.runGuards()
      this.callerSignal.throwIfAborted()
      if (denial !== undefined) throw new ToolError('DENIED', denial)
    } catch (error) {
      this.result = createErrorResult(this.callerSignal.aborted ? createNotStartedError() : error)
    }
  }

  /** Executes the tool, unless `admit` produced an error result. */
  async dispatch(): Promise<void> {
    const { exec, pipelineContext } = this
    try {
      this.result ??= await pipelineContext.ctx.waterfall(createEventFilter(exec.agent), 'tools/execute', exec, () =>
        this.executeTool(),
      )
    } catch (error) {
      this.result = createErrorResult(error)
    }
  }

  /** Runs `tools/post-execute`, `finalizeContent` and `tools/finalize`, then emits `tools/result`. */
  async finish(): Promise<ToolResult> {
    let result: ToolResult
    try {
      result = await this.runPostExecute(freezeResult(this.result!))
      result = { ...result, content: this.tool?.finalizeContent?.(this.exec, result) ?? result.content }
    } catch (error) {
      result = createErrorResult(error)
    }
    result = freezeResult(result)
    if (this.argumentNotice)
      result = freezeJson({ ...result, content: [...result.content, createTextBlock(this.argumentNotice)] })
    result = await this.finalizeResult(result)
    this.pipelineContext.notify(this.exec.agent, 'tools/result', Object.freeze(this.exec), result)
    return result
  }

  private validateCall(): void {
    const { exec, tool } = this
    const { args, notices, errors } = normalizeArguments(tool, exec.arguments)
    Object.defineProperty(exec, 'arguments', { value: freezeJson(args), writable: false })
    if (notices.length) this.argumentNotice = `\n[${exec.name}: ${notices.join(' ')}]`
    if (!tool) {
      throw new ToolError(
        'UNKNOWN_TOOL',
        `there is no tool "${exec.name}". Tools: ${[...this.pipelineContext.tools.keys()].join(', ')}`,
      )
    }
    if (this.pipelineContext.isCodeOnly && exec.agent && !exec.parent && exec.name !== RUN_CODE) {
      throw new ToolError(
        'CODE_ONLY',
        `"${exec.name}" cannot be called directly. Call ${RUN_CODE} with: return await tools["${exec.name}"]({ … })`,
      )
    }
    const errorMessage =
      isRecord(args) && !isRawInteger(args)
        ? errors.join('; ') || tool.checkArguments?.(exec.arguments)
        : 'they must be one complete JSON object'
    if (errorMessage) throw new ToolError('INVALID_ARGS', `invalid arguments: ${errorMessage}`)
  }

  /** The reason for a denial, if there is one. */
  private async runPreExecute(): Promise<string | undefined> {
    const { exec } = this
    const { ctx } = this.pipelineContext
    const getDefaultDecision = async (): Promise<PreExecuteDecision> => ({ kind: 'allow' })
    const decision = await ctx.waterfall(createEventFilter(exec.agent), 'tools/pre-execute', exec, getDefaultDecision)
    if (!isRecord(decision))
      throw new TypeError('a tools/pre-execute listener returned no decision. It must return one, or next()')
    if (decision.kind === 'allow') return undefined
    if (decision.kind !== 'ask') return decision.reason || 'the call was denied'

    const { reason, reasonTexts } = decision
    const outcome = await requestApproval(ctx, exec, { reason, reasonTexts })
    if (outcome === 'allowed-once') return undefined
    const denial =
      outcome === 'rejected' ? 'the user rejected this call' : 'this call requires approval, which was not granted'
    return reason ? `${denial}: ${reason}` : denial
  }

  private runGuards(): string | undefined {
    for (const guard of this.pipelineContext.getGuards()) {
      const denial: unknown = guard(this.exec)
      if (typeof denial === 'string') return denial
      if (denial instanceof Promise) return 'a guard returned a promise, but guards must be synchronous'
    }
    return undefined
  }

  private async executeTool(): Promise<ToolResult> {
    const { exec, callerSignal } = this
    const tool = this.tool!
    // A `tools/execute` listener may have replaced `exec.signal`, but `callerSignal` must still abort the call.
    const signals = new Set([exec.signal, callerSignal])
    const timeout =
      tool.timeoutMs === undefined ? undefined : AbortSignal.timeout(Math.min(Math.ceil(tool.timeoutMs), MAX_TIMER_MS))
    if (timeout) signals.add(timeout)
    if (signals.size > 1) exec.signal = AbortSignal.any([...signals])

    if (callerSignal.aborted) return createErrorResult(createNotStartedError())
    try {
      const result = createValueResult(
        tool,
        exec.arguments,
        await abandonOnAbort(exec.signal, tool.execute(exec.arguments, exec)),
      )
      return this.concludesTurn && !result.isError ? { ...result, concludesTurn: true } : result
    } catch (error) {
      if (callerSignal.aborted)
        return createErrorResult(new ToolError('ABORTED', 'the call was cancelled while it ran'))
      if (timeout?.aborted)
        return createErrorResult(new ToolError('TOOL_TIMEOUT', `the call timed out after ${tool.timeoutMs} ms`))
      return createErrorResult(error)
    }
  }

  private async runPostExecute(result: ToolResult): Promise<ToolResult> {
    const { exec, pipelineContext } = this
    const getDefaultDecision = async (): Promise<PostExecuteDecision> => ({ kind: 'accept' })
    const decision = await pipelineContext.ctx.waterfall(
      createEventFilter(exec.agent),
      'tools/post-execute',
      exec,
      result,
      getDefaultDecision,
    )
    if (!isRecord(decision))
      throw new TypeError('a tools/post-execute listener returned no decision. It must return one, or next()')
    const contexts = [...(result.additionalContexts ?? []), ...this.deferred, ...(decision.additionalContexts ?? [])]
    return { ...this.applyDecision(result, decision), additionalContexts: contexts.length ? contexts : undefined }
  }

  private async finalizeResult(result: ToolResult): Promise<ToolResult> {
    const { exec, pipelineContext } = this
    try {
      const finalResult = await pipelineContext.ctx.waterfall(
        createEventFilter(exec.agent),
        'tools/finalize',
        exec,
        async () => result,
      )
      return finalResult === result ? result : freezeResult(finalResult)
    } catch (error) {
      return freezeResult(createErrorResult(error))
    }
  }

  private applyDecision(result: ToolResult, decision: PostExecuteDecision): ToolResult {
    if (decision.kind === 'block') {
      return { isError: true, error: { message: getText(decision.feedback) }, content: decision.feedback }
    }
    if (decision.value === undefined) return { ...result, content: decision.content ?? result.content }
    if (decision.content || result.isError) {
      throw new TypeError(
        'tools/post-execute may replace the value only of a successful call, and not with its content',
      )
    }
    return { ...result, ...createValueResult(this.tool!, this.exec.arguments, decision.value) }
  }
}
