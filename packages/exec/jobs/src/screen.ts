import xterm, { type IMarker } from '@xterm/headless'

export const SIZE = { columns: 100, rows: 30 }
const SCROLLBACK = 250

/** Renders a program's terminal output as plain text. */
export class Screen {
  private readonly emulator = new xterm.Terminal({
    cols: SIZE.columns,
    rows: SIZE.rows,
    scrollback: SCROLLBACK,
    allowProposedApi: true,
    // xterm would log malformed escape sequences to dsh's console.
    logLevel: 'off',
  })
  /** Marks the top row at the last `read`. The marker tracks that line during scrolling. */
  private readMarker: IMarker | undefined

  /** `reply` receives the responses to terminal queries, such as the cursor position. */
  constructor(reply: (data: string) => void) {
    this.emulator.onData(reply)
  }

  get hasApplicationKeys(): boolean {
    return this.emulator.modes.applicationCursorKeysMode
  }

  write(bytes: Uint8Array): Promise<void> {
    return new Promise((resolve) => this.emulator.write(bytes, resolve))
  }

  getVisibleText(): string {
    return this.getTextFromRow(this.emulator.buffer.active.baseY)
  }

  /** The screen, after the lines that have scrolled off it since the last call. */
  read(): string {
    const { type, baseY, cursorY } = this.emulator.buffer.active
    if (type === 'alternate') return this.getVisibleText()
    const firstRow = this.readMarker?.line ?? -1
    this.readMarker?.dispose()
    this.readMarker = this.emulator.registerMarker(-cursorY)
    const gap = firstRow < 0 && baseY === SCROLLBACK ? '[earlier lines have scrolled away]\n' : ''
    return gap + this.getTextFromRow(Math.min(Math.max(firstRow, 0), baseY))
  }

  /** Wrapped rows are joined, so that a secret that spans two rows is still redacted. */
  private getTextFromRow(firstRow: number): string {
    const buffer = this.emulator.buffer.active
    while (firstRow > 0 && buffer.getLine(firstRow)!.isWrapped) firstRow--
    let text = ''
    for (let row = firstRow; row < buffer.length; row++) {
      const line = buffer.getLine(row)!.translateToString(true)
      text += buffer.getLine(row + 1)?.isWrapped ? line : `${line.trimEnd()}\n`
    }
    return text.trimEnd()
  }
}
