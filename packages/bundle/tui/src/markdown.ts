import { takeTail } from '@dsh/util'
import { Markdown, type MarkdownOptions, type MarkdownTheme } from '@earendil-works/pi-tui'
import { bold, sanitizeText, cyan, dim, italic, LONG_LINE, plain, strike, underline, wrapText, yellow } from './text.ts'

const THEME: MarkdownTheme = {
  heading: cyan,
  link: cyan,
  linkUrl: dim,
  code: yellow,
  codeBlock: plain,
  codeBlockBorder: dim,
  quote: plain,
  quoteBorder: dim,
  hr: dim,
  listBullet: dim,
  bold,
  italic,
  strikethrough: strike,
  underline,
}

/** LaTeX rendering would remove the dollar signs from shell text such as `$dir/$name`. */
const OPTIONS: MarkdownOptions = { renderLatex: false }

const FENCE = /^(\s*)(`{3,}(?!.*`)|~{3,})/
const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)]) /
/** Blocks that exceed these limits are displayed as plain text, because parsing them can be very slow. */
const MAX_BLOCK = 20_000
const TOO_DEEP = /^(?: *(?:>|[-*+] |\d+[.)] )){9}/m
/** Only this many trailing characters of an incomplete block are displayed, about one screen. */
const LIVE_LENGTH = 6000

export function renderMarkdown(text: string, width: number): string[] {
  return new MarkdownStream().end(text, width)
}

/** Renders Markdown incrementally. Each block is emitted once, when later input can no longer change it. */
export class MarkdownStream {
  /** The offset of the first unread line. */
  private offset = 0
  private block = ''
  private fence: { mark: string; isNested: boolean } | undefined
  private isAfterBlank = false
  private hasOutput = false

  /** Returns the newly final lines. `text` is the full text received so far. */
  takeFinalLines(text: string, width: number): string[] {
    const end = text.lastIndexOf('\n') + 1
    if (end <= this.offset) return []
    const lines = text.slice(this.offset, end - 1).split('\n')
    this.offset = end
    return lines.flatMap((line) => this.readLine(line.replace(/\r$/, ''), width))
  }

  /** Returns a provisional rendering of the text after the final lines. */
  renderPending(text: string, width: number): string[] {
    const copy = Object.assign(new MarkdownStream(), this)
    copy.block = takeTail(this.block, LIVE_LENGTH)
    return [...copy.readLine(takeTail(text.slice(this.offset), LIVE_LENGTH), width), ...copy.flushBlock(width)]
  }

  end(text: string, width: number): string[] {
    return [...this.takeFinalLines(`${text}\n`, width), ...this.flushBlock(width)]
  }

  private readLine(line: string, width: number): string[] {
    if (this.fence) return this.readCode(line, width)
    if (!line.trim()) {
      this.isAfterBlank = true
      return []
    }
    const [, indent, mark] = FENCE.exec(line) ?? []
    const startsBlock = !/^\s/.test(line) && (this.isAfterBlank || mark || LIST_ITEM.test(line))
    const lines = startsBlock ? this.flushBlock(width) : []
    if (this.isAfterBlank && this.block) this.block += '\n'
    else if (this.isAfterBlank && this.hasOutput) lines.push('')
    this.isAfterBlank = false
    if (mark) this.fence = { mark, isNested: Boolean(indent) }
    this.hasOutput = true
    if (mark && !indent) return [...lines, ...wrapText(line, width, dim)]
    this.block += `${line}\n`
    return lines
  }

  /** Code needs no parsing, so each line is final immediately, unless it is nested in a list item. */
  private readCode(line: string, width: number): string[] {
    const { mark, isNested } = this.fence!
    const ends = line.trimStart().startsWith(mark) && (isNested ? /^\s*[`~]+\s*$/ : /^ {0,3}[`~]+\s*$/).test(line)
    if (ends) this.fence = undefined
    if (!isNested) return wrapText(line, width, ends ? dim : plain)
    this.block += `${line}\n`
    return []
  }

  private flushBlock(width: number): string[] {
    const block = this.block.trimEnd()
    this.block = ''
    if (!block) return []
    const exceedsLimits =
      block.length > MAX_BLOCK || TOO_DEEP.test(block) || block.split('\n').some((line) => line.length > 2 * LONG_LINE)
    // A definition renders as nothing, and the links that use it are in blocks that have been printed.
    if (exceedsLimits || /^ *\[[^\]]+\]:/m.test(block)) return wrapText(block, width)
    return new Markdown(sanitizeText(block), 0, 0, THEME, undefined, OPTIONS)
      .render(width)
      .map((line) => line.trimEnd())
  }
}
