import { createTextBlock, getText, type Block } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import { RUN_CODE, ToolError, type ToolCall, type ToolExecution, type ToolRun } from '@dsh/tools'
import { takeHead, parseJson } from '@dsh/util'
import type { Context } from 'cordis'
import type {} from './index.ts'

/** Maximum logged length of one result's text, because a program may read thousands of files. */
const MAX_LOGGED_LENGTH = 4000

/** Schedules one program's tool calls: consecutive concurrency-safe calls overlap, and others run exclusively. */
export class SubCalls {
  /** The non-text blocks of the results, such as images, which a program cannot forward. */
  readonly blocks: Block[] = []
  private readonly ctx: Context
  private readonly exec: ToolExecution
  private readonly maxParallel: number
  private readonly running = new Set<Promise<unknown>>()
  /** Settles when the next call may be scheduled. */
  private queue: Promise<unknown> = Promise.resolve()
  private callCount = 0

  constructor(ctx: Context, exec: ToolExecution, maxParallel: number) {
    this.ctx = ctx
    this.exec = exec
    this.maxParallel = maxParallel
  }

  /** Resolves to the tool's value, or throws its error. */
  call(name: string, args: unknown, signal: AbortSignal): Promise<unknown> {
    if (name === RUN_CODE) throw new ToolError('UNKNOWN_TOOL', `a program cannot call ${RUN_CODE}`)
    const { agent, callId: parentId, rootCallId, token: parent } = this.exec
    const callId = `${parentId}:code:${++this.callCount}`
    const call = { callId, name, arguments: args ?? {}, signal, agent, parent, rootCallId }
    return new Promise((resolve, reject) => {
      this.queue = this.queue.then(() => this.startCall(call, resolve)).catch(reject)
    })
  }

  private async startCall(call: ToolCall, resolveValue: (value: Promise<unknown>) => void): Promise<void> {
    const { ctx, running } = this
    const maxOverlapCount = ctx.tools.isConcurrencySafe(call) ? this.maxParallel - 1 : 0
    while (running.size > maxOverlapCount) await Promise.race(running)
    call.signal.throwIfAborted()
    const logged = { ...this.getCallIds(call), arguments: this.redactArguments(call.arguments) }
    call.agent?.session.append('tool/code-dispatch-start', logged)
    const run = ctx.tools.prepare(call)
    await run.admit()

    const value = this.finishCall(call, run)
    resolveValue(value)
    const settled: Promise<unknown> = value.catch(() => {}).finally(() => running.delete(settled))
    running.add(settled)
    if (!maxOverlapCount) await settled
  }

  private async finishCall(call: ToolCall, run: ToolRun): Promise<unknown> {
    await run.dispatch()
    const result = await run.finish()
    const { isError, meta } = result
    const text = getText(result.content)
    const blocks = result.content.filter(({ type }) => type !== 'text')
    const content = [
      createTextBlock(text.length > MAX_LOGGED_LENGTH ? `${takeHead(text, MAX_LOGGED_LENGTH)}\n…` : text),
      ...blocks,
    ]
    call.agent?.session.append('tool/code-dispatch', { ...this.getCallIds(call), isError, content, meta })

    this.blocks.push(...blocks)
    // A program receives only the value, so the notice goes to the model with the program's result.
    const notice = run.argumentNotice
    if (notice && !this.blocks.some((block) => getText([block]) === notice)) this.blocks.push(createTextBlock(notice))
    for (const context of result.additionalContexts ?? []) this.exec.deferContext(context)
    // `content` has passed the post-execute listeners, and `error.message` has not.
    if (result.isError) throw new ToolError(result.error.info?.code ?? 'TOOL_FAILED', text.replace(/^Error: /, ''))
    if (result.concludesTurn) this.exec.concludeTurn()
    return result.value
  }

  private getCallIds({ callId: subCallId, name }: ToolCall) {
    return { rootCallId: this.exec.rootCallId, parentCallId: this.exec.callId, subCallId, name }
  }

  // A program reads unredacted file content, so `args` may contain a secret.
  private redactArguments(args: unknown): unknown {
    return parseJson(redactSecrets(this.ctx, JSON.stringify(args))) ?? {}
  }
}
