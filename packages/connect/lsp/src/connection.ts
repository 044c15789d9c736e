import { PassThrough } from 'node:stream'
import type { ProcessHandle } from '@dsh/subprocess'
import { getErrorCode, getErrorMessage, toSingleLine, takeTail } from '@dsh/util'
import * as rpc from 'vscode-jsonrpc/node'
import { LspError } from './index.ts'

const REQUEST_TIMEOUT_MS = 30_000
/** A server whose requests keep timing out for this long is considered unresponsive. */
const UNRESPONSIVE_TIMEOUT_MS = 3 * REQUEST_TIMEOUT_MS

/** A JSON-RPC connection to one process. A pending request fails on process exit or on timeout. */
export class Connection {
  readonly name: string
  readonly messages: rpc.MessageConnection
  private readonly child: ProcessHandle
  private readonly abortController = new AbortController()
  private unresponsiveSince: number | undefined

  constructor(name: string, child: ProcessHandle) {
    this.name = name
    this.child = child
    // Ignore write errors after the process exits, because the exit status is more informative.
    const input = new PassThrough()
    input.pipe(child.stdin!.on('error', () => {}))
    const reader = new rpc.StreamMessageReader(child.stdout!)
    reader.partialMessageTimeout = 0
    this.messages = rpc.createMessageConnection(reader, new rpc.StreamMessageWriter(input))
    this.messages.onError(([error]) => this.close(`sent an invalid LSP message: ${toSingleLine(error.message, 200)}`))
    this.messages.listen()
    child.done.then(
      ({ exitCode, signal }) => {
        const stderrTail = toSingleLine(takeTail(child.collected.stderr!.readFrom(0).text, 400), 400)
        this.close(`exited with ${signal ?? exitCode}${stderrTail && `: ${stderrTail}`}`)
      },
      (error: unknown) => this.close(`failed to start: ${getErrorMessage(error)}`),
    )
  }

  /** Aborts when the connection closes. The abort reason is the cause. */
  get closedSignal(): AbortSignal {
    return this.abortController.signal
  }

  async request<T>(method: string, params: object, signal?: AbortSignal): Promise<T | null> {
    const source = new rpc.CancellationTokenSource()
    const started = Date.now()
    try {
      const response = await this.waitForResult<T>(REQUEST_TIMEOUT_MS, signal, () =>
        this.messages.sendRequest(method, params, source.token),
      )
      this.unresponsiveSince = undefined
      return response
    } catch (error) {
      if (
        getErrorCode(error) === 'LSP_TIMEOUT' &&
        Date.now() - (this.unresponsiveSince ??= started) >= UNRESPONSIVE_TIMEOUT_MS
      )
        this.close('stopped responding.')
      if (!this.closedSignal.aborted) source.cancel()
      if (!(error instanceof rpc.ResponseError)) throw error
      if (error.code === rpc.ErrorCodes.MethodNotFound)
        throw new LspError('LSP_UNSUPPORTED', `${this.name} does not support ${method}.`)
      throw new LspError('LSP_SERVER_FAILED', `${this.name} rejected ${method}: ${toSingleLine(error.message, 300)}`)
    }
  }

  notify(method: string, params: object): void {
    try {
      this.messages.sendNotification(method, params).catch(() => {})
    } catch {
      // The process has exited. The next request reports the error.
    }
  }

  /** Awaits the result of `start`. Rejects after `timeoutMs`, or when `signal` aborts or the connection closes. */
  waitForResult<T>(timeoutMs: number, signal: AbortSignal | undefined, start: () => Promise<T>): Promise<T> {
    const abortSignal = AbortSignal.any(signal ? [signal, this.closedSignal] : [this.closedSignal])
    abortSignal.throwIfAborted()
    let timer: NodeJS.Timeout
    let onAbort: () => void
    return new Promise<T>((resolve, reject) => {
      const timeoutMessage = `${this.name} timed out after ${timeoutMs / 1000} s. It may still be loading the project.`
      timer = setTimeout(() => reject(new LspError('LSP_TIMEOUT', timeoutMessage)), timeoutMs)
      abortSignal.addEventListener('abort', (onAbort = () => reject(abortSignal.reason)))
      // Ignore `ConnectionError`: stdout has closed, and the exit handler will reject with the cause.
      Promise.resolve()
        .then(start)
        .then(resolve, (error: unknown) => error instanceof rpc.ConnectionError || reject(error))
    }).finally(() => {
      clearTimeout(timer)
      abortSignal.removeEventListener('abort', onAbort)
    })
  }

  /** Terminates the process without a `shutdown` request, because a server has no state to persist. */
  close(reason: string): void {
    if (this.closedSignal.aborted) return
    this.abortController.abort(new LspError('LSP_SERVER_FAILED', `${this.name} ${reason}`))
    this.messages.dispose()
    this.child.stdin!.destroy()
    this.child.terminate()
  }
}
