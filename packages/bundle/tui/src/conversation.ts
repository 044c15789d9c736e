import type { ChatItem, Transcript } from '@dsh/chat'
import { isRecord, parseJson, takeTail } from '@dsh/util'
import { renderCallSummary, renderRunningCall, renderFullCall, type ToolItem } from './cards.ts'
import { MarkdownStream, renderMarkdown } from './markdown.ts'
import { renderEcho, renderNotice, renderTurnSummary } from './notices.ts'
import type { Screen } from './screen.ts'
import { dim, truncateLine, wrapText } from './text.ts'

type Reply = Extract<ChatItem, { kind: 'assistant' }>

/** How many items of a stored session are printed when it is opened. */
const HISTORY_ITEMS = 200
const THINKING_LINES = 3

/** Prints each transcript item once, when it is final, and renders the live lines of unfinished items. */
export class Conversation {
  private readonly running = new Set<ToolItem>()
  private reply: { item: Reply; stream: MarkdownStream; hasStarted: boolean } | undefined
  /** The item that `expandPreviousItem` printed last. */
  private expanded: number | undefined
  private liveReply: { key: string; lines: string[] } | undefined

  constructor(
    private readonly transcript: Transcript,
    private readonly screen: Screen,
  ) {}

  printHistory(): void {
    const omittedCount = this.transcript.length - HISTORY_ITEMS
    if (omittedCount > 0)
      this.printParagraph(
        wrapText(`${omittedCount} earlier items are omitted. "dsh sessions export" prints them.`, this.width, dim),
      )
    for (const item of this.transcript.slice(-HISTORY_ITEMS)) {
      if ('commandName' in item) this.printParagraph(renderEcho(`/${item.commandName}`, this.width))
      this.showItem(item)
    }
  }

  /** Prints the items that have become final. */
  printChanges(): void {
    for (const change of this.transcript.takeChanges())
      this.showItem('item' in change ? change.item : this.transcript.at(change.index))
  }

  renderLiveLines(spinner: string): string[] {
    const calls = [...this.running].flatMap((item) => renderRunningCall(item, spinner, this.width))
    return [...this.renderReply(), ...(calls.length ? ['', ...calls] : [])]
  }

  /** Prints the latest call or reasoning block in full. Each further call prints the previous one. */
  expandPreviousItem(): void {
    const { transcript, width } = this
    for (this.expanded = (this.expanded ?? transcript.length) - 1; this.expanded >= 0; this.expanded--) {
      const item = transcript.at(this.expanded)
      if (item.kind === 'tool') return this.printParagraph(renderFullCall(item, width))
      if (item.kind === 'assistant' && item.reasoning)
        return this.printParagraph(wrapText(item.reasoning.trim(), width, dim))
    }
    this.expanded = undefined
  }

  private get width(): number {
    return this.screen.width
  }

  private showItem(item: ChatItem): void {
    this.expanded = undefined
    switch (item.kind) {
      case 'user': {
        const names = [...item.files, ...item.pictures.map(({ name }) => name || 'image')]
        return this.printParagraph(renderEcho([item.text, ...names.map((name) => `[${name}]`)].join('\n'), this.width))
      }
      case 'assistant':
        return this.showReply(item)
      case 'tool':
        return this.showCall(item)
      case 'notice':
        // A command's output directly follows its echo, with no blank line.
        return 'commandName' in item
          ? this.screen.print(renderNotice(item, this.width))
          : this.printParagraph(renderNotice(item, this.width))
      case 'turn-end':
        return this.printParagraph(renderTurnSummary(item, this.width))
    }
  }

  private showReply(item: Reply): void {
    if (this.reply?.item !== item) this.reply = { item, stream: new MarkdownStream(), hasStarted: false }
    const { reply, width } = this
    if (!reply.hasStarted && (item.text.trim() || !item.streaming)) {
      reply.hasStarted = true
      if (item.reasoning.trim()) this.printParagraph([dim(truncateLine(`∴ ${item.reasoning.trim()}`, width))])
      if (item.text.trim()) this.screen.print([''])
    }
    if (item.streaming) return this.screen.print(reply.stream.takeFinalLines(item.text, width))
    // The text of a failed attempt is cleared.
    if (item.text) this.screen.print(reply.stream.end(item.text, width))
    this.reply = undefined
  }

  private showCall(item: ToolItem): void {
    // The plan must be visible before its approval is requested.
    const args = item.name === 'exit_plan_mode' && !this.running.has(item) && parseJson(item.args)
    if (isRecord(args) && typeof args.plan === 'string') this.printParagraph(renderMarkdown(args.plan, this.width))
    if (item.status === 'running') return void this.running.add(item)
    this.running.delete(item)
    this.printParagraph(renderCallSummary(item, this.width))
  }

  private renderReply(): string[] {
    if (!this.reply) return []
    const { item, stream, hasStarted } = this.reply
    const key = [item.index, item.text.length, item.reasoning.length, this.width].join()
    if (this.liveReply?.key !== key) {
      const renderReasoning = (): string[] =>
        wrapText(takeTail(item.reasoning.trim(), 1000), this.width, dim).slice(-THINKING_LINES)
      this.liveReply = {
        key,
        lines: hasStarted ? stream.renderPending(item.text, this.width) : ['', ...renderReasoning()],
      }
    }
    return this.liveReply.lines
  }

  private printParagraph(lines: string[]): void {
    if (lines.length) this.screen.print(['', ...lines])
  }
}
