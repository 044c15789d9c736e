import type { WriteStream } from 'node:tty'
import { styleText } from 'node:util'
import { type Card, createCard, hasFailed, formatCardTitle, formatRetryCountdown } from '@dsh/chat'
import { countPromptTokens, getText, getToolCalls, type Usage } from '@dsh/llm'
import { isGoalRound, formatTodo } from '@dsh/planning'
import type { SessionEvent } from '@dsh/session'
import { getEndedCall, getStartedCall, type EndedCall, type StartedCall } from '@dsh/chat'
import type { ToolDefinition } from '@dsh/tools'
import { formatCost, formatTokens, toSingleLine, escapeControls, takeTail } from '@dsh/util'

const CLEAR_LINE = '\r\x1b[K'
const REPAINT_MS = 100
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'

/** Displays a run on a terminal: one line per completed action, then a live line for the current activity. */
export class Progress {
  private readonly out: WriteStream
  private readonly getTool: (name: string) => ToolDefinition | undefined
  private readonly timer = setInterval(() => this.repaint(), REPAINT_MS).unref()
  private readonly startTime = Date.now()
  /** The running calls, by id. */
  private readonly running = new Map<string, StartedCall>()
  private activity = 'Starting'
  private streamed = ''
  private frame = 0
  private retryWait: Parameters<typeof formatRetryCountdown>[0] | undefined

  constructor(out: WriteStream, getTool: Progress['getTool']) {
    this.out = out
    this.getTool = getTool
  }

  showEvent(event: SessionEvent): void {
    if (typeof event.surfaceOp === 'object') return
    const [started, ended] = [getStartedCall(event), getEndedCall(event)]
    if (started) return this.showCall(started)
    if (ended) return this.showResult(ended, event.type === 'tool/result' ? '' : '  ')
    switch (event.type) {
      case 'llm/retry':
        this.setActivity('Waiting for the model')
        this.retryWait = { ...event.data, time: event.time, retryCount: event.data.retry }
        return
      case 'llm/fallback':
      case 'step/start':
        return this.setActivity('Waiting for the model')
      case 'assistant/chunk': {
        const { chunk } = event.data
        if (chunk.type === 'block-start') this.setActivity(chunk.blockType === 'reasoning' ? 'Thinking' : 'Writing')
        if ('text' in chunk) this.streamed = takeTail(this.streamed + chunk.text, 60)
        return
      }
      case 'assistant/message': {
        // A reply without calls is the answer, which goes to stdout.
        const { content } = event.data.message
        const commentary = getToolCalls(content).length ? getText(content).trim() : ''
        return commentary ? this.printLine(escapeControls(commentary)) : undefined
      }
      case 'todo/write':
        return event.data.todos.forEach((todo) => this.printLine(`  ${this.truncateLine(formatTodo(todo))}`))
      case 'user/message':
        if (isGoalRound(event.data))
          this.printLine(this.applyStyle('dim', this.truncateLine(getText(event.data.content).split('\n')[0]!)))
    }
  }

  /** Removes the live line. */
  stop(): void {
    clearInterval(this.timer)
    this.out.write(CLEAR_LINE)
  }

  printSummary(usage: Usage, sessionId: string): void {
    const input = countPromptTokens(usage)
    const hits = input ? ` (${Math.round((100 * (usage.cacheReadTokens ?? 0)) / input)}% cache hits)` : ''
    const parts = [
      `${formatTokens(input)} tokens in${hits}, ${formatTokens(usage.outputTokens)} out`,
      usage.costUsd === undefined ? '' : formatCost(usage.costUsd),
      `${((Date.now() - this.startTime) / 1000).toFixed(1)} s`,
      `session ${escapeControls(sessionId)}`,
    ]
    this.printLine(this.applyStyle('dim', parts.filter(Boolean).join(' · ')))
  }

  private showCall(call: StartedCall): void {
    this.running.set(call.id, call)
    this.setActivity(this.truncateLine(formatCardTitle(this.createCard(call))))
  }

  private showResult(result: EndedCall, indent: string): void {
    // A call that was cancelled in the queue has a result and no start.
    const card = this.createCard(this.running.get(result.id) ?? { id: result.id, name: '', input: {} }, result)
    this.running.delete(result.id)
    const mark = hasFailed(card, result.isError) ? this.applyStyle('red', '✗') : this.applyStyle('green', '✓')
    this.printLine(`${indent}${mark} ${this.truncateLine(formatCardTitle(card))}`)
    if (result.isError)
      this.printLine(`${indent}  ${this.applyStyle('dim', this.truncateLine(getText(result.content)))}`)
    const other = [...this.running.values()].at(-1)
    if (other) this.showCall(other)
  }

  private createCard({ name, input }: StartedCall, result?: EndedCall): Card {
    return createCard(this.getTool(name), name, JSON.stringify(input), result)
  }

  private setActivity(activity: string): void {
    this.activity = activity
    this.retryWait = undefined
    this.streamed = ''
  }

  // Line wrapping is disabled and the cursor returns to column 0, so any other output overwrites the line.
  private repaint(): void {
    const activity = (this.retryWait && formatRetryCountdown(this.retryWait)) ?? this.activity
    const line = `${SPINNER[this.frame++ % SPINNER.length]} ${activity} ${this.applyStyle('dim', this.truncateLine(this.streamed))}`
    this.out.write(`${CLEAR_LINE}\x1b[?7l${line}\x1b[?7h\r`)
  }

  private printLine(text: string): void {
    this.out.write(`${CLEAR_LINE}${text}\n`)
  }

  private truncateLine(text: string): string {
    return escapeControls(toSingleLine(text, Math.max(40, (this.out.columns || 80) - 4)))
  }

  private applyStyle(format: 'dim' | 'green' | 'red', text: string): string {
    return this.out.hasColors() ? styleText(format, text, { validateStream: false }) : text
  }
}
