import { setMaxListeners } from 'node:events'
import { spawnWithPolicy } from '@dsh/sandbox'
import type { Exit, ProcessHandle } from '@dsh/subprocess'
import { getErrorCode, getErrorMessage, takeTail, type Json } from '@dsh/util'
import type { Context } from 'cordis'
import { compileProgram } from './compile.ts'
import { GUEST_SCRIPT } from './guest.ts'
import type { CodeFailure, CodeRequest, CodeResult } from './index.ts'
import { readMessages, type GuestMessage } from './messages.ts'
import type { Limits } from './process.ts'

const TICK_MS = 100
/** A slow tool or a pending approval must not time out a program, but an infinite polling loop must. */
const MAX_COUNTED_WAIT_MS = 10_000
const GRACE_MS = 200
const MAX_DISPLAYED_LENGTH = 8000
/** The prefix of V8's out-of-memory report. */
const HEAP_DUMP = '\n<--- Last few GCs --->'

type RunOutcome = Pick<CodeResult, 'value' | 'failure'>

export async function runProgram(ctx: Context, request: CodeRequest, limits: Limits): Promise<CodeResult> {
  const program = compileProgram(request.code)
  request.signal.throwIfAborted()
  const child = await spawnWithPolicy(ctx, request.policy, {
    argv: [process.execPath, '-e', GUEST_SCRIPT],
    cwd: request.cwd,
    stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: MAX_DISPLAYED_LENGTH } },
    graceMs: GRACE_MS,
    // NODE_OPTIONS is intended for the user's programs, and could preload code or raise the limits.
    env: { NODE_OPTIONS: undefined },
  })
  return new ProgramRun(child, request, limits).complete(program)
}

/** The host side of one running program. */
class ProgramRun {
  private readonly child: ProcessHandle
  private readonly request: CodeRequest
  private readonly limits: Limits
  /** Its abort reason is the first `RunOutcome`. */
  private readonly ended = new AbortController()
  private readonly calls = new Set<Promise<void>>()
  private readonly usage = { ms: 0, calls: 0, outputBytes: 0, argumentBytes: 0 }
  private output = ''
  /** The tail of the output that `onOutput` last received, and the output since then. */
  private displayedOutput = ''
  private pendingOutput = ''
  private waitedMs = 0

  constructor(child: ProcessHandle, request: CodeRequest, limits: Limits) {
    this.child = child
    this.request = request
    this.limits = limits
    setMaxListeners(0, this.ended.signal)
  }

  async complete(program: string): Promise<CodeResult> {
    const { child, request, limits, ended } = this
    const onAbort = (): void => this.fail('ABORTED', 'the program was cancelled')
    const abandonedCallCount = new Promise<number>((resolve) =>
      ended.signal.addEventListener('abort', () => resolve(this.calls.size)),
    )
    const tickTimer = setInterval(() => this.handleTick(), TICK_MS)
    request.signal.addEventListener('abort', onAbort)
    if (request.signal.aborted) onAbort()
    readMessages(child.stdout!, limits.maxOutputBytes, (message, bytes) => this.handleMessage(message, bytes))
    child.done.then(
      (exit) => this.handleExit(exit),
      (error: unknown) => this.fail('CODE_FAILED', getErrorMessage(error)),
    )
    this.sendMessage({ program, globals: request.globals, busyMs: limits.busyMs, memoryMb: limits.memoryMb })

    const abandonedCalls = await abandonedCallCount
    clearInterval(tickTimer)
    request.signal.removeEventListener('abort', onAbort)
    await Promise.all([this.stop(), ...this.calls])
    const output = this.output + child.collected.stderr!.readFrom(0).text.split(HEAP_DUMP)[0]
    return { ...(ended.signal.reason as RunOutcome), output, abandonedCalls }
  }

  private handleMessage(message: GuestMessage, bytes: number): void {
    if (this.ended.signal.aborted) return
    switch (message.type) {
      case 'print':
        this.usage.outputBytes += Buffer.byteLength(message.text)
        if (this.usage.outputBytes > this.limits.maxOutputBytes) return this.failWithLimit('output')
        this.output += message.text
        this.pendingOutput += message.text
        return
      case 'call':
        return this.handleCall(message, bytes)
      case 'return':
        return this.ended.abort({ value: message.value as Json })
      case 'fail':
        return this.fail('CODE_FAILED', message.message)
      case 'limit':
        return this.failWithLimit(message.of)
    }
  }

  private handleCall({ id, name, argument }: Extract<GuestMessage, { type: 'call' }>, bytes: number): void {
    const { usage, limits } = this
    if (++usage.calls > limits.maxCalls) return this.failWithLimit('calls')
    if ((usage.argumentBytes += bytes) > limits.maxOutputBytes) return this.failWithLimit('output')
    const pendingCall: Promise<void> = Promise.resolve()
      .then(async () => this.sendMessage({ id, value: await this.request.bind(name, argument, this.ended.signal) }))
      .catch((error: unknown) =>
        this.sendMessage({ id, error: { message: getErrorMessage(error), code: getErrorCode(error) } }),
      )
      .finally(() => {
        this.calls.delete(pendingCall)
        usage.argumentBytes -= bytes
        this.waitedMs = 0
      })
    this.calls.add(pendingCall)
  }

  private sendMessage(message: object): void {
    // Newer versions of readline also split lines at U+2028 and U+2029, which JSON does not escape.
    const line = JSON.stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
    if (!this.ended.signal.aborted) this.child.stdin!.write(`${line}\n`)
  }

  private handleTick(): void {
    if (this.pendingOutput) this.reportProgress()
    if (this.calls.size) this.waitedMs += TICK_MS
    if (this.waitedMs <= MAX_COUNTED_WAIT_MS) this.usage.ms += TICK_MS
    if (this.usage.ms >= this.limits.wallMs) this.failWithLimit('wall')
  }

  private reportProgress(): void {
    this.displayedOutput = takeTail(this.displayedOutput + this.pendingOutput, MAX_DISPLAYED_LENGTH)
    this.pendingOutput = ''
    this.request.onOutput?.(this.displayedOutput)
  }

  private handleExit({ exitCode, signal }: Exit): void {
    // One large allocation can crash the process before the worker thread is stopped.
    if (this.child.collected.stderr!.readFrom(0).text.includes(HEAP_DUMP)) return this.failWithLimit('memory')
    this.fail('CODE_FAILED', `the program's process ended with ${signal ?? `code ${exitCode}`}`)
  }

  private failWithLimit(limit: 'busy' | 'wall' | 'memory' | 'output' | 'calls'): void {
    const { busyMs, wallMs, memoryMb, maxOutputBytes, maxCalls } = this.limits
    const limitDescriptions = {
      busy: `${busyMs} ms of computing`,
      wall: `${wallMs} ms`,
      memory: `${memoryMb} MB of memory`,
      output: `${maxOutputBytes} bytes of output`,
      calls: `${maxCalls} calls`,
    }
    this.fail('CODE_LIMIT', `the program was stopped at its limit of ${limitDescriptions[limit]}`)
  }

  private fail(code: CodeFailure['code'], message: string): void {
    this.ended.abort({ failure: { code, message } })
  }

  /** The guest exits when stdin closes. Its descendants, and an unresponsive guest, are terminated here. */
  private async stop(): Promise<void> {
    const { child } = this
    const timer = setTimeout(() => child.terminate(), GRACE_MS)
    child.stdin!.end()
    await child.done.catch(() => {})
    clearTimeout(timer)
    child.terminate()
    await child.waitForExit(AbortSignal.timeout(2 * GRACE_MS))
    child.stdout!.destroy()
  }
}
