import type { Session } from '@dsh/session'
import { requestApproval, type ApprovalOutcome } from '@dsh/tools'
import { createApprovalReason, createApprovalText, type UserText } from '@dsh/util'
import type { Context } from 'cordis'
import { SandboxError } from '../definition.ts'
import type { NetworkActivity } from './activity.ts'
import { formatEndpoint, isLoopbackHost, toHostRule, type Endpoint } from './endpoint.ts'
import { findHostDecision } from './host-grants.ts'
import { findRegistry } from './registries.ts'

/** A running command that may open connections. */
export interface ActiveCommand {
  activity: NetworkActivity
  pid: number | undefined
  /** Aborts when the command ends. */
  signal: AbortSignal
  /** The decisions that last for this command, keyed by `HostRequest.label`. */
  outcomes: Map<string, ApprovalOutcome>
}

export interface ConnectionRequest {
  endpoint: Endpoint
  /** Whether `endpoint.host` is an address that is not on the public internet. */
  isPrivate: boolean
  /** The name that resolved to `endpoint.host`. */
  resolvedFrom?: string
  findCommand(): Promise<ActiveCommand | undefined>
}

/** What one approval covers. */
interface HostRequest {
  label: string
  patterns: string[]
  text: UserText
}

/** Decides the connections of one session, and requests approval on the first use of a host. */
export class HostAuthorizer {
  private readonly ctx: Context
  private readonly session: Session | undefined
  private readonly pendingApprovals = new Map<string, Promise<ApprovalOutcome>>()

  constructor(ctx: Context, session: Session | undefined) {
    this.ctx = ctx
    this.session = session
  }

  /** Throws `SANDBOX_DENIED`, with the remedy, unless the connection is allowed. */
  async authorize(connection: ConnectionRequest): Promise<void> {
    const { endpoint, isPrivate, resolvedFrom } = connection
    const target = formatEndpoint(endpoint) + (resolvedFrom ? `, the private address of ${resolvedFrom},` : '')
    const createDenial = (cause: string): Error =>
      new SandboxError('SANDBOX_DENIED', `Network access to ${target} was denied: ${cause}`)
    const decision = await findHostDecision(this.ctx, this.session, endpoint, isPrivate)
    if (decision?.effect === 'allow') return
    if (decision?.effect === 'deny') throw createDenial(`the deny rule ${decision.rule} forbids it.`)
    if (this.session && this.ctx.get('sandboxPolicy')?.isHeld(this.session))
      throw createDenial('no access can be requested while the session is held read-only, as in plan mode.')

    const command = await connection.findCommand()
    if (!command) throw createDenial('approval can be requested only while a command or a job is running.')
    const request = createHostRequest(connection)
    const outcome = await this.getOutcome(command, request)
    if (outcome === 'allowed-once' || outcome === 'allowed-session') return
    if (outcome === 'rejected') throw createDenial('the user rejected it. Do not try to get it another way.')
    if (outcome === 'cancelled') throw createDenial('the approval request was cancelled.')
    throw createDenial(`no user is available to approve it. The user can run dsh with ${formatFlags(request)}.`)
  }

  /** Concurrent connections share one approval request, even across commands. */
  private async getOutcome(command: ActiveCommand, request: HostRequest): Promise<ApprovalOutcome> {
    const { label } = request
    const cached = command.outcomes.get(label)
    if (cached) return cached
    const isShared = this.pendingApprovals.has(label)
    const pending = this.pendingApprovals.getOrInsertComputed(label, () =>
      this.requestHostApproval(command, request).finally(() => this.pendingApprovals.delete(label)),
    )
    command.activity.onApproval?.(pending)
    const outcome = await pending
    // The command that opened the request has ended, but this one still needs a decision.
    if (outcome === 'cancelled' && isShared && !command.signal.aborted && !command.outcomes.has(label))
      return this.getOutcome(command, request)
    // A lasting grant is a rule, which can be revoked while the command runs.
    if (outcome !== 'allowed-session') command.outcomes.set(label, outcome)
    return outcome
  }

  private async requestHostApproval(
    { activity, signal }: ActiveCommand,
    request: HostRequest,
  ): Promise<ApprovalOutcome> {
    const { ctx } = this
    const question = { ...createApprovalReason(request.text), rules: request.patterns.map(toHostRule) }
    const outcome = await requestApproval(ctx, { ...activity.caller, signal }, question).catch((error: unknown) => {
      if (signal.aborted) return 'cancelled' as const
      throw error
    })
    if (outcome === 'unavailable')
      ctx.logger.warn(
        'A connection to %s was denied because no user is available to approve it. To allow it, add %s.',
        request.label,
        formatFlags(request),
      )
    return outcome
  }
}

function createHostRequest({ endpoint, isPrivate, resolvedFrom }: ConnectionRequest): HostRequest {
  const { host, port } = endpoint
  if (isPrivate) {
    const address = formatEndpoint(isLoopbackHost(host) ? { host: 'localhost', port } : endpoint)
    const text = resolvedFrom
      ? createApprovalText('NETWORK_RESOLVED_ADDRESS', { host: resolvedFrom, address })
      : createApprovalText('NETWORK_PRIVATE_ADDRESS', { address })
    return { label: address, patterns: [address], text }
  }
  const registry = findRegistry(host)
  if (!registry) return { label: host, patterns: [host], text: createApprovalText('NETWORK_HOST', { host }) }
  const { name, hosts } = registry
  return {
    label: name,
    patterns: hosts,
    text: createApprovalText('NETWORK_REGISTRY', { name, hosts: hosts.join(', ') }),
  }
}

const formatFlags = ({ patterns }: HostRequest): string => `--allow-host ${patterns.join(',')}`
