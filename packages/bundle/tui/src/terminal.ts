import { isKeyRelease, ProcessTerminal, setCapabilities } from '@earendil-works/pi-tui'
import { Screen } from './screen.ts'

/** Changes within this interval are batched into one frame. A key press is drawn immediately. */
const FRAME_MS = 30
const SIGQUIT_EXIT = 131

interface Handlers {
  /** Returns the live lines. It may also print finished lines. */
  renderView(): string[]
  onKey(data: string): void
  /** Receives `text` that other code in the process wrote to stdout or stderr. */
  onOutput(text: string): void
  onClose(): void
}

/** Controls the terminal while the client runs, and restores its state on every exit path. */
export class Terminal {
  readonly device = new ProcessTerminal()
  readonly screen: Screen
  private readonly streams = [process.stdout, process.stderr].map((stream) => ({
    stream,
    write: stream.write.bind(stream),
  }))
  private handlers: Handlers | undefined
  private readonly onStop = (): void => this.suspend(process.pid)
  private timer: NodeJS.Timeout | undefined
  private immediate: NodeJS.Immediate | undefined

  constructor() {
    const { device } = this
    // A link is shown with its address, and never hidden behind its text.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false })
    this.screen = new Screen({
      get columns() {
        return device.columns
      },
      get rows() {
        return device.rows
      },
      write: this.streams[0]!.write,
    })
  }

  open(handlers: Handlers): void {
    process.stdin.on('end', () => handlers.onClose()).on('error', () => handlers.onClose())
    process.once('exit', () => this.close())
    // The default SIGQUIT action terminates the process without an `exit` event.
    process.once('SIGQUIT', () => process.exit(SIGQUIT_EXIT))
    this.attachHandlers(handlers)
  }

  /** Leaves the finished lines, and the cursor under them. */
  close(): void {
    if (!this.handlers) return
    this.handlers = undefined
    process.off('SIGTSTP', this.onStop)
    for (const { stream, write } of this.streams) stream.write = write
    this.screen.draw([])
    this.device.showCursor()
    this.device.stop()
  }

  /** Raw mode disables the terminal's Ctrl+Z. Stops `pid` (0 is the process group), and returns after SIGCONT. */
  suspend(pid = 0): void {
    const { handlers } = this
    if (!handlers || process.platform === 'win32') return
    this.close()
    process.kill(pid, 'SIGTSTP')
    this.attachHandlers(handlers)
  }

  print(lines: readonly string[]): void {
    this.screen.print(lines)
    this.scheduleDraw()
  }

  scheduleDraw(): void {
    this.timer ??= setTimeout(() => this.draw(), FRAME_MS)
  }

  scheduleImmediateDraw(): void {
    this.immediate ??= setImmediate(() => this.draw())
  }

  private attachHandlers(handlers: Handlers): void {
    this.handlers = handlers
    process.on('SIGTSTP', this.onStop)
    this.device.start(
      (data) => {
        if (!isKeyRelease(data)) handlers.onKey(data)
        this.scheduleImmediateDraw()
      },
      () => this.scheduleImmediateDraw(),
    )
    this.device.hideCursor()
    this.captureOutput(handlers)
    this.draw()
  }

  private draw(): void {
    clearTimeout(this.timer)
    clearImmediate(this.immediate)
    this.timer = this.immediate = undefined
    if (this.handlers) this.screen.draw(this.handlers.renderView())
  }

  /** Warnings and plugins' `console.log` output would corrupt the live lines, so they are printed above them. */
  private captureOutput(handlers: Handlers): void {
    for (const { stream, write } of this.streams.filter((each) => each.stream.isTTY)) {
      stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
        const text = Buffer.from(chunk).toString()
        const done = rest.find((each) => typeof each === 'function') as (() => void) | undefined
        // The library sets the keyboard's modes this way.
        if (stream === process.stdout && text.startsWith('\x1b[>')) return write(chunk, done)
        handlers.onOutput(text.replace('\x1b[K', '').trimEnd())
        if (done) process.nextTick(done)
        return true
      }
    }
  }
}
