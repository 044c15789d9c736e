import type { Session } from '@dsh/session'
import type { Disposer } from '@dsh/util'
import type { Context } from 'cordis'
import type { Defaults } from './defaults.ts'
import { exceedsPermissions, PERMISSION_MODES, type Permissions, type Policy } from './definition.ts'

/** Tracks each session's granted and inherited permissions, and its holds. */
export class Grants {
  private readonly policies = new WeakMap<object, Policy>()
  private readonly parents = new WeakMap<Session, Session | undefined>()
  private readonly holds = new Set<(session: Session) => string | undefined>()
  private readonly narrowed = new WeakMap<Policy, Policy>()
  private readonly ctx: Context
  private defaults: Defaults

  constructor(ctx: Context, defaults: Defaults) {
    this.ctx = ctx
    this.defaults = defaults
  }

  /** Does not affect sessions that already have a policy. */
  setDefaultMode(mode: Permissions['mode']): void {
    this.defaults = { ...this.defaults, mode }
  }

  getGrantedPolicy(session: Session | undefined): Policy {
    const parent = session && this.getParent(session)
    if (parent) return this.getInheritedPolicy(session, this.getGrantedPolicy(parent))
    let policy = this.policies.get(session ?? this.defaults)
    if (!policy) {
      policy = {
        ...this.defaults,
        session,
        workspace: session?.header.cwd ?? this.ctx.get('remoteMachine')?.cwd ?? process.cwd(),
      }
      this.policies.set(session ?? this.defaults, policy)
    }
    return policy
  }

  /** A subagent retains an unloaded parent, so that it never falls back to defaults that may be wider. */
  private getParent(session: Session): Session | undefined {
    const { origin, parentSession = '' } = session.header
    if (!origin) return undefined
    const loadedParent = this.ctx.get('sessions')?.get(parentSession)
    // A reloaded parent is a new object. A child that started without its parent remains independent.
    if (!this.parents.has(session) || (loadedParent && this.parents.get(session)))
      this.parents.set(session, loadedParent)
    return this.parents.get(session)
  }

  /** A subagent shares its parent's policy and sandbox, unless it has a narrower policy or another workspace. */
  private getInheritedPolicy(session: Session, parentPolicy: Policy): Policy {
    const childPolicy = this.policies.get(session)
    if (childPolicy && !exceedsPermissions(childPolicy, parentPolicy)) return childPolicy
    const { cwd: workspace = parentPolicy.workspace } = session.header
    const isStricter = childPolicy && exceedsPermissions(parentPolicy, childPolicy)
    if (!isStricter && workspace === parentPolicy.workspace) return parentPolicy
    this.policies.set(session, {
      ...parentPolicy,
      ...(isStricter && intersectPermissions(childPolicy, parentPolicy)),
      session,
      workspace,
    })
    return this.policies.get(session)!
  }

  /** Applies the grant to the root session, which the user approved, and its subagents inherit it. */
  grant(session: Session, requested: Partial<Permissions>): void {
    const parent = this.getParent(session)
    if (parent) this.grant(parent, requested)
    if (!parent || this.policies.has(session))
      this.policies.set(session, mergePermissions(this.getGrantedPolicy(session), requested))
  }

  /** `session` and the ancestors whose permissions it inherits. */
  getLineage(session: Session): Session[] {
    const parent = this.getParent(session)
    return [session, ...(parent ? this.getLineage(parent) : [])]
  }

  revokeDirectory(session: Session, directory: string): void {
    const policy = this.policies.get(session)
    if (!policy?.folders.includes(directory)) return
    this.policies.set(session, { ...policy, folders: policy.folders.filter((path) => path !== directory) })
    this.ctx.emit('sandbox/granted', this.getGrantedPolicy(session))
  }

  getPolicy(session: Session | undefined): Policy {
    const policy = this.getGrantedPolicy(session)
    if (!this.getHoldReason(session) || (policy.mode === 'read-only' && !policy.folders.length)) return policy
    if (!this.narrowed.has(policy)) this.narrowed.set(policy, { ...policy, mode: 'read-only', folders: [] })
    return this.narrowed.get(policy)!
  }

  addHold(getReason: (session: Session) => string | undefined): Disposer {
    this.holds.add(getReason)
    return () => void this.holds.delete(getReason)
  }

  /** Why the session is held read-only, if it is. */
  getHoldReason(session: Session | undefined): string | undefined {
    return session && [...this.holds].map((getReason) => getReason(session)).find(Boolean)
  }

  set(session: Session, { mode, ...change }: Partial<Permissions>): void {
    const before = this.getGrantedPolicy(session)
    const { folders, hosts } = mergePermissions(before, change)
    const policy = {
      ...before,
      session,
      folders,
      hosts,
      mode: mode ?? before.mode,
      network: change.network ?? before.network,
    }
    // A new policy object creates a new sandbox, whose commands cannot see the processes in the old one.
    if (before.session !== session || !hasSamePermissions(policy, before)) this.policies.set(session, policy)
    this.ctx.emit('sandbox/granted', this.getGrantedPolicy(session))
  }
}

export const getModeRank = ({ mode = 'read-only' }: Partial<Permissions>): number => PERMISSION_MODES.indexOf(mode)

export function mergePermissions(policy: Policy, requested: Partial<Permissions>): Policy {
  return {
    ...policy,
    mode: PERMISSION_MODES[Math.max(getModeRank(policy), getModeRank(requested))]!,
    network: policy.network || requested.network === true,
    folders: [...new Set([...policy.folders, ...(requested.folders ?? [])])],
    hosts: requested.hosts ? [...new Set([...(policy.hosts ?? []), ...requested.hosts])] : policy.hosts,
  }
}

/** The intersection of both. Neither may be `danger-full-access`, which allows more than its fields list. */
function intersectPermissions(left: Permissions, right: Permissions): Permissions {
  return {
    mode: PERMISSION_MODES[Math.min(getModeRank(left), getModeRank(right))]!,
    network: left.network && right.network,
    folders: left.folders.filter((directory) => right.folders.includes(directory)),
  }
}

function hasSamePermissions(left: Permissions, right: Permissions): boolean {
  return (
    left.mode === right.mode &&
    left.network === right.network &&
    left.folders.join() === right.folders.join() &&
    left.hosts?.join() === right.hosts?.join()
  )
}
