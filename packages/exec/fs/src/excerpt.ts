import { StringDecoder } from 'node:string_decoder'
import { takeHead, takeTail } from '@dsh/util'

/** A line of up to this length is displayed in full. */
const MAX_LINE_LENGTH = 300
/** The text displayed on each side of a match's start and end. */
const MARGIN_LENGTH = 80
/** No further window opens once the excerpt has this length. It exceeds one window, so the first match's end is shown. */
const MAX_EXCERPT_LENGTH = 400

/** Builds the displayed text of one line from its bytes, in constant memory. */
export class LineExcerpt {
  private readonly decoder = new StringDecoder()
  private length = 0
  private head = ''
  private windows = ''
  /** The offset at which `windows` ends, and the offset up to which it is to be extended. */
  private windowEnd = 0
  private windowLimit = 0
  /** The end of the text that follows `windowEnd`. */
  private tail = ''
  private matchColumn: number | undefined

  /** Whether later text cannot change the excerpt. */
  get isComplete(): boolean {
    return this.windows.length >= MAX_EXCERPT_LENGTH && this.length > this.windowLimit + 1
  }

  append(bytes: Buffer): void {
    this.appendText(this.decoder.write(bytes))
  }

  /** Opens a window around the current position, which is the start or the end of a match. */
  markBoundary(): void {
    this.matchColumn ??= this.length + 1
    if (this.windows.length >= MAX_EXCERPT_LENGTH) return
    this.windows += this.length - this.tail.length > this.windowEnd ? `…${this.tail}` : this.tail
    this.tail = ''
    this.windowEnd = this.length
    this.windowLimit = this.length + MARGIN_LENGTH
  }

  finish(): string {
    this.appendText(this.decoder.end())
    if (this.length <= MAX_LINE_LENGTH) return this.head.replace(/\r$/, '')
    if (!this.matchColumn) return `${this.head}… [line cut]`
    const ending = this.length > this.windowEnd && this.tail !== '\r' ? '…' : ''
    return `${this.windows.replace(/\r$/, '')}${ending} [line cut: match at column ${this.matchColumn}]`
  }

  private appendText(text: string): void {
    this.head += takeHead(text, MAX_LINE_LENGTH - this.length)
    const windowText = takeHead(text, this.windowLimit - this.length)
    this.windows += windowText
    this.windowEnd += windowText.length
    this.tail = takeTail(this.tail + text.slice(windowText.length), MARGIN_LENGTH)
    this.length += text.length
  }
}
