import type { Agent } from '@dsh/agent'
import type {} from '@dsh/tools'
import type { Context } from 'cordis'

/**
 * Makes tool calls and reloads mutually exclusive. Any plugin may be a guard, and it is inactive while it restarts,
 * so rows change only while no turn or call is running or can start.
 */
export class ReloadLock {
  /** When set, every tool call is denied with this reason. */
  denialReason: string | undefined
  private readonly ctx: Context
  private readonly calls = new Set<symbol>()
  private released: Promise<void> | undefined

  constructor(ctx: Context) {
    this.ctx = ctx
    const global = { global: true }
    // Turns are blocked, so only a plugin's direct calls get here. They cannot wait: their listeners are already fixed.
    ctx.on(
      'tools/pre-execute',
      async ({ token }, next) => {
        const reason = this.released ? 'plugins are being reloaded. Try again' : this.denialReason
        if (reason) return { kind: 'deny', reason }
        this.calls.add(token)
        return next()
      },
      { ...global, prepend: true },
    )
    ctx.on('tools/result', ({ token }) => void this.calls.delete(token), global)
    ctx.on('agent/created', ({ agent }) => this.blockAgent(agent), global)
  }

  get isBusy(): boolean {
    return this.calls.size > 0 || this.listAgents().some(({ status }) => status === 'running')
  }

  /** Runs `callback` while input stays queued in the agents' inboxes. `isBusy` must be false. */
  async runExclusive<T>(callback: () => Promise<T>): Promise<T> {
    const { promise, resolve: releaseLock } = Promise.withResolvers<void>()
    this.released = promise
    try {
      for (const agent of this.listAgents()) this.blockAgent(agent)
      return await callback()
    } finally {
      this.released = undefined
      releaseLock()
    }
  }

  private listAgents(): Agent[] {
    return this.ctx.get('agents')?.list() ?? []
  }

  private blockAgent(agent: Agent): void {
    const { released } = this
    if (!released) return
    // The reload may dispose the agent, which awaits this task. An agent that is already disposed needs no blocking.
    const waitForRelease = (signal: AbortSignal) =>
      new Promise((resolve) => {
        signal.addEventListener('abort', resolve)
        void released.then(resolve)
      })
    agent.runMaintenance(waitForRelease).catch(() => {})
  }
}
