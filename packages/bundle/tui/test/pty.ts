import { spawn, type IPty } from '@lydell/node-pty'
import xterm from '@xterm/headless'

export const KEY = {
  up: '\x1b[A',
  down: '\x1b[B',
  left: '\x1b[D',
  esc: '\x1b',
  enter: '\r',
  tab: '\t',
  backTab: '\x1b[Z',
}
export const encodeCtrlKey = (letter: string): string => String.fromCharCode(letter.charCodeAt(0) - 96)
export const encodePaste = (text: string): string => `\x1b[200~${text}\x1b[201~`

const TIMEOUT_MS = 20_000

export const createEmulator = (cols: number, rows: number): xterm.Terminal =>
  new xterm.Terminal({ cols, rows, scrollback: 20_000, allowProposedApi: true })

export function readLines({ buffer: { active } }: xterm.Terminal, from = 0): string[] {
  return Array.from({ length: active.length - from }, (_, index) =>
    active
      .getLine(from + index)!
      .translateToString(true)
      .trimEnd(),
  )
}

/** A program in a real PTY, with an emulator that renders its output. */
export class Pty {
  readonly terminal = createEmulator(80, 24)
  readonly child: IPty
  readonly exited: Promise<number>
  /** The program's unprocessed output. */
  raw = ''
  private onFrame = (): void => {}

  constructor([command, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv) {
    this.child = spawn(command!, args, { cwd, env, cols: 80, rows: 24, name: env.TERM ?? 'xterm-256color' })
    // Replies to queries, such as for device attributes, as a real terminal does.
    this.terminal.onData((reply) => this.child.write(reply))
    let buffered = ''
    this.child.onData((data) => {
      this.raw += data
      // The emulator does not support synchronised output, so it receives complete frames.
      buffered += data
      if (buffered.lastIndexOf('\x1b[?2026h') > buffered.lastIndexOf('\x1b[?2026l')) return
      this.terminal.write(buffered, () => this.onFrame())
      buffered = ''
    })
    this.exited = new Promise((resolve) =>
      this.child.onExit(({ exitCode }) => this.terminal.write('', () => resolve(exitCode))),
    )
  }

  /** The scrollback and the screen. */
  get text(): string {
    return readLines(this.terminal).join('\n').trimEnd()
  }

  get screen(): string {
    return readLines(this.terminal, this.terminal.buffer.active.baseY).join('\n').trimEnd()
  }

  type(keys: string): void {
    this.child.write(keys)
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows)
    this.child.resize(columns, rows)
  }

  /** Waits until the screen matches `expected`. */
  waitForScreen(expected: string | RegExp | ((screen: string) => boolean)): Promise<void> {
    const isMatch = (screen: string): boolean =>
      typeof expected === 'function'
        ? expected(screen)
        : typeof expected === 'string'
          ? screen.includes(expected)
          : expected.test(screen)
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`No ${String(expected)} in:\n${this.screen}`)), TIMEOUT_MS)
      this.onFrame = () => {
        if (!isMatch(this.screen)) return
        clearTimeout(timer)
        resolve()
      }
      this.onFrame()
    })
  }
}
