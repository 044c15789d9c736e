import { stripVTControlCharacters } from 'node:util'
import { CURSOR_MARKER, truncateToWidth, visibleWidth } from '@earendil-works/pi-tui'

/** Synchronised output: a supporting terminal displays each frame atomically. */
const [BEGIN_FRAME, END_FRAME] = ['\x1b[?2026h', '\x1b[?2026l']
const [WRAP_ON, WRAP_OFF] = ['\x1b[?7h', '\x1b[?7l']
const END_LINE = '\x1b[0m\x1b[K'
/** Any control character that does not begin a colour or a style. */
// oxlint-disable-next-line no-control-regex
const UNSAFE_CONTROL = /(?!\x1b\[[\d;]*m)\p{Cc}/gu

export interface Output {
  readonly columns: number
  readonly rows: number
  write(text: string): void
}

/**
 * Finished lines are written once, and then belong to the terminal's scrollback. Only the live lines under them are
 * ever drawn again, so a frame costs the same however long the session is. The library's own renderer compares every
 * line of the session on each key, and erases the scrollback on a resize.
 */
export class Screen {
  private finished: string[] = []
  private live: string[] = []
  private cursorRow = 0
  private columns: number

  constructor(private readonly output: Output) {
    this.columns = output.columns
  }

  /** The last column stays empty, since terminals differ on where the cursor is once it is filled. */
  get width(): number {
    return Math.max(9, this.output.columns - 1)
  }

  get height(): number {
    return Math.max(1, this.output.rows - 1)
  }

  /** Queues `lines` for the next frame. */
  print(lines: readonly string[]): void {
    for (const line of lines) this.finished.push(line)
  }

  /** If `lines` exceeds the screen height, only its tail is drawn. */
  draw(lines: readonly string[]): void {
    const { live, row, column } = this.computeLayout(lines.length ? lines.slice(-this.height) : [''])
    const start = this.moveToTop()
    const before = this.finished.length ? [] : this.live
    const finished = this.finished.map((line) => `${replaceControls(line)}${END_LINE}\r\n`).join('')
    // The last line is always written, to erase from its end.
    const changed = live.map((line, index) =>
      line === before[index] && index < live.length - 1 ? '' : line + END_LINE,
    )
    const cursor = `${moveCursorUp(live.length - 1 - row)}\x1b[${column + 1}G`
    this.output.write(
      `${BEGIN_FRAME}${start}${finished}${WRAP_OFF}${changed.join('\r\n')}\x1b[J${cursor}${WRAP_ON}${END_FRAME}`,
    )
    this.finished = []
    this.live = live
    this.cursorRow = row
  }

  /** The hidden cursor is put where the editor's is, for an input method to show its candidates there. */
  private computeLayout(lines: readonly string[]): { live: string[]; row: number; column: number } {
    const cursorIndex = lines.findIndex((line) => line.includes(CURSOR_MARKER))
    const column = cursorIndex < 0 ? 0 : visibleWidth(lines[cursorIndex]!.split(CURSOR_MARKER)[0]!)
    const live = lines
      .map((line) => replaceControls(line.replace(CURSOR_MARKER, '')).trimEnd())
      .map((line) => (visibleWidth(line) > this.width ? truncateToWidth(line, this.width, '') : line))
    return { live, row: Math.max(0, cursorIndex), column }
  }

  /** Returns the sequence that moves to the first live line, allowing for lines that reflowed after a resize. */
  private moveToTop(): string {
    const { columns } = this.output
    if (columns === this.columns) return `${moveCursorUp(this.cursorRow)}\r`
    const countRows = (line: string): number => Math.ceil(visibleWidth(stripVTControlCharacters(line)) / columns) || 1
    const rows = this.live.slice(0, this.cursorRow).reduce((sum, line) => sum + countRows(line), 0)
    this.columns = columns
    this.live = []
    // From the second column: tmux copies a screen to the scrollback when it is erased from its corner.
    return `${moveCursorUp(rows)}\x1b[2G\x1b[J\r`
  }
}

const moveCursorUp = (rows: number): string => (rows > 0 ? `\x1b[${rows}A` : '')

/** Untrusted text is sanitised where it is styled. This is a second safeguard for any line that was missed. */
const replaceControls = (line: string): string => line.replaceAll(UNSAFE_CONTROL, '\uFFFD')
