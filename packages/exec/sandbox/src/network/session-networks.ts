import type { Session } from '@dsh/session'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import type { Policy } from '../definition.ts'
import type { SessionNetwork } from './session-network.ts'

/** Creates each session's network on first use, applies changes of permissions to it, and closes it with the session. */
export class SessionNetworks {
  private readonly ctx: Context
  private readonly networks = new Map<Session | undefined, Promise<SessionNetwork>>()
  /** The sessions whose connections may have been opened with full network access. */
  private readonly unrestrictedSessions = new WeakSet<Session>()

  constructor(ctx: Context) {
    this.ctx = ctx
    const options = { global: true }
    ctx.on(
      'sandbox/granted',
      (policy) => this.updateNetworks((network, session) => this.applyPolicy(network, session, policy)),
      options,
    )
    ctx.on('permission-rules/change', () => this.updateNetworks((network) => network.reloadGrants()), options)
    ctx.on('session/disposed', (session: Session) => this.close(session), options)
    ctx.effect(() => async () => {
      await Promise.all([...this.networks.keys()].map((session) => this.close(session)))
    })
  }

  /** A remote worker has no `sandboxPolicy`, and so cannot decide or request access to a host. */
  get({ session }: Policy): Promise<SessionNetwork> | undefined {
    if (process.platform !== 'linux' || !this.ctx.get('sandboxPolicy')) return undefined
    return this.networks.getOrInsertComputed(
      session,
      async () => new (await import('./session-network.ts')).SessionNetwork(this.ctx, session),
    )
  }

  private async applyPolicy(network: SessionNetwork, session: Session | undefined, granted: Policy): Promise<void> {
    if (!session) return
    const current = this.ctx.get('sandboxPolicy')?.of(session)
    if (current && isUnrestricted(current)) this.unrestrictedSessions.add(session)
    else if (this.unrestrictedSessions.delete(session)) network.closeConnections()
    await network.reloadGrants()
    if (granted.session === session && isUnrestricted(granted)) await network.forwardAllPorts()
  }

  private updateNetworks(update: (network: SessionNetwork, session: Session | undefined) => Promise<void>): void {
    for (const [session, starting] of this.networks)
      starting
        .then((network) => update(network, session))
        .catch((error: unknown) =>
          this.ctx.logger.warn('Failed to apply network permissions: %s', getErrorMessage(error)),
        )
  }

  private async close(session: Session | undefined): Promise<void> {
    const network = this.networks.get(session)
    this.networks.delete(session)
    await (await network)?.close()
  }
}

const isUnrestricted = ({ network, mode }: Policy): boolean => network || mode === 'danger-full-access'
