import { checkInput, Inbox, type Agent, type AgentOptions, type AgentStatus, type InboxTarget } from '@dsh/agent'
import type { Message } from '@dsh/llm'
import { createScope, type Scope } from '@dsh/boot'
import type { CancelCause, Session } from '@dsh/session'
import type { Context } from 'cordis'
import type { Runtime } from './runtime.ts'
import { runTurn } from './turn.ts'

/** Plugins access these on `agent.ctx` without `inject`. The loop cannot inject them, as a profile may omit them. */
const OPTIONAL_REGISTRIES: ThisType<Context> = {
  get commands(): unknown {
    return this.get('commands', false)
  },
  get skills(): unknown {
    return this.get('skills', false)
  },
}

/** Schedules turns: one at a time, and only when queued input triggers one. */
export class LoopAgent implements Agent {
  readonly ctx: Context
  readonly options: AgentOptions
  // Set by `attach`: the session is opened through `this.ctx`, so the agent must be constructed first.
  session!: Session
  inbox!: Inbox
  status: AgentStatus = 'idle'

  private readonly runtime: Runtime
  private readonly scope: Scope
  /** The promise chain that serialises turns and maintenance tasks. It never rejects. */
  private taskChain: Promise<void> = Promise.resolve()
  private controller: AbortController | undefined
  /** Whether queued input may start turns. It is false after a resume or `cancel`, until input is sent with `wake`. */
  private awake = false
  private steered = false
  private disposed = false

  constructor(runtime: Runtime, options: AgentOptions) {
    this.runtime = runtime
    this.options = options
    this.scope = createScope(runtime.ctx, this, () => this.drain())
    this.ctx = this.scope.ctx.extend(OPTIONAL_REGISTRIES)
  }

  get id(): string {
    return this.session.id
  }

  attach(session: Session): void {
    this.session = session
    this.inbox = new Inbox(session, (change, message) => {
      this.runtime.notify(this, `agent/inbox/${change}`, { agent: this, message })
    })
  }

  followup(message: Message): void {
    this.send(message, 'next-turn', true)
  }

  steer(message: Message): void {
    this.send(message, 'next-step', true)
  }

  inject(message: Message): void {
    this.send(message, 'next-step', false)
  }

  send(input: Message, target: InboxTarget, wake: boolean): void {
    if (this.disposed && this.status === 'idle') throw new Error(`Agent ${this.id} is disposed.`)
    const message = checkInput(input)
    this.session.whenAppendable(() => {
      if (!this.inbox.has(message.id)) this.inbox.append(target, message)
      if (wake && !this.disposed) this.wake(target)
    })
  }

  cancel(cause: CancelCause, { keepInbox = false } = {}): void {
    this.awake = this.steered = false
    this.controller?.abort(cause)
    if (keepInbox) return
    this.session.whenAppendable(() => {
      this.inbox.release({ drop: true })
      this.inbox.clear()
    })
  }

  async whenIdle(): Promise<void> {
    let awaited: Promise<void>
    do await (awaited = this.taskChain)
    while (awaited !== this.taskChain)
  }

  runMaintenance<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const result = this.taskChain.then(() => {
      if (this.disposed) throw new Error(`Agent ${this.id} is disposed.`)
      return task(this.createAbortSignal())
    })
    this.taskChain = Promise.allSettled([result]).then(() => {})
    return result
  }

  dispose(): Promise<void> {
    return this.scope.dispose()
  }

  claim(startsTurn: boolean): Message[] {
    this.steered = false
    return this.inbox.claim(startsTurn)
  }

  pause(): void {
    this.awake = false
  }

  hasSteering(): boolean {
    return this.steered && this.inbox.nextStep.length > 0
  }

  private wake(target: InboxTarget): void {
    this.awake = true
    this.steered ||= target === 'next-step'
    if (this.status === 'running') return
    this.taskChain = this.taskChain.then(() => this.runQueuedTurns())
    this.setStatus('running')
  }

  private async runQueuedTurns(): Promise<void> {
    try {
      while (this.awake && (this.inbox.nextTurn.length || this.hasSteering())) {
        await runTurn(this.runtime, this, this.createAbortSignal())
      }
    } catch (error) {
      this.ctx.logger.error(error)
    }
    this.awake = false
    this.setStatus('idle')
  }

  private createAbortSignal(): AbortSignal {
    this.controller = new AbortController()
    return this.controller.signal
  }

  private setStatus(status: AgentStatus): void {
    this.status = status
    this.runtime.notify(this, 'agent/status', { agent: this, status })
  }

  // Queued input remains in the log, so a resumed session still receives it.
  private async drain(): Promise<void> {
    this.disposed = true
    if (!this.session) return
    this.cancel({ kind: 'disposed' }, { keepInbox: true })
    await this.whenIdle()
    await this.runtime.sessions.flush(this.session)
  }
}
