import type { ProcessHandle, Subprocess } from '@dsh/subprocess'
import { getErrorMessage } from '@dsh/util'
import { deserializeMessage, serializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client'
import { attachResultText } from './results.ts'
import type { Program } from './secrets.ts'

export const MAX_MESSAGE_BYTES = 16 * 2 ** 20
export const MESSAGE_SIZE_ERROR = `it sent a message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`

/** Unlike the SDK's transport, it spawns through `ctx.subprocess`, which also terminates descendant processes. */
export class StdioTransport implements Transport {
  onclose?: () => void
  onmessage?: (message: JSONRPCMessage) => void
  /** Why the server process exited. */
  exitReason: string | undefined

  private child: ProcessHandle | undefined
  /** The incomplete line. The SDK's `ReadBuffer` would copy all of it for each chunk. */
  private line = ''
  private lineBytes = 0
  private readonly subprocess: Subprocess
  private readonly program: Program

  constructor(subprocess: Subprocess, program: Program) {
    this.subprocess = subprocess
    this.program = program
  }

  get stderr(): string {
    return this.child?.collected.stderr?.readFrom(0).text ?? ''
  }

  async start(): Promise<void> {
    const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: 16_000 } } as const
    const child = (this.child = this.subprocess.spawn({ ...this.program, stdio, graceMs: 1000 }))
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => this.handleChunk(chunk))
    void child.done
      .then(
        ({ exitCode, signal }) => (signal ? `it was terminated by ${signal}` : `it exited with code ${exitCode}`),
        getErrorMessage,
      )
      .then((exitReason) => {
        this.exitReason ??= exitReason
        child.terminate()
        this.onclose?.()
      })
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message))
  }

  async close(): Promise<void> {
    this.child?.stdin?.end()
    this.child?.terminate()
    await this.child?.waitForExit()
  }

  private handleChunk(chunk: string): void {
    if (this.exitReason === MESSAGE_SIZE_ERROR) return
    for (const [index, part] of chunk.split('\n').entries()) {
      if (index) this.flushLine()
      this.line += part
      this.lineBytes += Buffer.byteLength(part)
      if (this.lineBytes <= MAX_MESSAGE_BYTES) continue
      this.exitReason = MESSAGE_SIZE_ERROR
      return void this.close()
    }
  }

  private flushLine(): void {
    const { line } = this
    this.line = ''
    this.lineBytes = 0
    try {
      this.onmessage?.(deserializeMessage(attachResultText(line)))
    } catch {
      // Many servers print a banner or a log among their messages.
    }
  }
}
