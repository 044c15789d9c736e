import { type Policy, SandboxError, spawnWithPolicy } from '@dsh/sandbox'
import type { Session } from '@dsh/session'
import { getErrorMessage, Queue } from '@dsh/util'
import type { Context } from 'cordis'
import { Connection } from './connection.ts'
import { LspError } from './index.ts'
import { Server } from './server.ts'
import type { ServerSpec } from './servers.ts'
import type { SourceReader } from './sources.ts'

/** After this many consecutive failures, a server is not restarted for `COOLDOWN_MS`. */
const MAX_FAILURES = 3
const COOLDOWN_MS = 60_000

/** The state of one language's server under one sandbox policy. */
interface Slot {
  spec: ServerSpec
  policy: Policy
  server?: Server
  isClosed?: boolean
  /** Serialises operations, because some of them send the server texts that differ from the files on disk. */
  queue: Queue
  failureCount: number
  lastFailure?: { error: unknown; timestamp: number }
}

/** Starts servers on first use and after a crash. A server stops when its session is disposed or its policy changes. */
export class ServerPool {
  private readonly slots = new Set<Slot>()
  private readonly ctx: Context

  constructor(ctx: Context) {
    this.ctx = ctx
    const listenerOptions = { global: true }
    ctx.on(
      'session/disposed',
      (session: Session) => this.closeMatchingServers((policy) => policy.session === session),
      listenerOptions,
    )
    ctx.on('sandbox/granted', () => this.closeOutdatedServers(), listenerOptions)
    ctx.effect(() => () => this.closeMatchingServers(() => true))
  }

  withServer<T>(spec: ServerSpec, sources: SourceReader, operation: (server: Server) => Promise<T>): Promise<T> {
    const { policy } = sources
    this.closeOutdatedServers()
    const slot = [...this.slots].find((other) => other.spec === spec && other.policy === policy) ?? {
      spec,
      policy,
      queue: new Queue(),
      failureCount: 0,
    }
    this.slots.add(slot)
    return slot.queue.run(() => this.runOperation(slot, sources, operation))
  }

  private async runOperation<T>(
    slot: Slot,
    sources: SourceReader,
    operation: (server: Server) => Promise<T>,
  ): Promise<T> {
    const { failureCount, lastFailure } = slot
    if (failureCount >= MAX_FAILURES && Date.now() - lastFailure!.timestamp < COOLDOWN_MS) throw lastFailure!.error
    const runningServer = slot.server?.connection.closedSignal.aborted ? undefined : slot.server
    try {
      const server = runningServer ?? (await this.startServer(slot, await sources.resolvePath('.')))
      await server.notifyFileChanges(sources)
      const result = await operation(server)
      slot.failureCount = 0
      return result
    } catch (error) {
      if (!slot.server?.connection.closedSignal.aborted || slot.isClosed) throw error
      slot.failureCount++
      slot.lastFailure = { error, timestamp: Date.now() }
      // Retry immediately if the server was previously running.
      if (runningServer) return this.runOperation(slot, sources, operation)
      throw error
    }
  }

  private async startServer(slot: Slot, root: string): Promise<Server> {
    const { ctx } = this
    const { spec, policy } = slot
    const errorMessages: string[] = []
    for (const [name = '', ...args] of spec.commands) {
      const program = await ctx.subprocess.resolveExecutable(name, spec.env).catch(() => undefined)
      if (!program) continue
      if (slot.isClosed) break
      const child = await spawnWithPolicy(ctx, policy, {
        argv: [program, ...args],
        cwd: root,
        env: spec.env,
        stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: 4000 } },
        graceMs: 300,
      }).catch((error: unknown) => {
        if (!(error instanceof SandboxError)) throw error
        throw new SandboxError(error.code, `${name} runs only inside the sandbox, and ${error.message}`)
      })
      const server = (slot.server = new Server(spec, new Connection(name, child)))
      if (slot.isClosed) server.connection.close('was stopped.')
      try {
        await server.initialize(root)
        return server
      } catch (error) {
        server.connection.close('failed to start.')
        errorMessages.push(getErrorMessage(error))
      }
    }
    if (slot.isClosed) throw new LspError('LSP_SERVER_FAILED', 'The language server was stopped. Try again.')
    const names = spec.commands.map(([name]) => name).join(' or ')
    if (errorMessages.length > 0) {
      const hint = `No ${spec.id} language server started. The user can install a recent ${names}.`
      throw new LspError('LSP_SERVER_FAILED', [hint, ...errorMessages].join('\n'))
    }
    throw new LspError('LSP_NO_SERVER', `No ${spec.id} language server was found. The user can install ${names}.`)
  }

  private closeOutdatedServers(): void {
    this.closeMatchingServers((policy) => policy !== this.ctx.sandboxPolicy.of(policy.session))
  }

  private closeMatchingServers(predicate: (policy: Policy) => boolean): void {
    for (const slot of this.slots) {
      if (!predicate(slot.policy)) continue
      this.slots.delete(slot)
      slot.isClosed = true
      slot.server?.connection.close('was stopped. Try again.')
    }
  }
}
