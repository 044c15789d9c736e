import { requestApproval, type ApprovalRequest, type ToolExecution } from '@dsh/tools'
import { createApprovalReason, createApprovalText, type UserText } from '@dsh/util'
import type { Context } from 'cordis'
import { getDenial } from './access.ts'
import { SandboxError, type Permissions, type Policy } from './definition.ts'
import { type Grants, mergePermissions, getModeRank } from './grants.ts'
import { resolveRealPath } from './paths.ts'
import { RuleGrants } from './rule-grants.ts'
import type { RuleTarget } from './rules/definition.ts'

/** A permission that a session lacks, and the flag that would grant it. */
interface MissingPermission {
  what: string
  flag: string
  texts: UserText[]
}

type GrantOptions = Pick<ApprovalRequest, 'offerSession' | 'rules'>

/** Requests user approval for permissions beyond those of a session. */
export class PermissionEscalator {
  private readonly ctx: Context
  private readonly grants: Grants
  private readonly ruleGrants: RuleGrants

  constructor(ctx: Context, grants: Grants) {
    this.ctx = ctx
    this.grants = grants
    this.ruleGrants = new RuleGrants(ctx, grants)
    ctx.on('tools/pre-execute', async ({ agent }, next) => {
      if (agent) await this.ruleGrants.revokeStaleDirectories(agent.session)
      return next()
    })
  }

  async widen(
    exec: ToolExecution,
    requested: Partial<Permissions>,
    justificationText?: string,
    target?: RuleTarget,
  ): Promise<Policy> {
    const session = exec.agent?.session
    const getMissing = () => getMissingPermissions(this.grants.getPolicy(session), requested)
    const directories = getMissing()?.folders ?? []
    // A stored rule must not override an explicit read-only mode, or a hold.
    const canUseRules = session && this.grants.getPolicy(session).mode !== 'read-only'
    if (canUseRules) await this.ruleGrants.grantAllowedDirectories(session, directories)
    const missing = getMissing()
    if (!missing) return this.grants.getPolicy(session)

    if (!canUseRules || !(await this.ruleGrants.isAllowed(session, target))) {
      const rules = canUseRules ? await this.ruleGrants.suggestRules(missing, target) : []
      // Full access is granted per command pattern, never to the session.
      const offerSession = missing.mode !== 'danger-full-access'
      const need = describePermissions(missing)
      const isLasting = await this.requestApproval(exec, need, justificationText, { offerSession, rules })
      if (isLasting && rules.length) await this.ruleGrants.grantAllowedDirectories(session!, directories)
      else if (isLasting) this.grants.grant(session!, requested)
    }
    this.assertNotHeld(exec)
    const policy = this.grants.getPolicy(session)
    const wider: Policy = getMissing() ? { ...mergePermissions(policy, requested), once: true } : policy
    this.ctx.emit('sandbox/granted', wider)
    return wider
  }

  async unconfine(exec: ToolExecution, problem: string, target?: RuleTarget): Promise<Policy> {
    const session = exec.agent?.session
    const policy: Policy = { ...this.grants.getPolicy(session), mode: 'danger-full-access', once: true }
    const ruleTarget = this.grants.getPolicy(session).mode === 'read-only' ? undefined : target
    if (await this.ruleGrants.isAllowed(session, ruleTarget)) return policy
    const need = {
      what: `a run with no sandbox (${problem})`,
      flag: '--permission danger-full-access',
      texts: [createApprovalText('SANDBOX_UNCONFINED', { problem })],
    }
    await this.requestApproval(exec, need, undefined, { rules: await this.ruleGrants.suggestRules(policy, ruleTarget) })
    return policy
  }

  /** Resolves to whether the approval outlasts the call. */
  private async requestApproval(
    exec: ToolExecution,
    { what, flag, texts }: MissingPermission,
    justificationText: string | undefined,
    grantOptions: GrantOptions,
  ): Promise<boolean> {
    this.assertNotHeld(exec)
    const justification = justificationText?.trim()
      ? [createApprovalText('SANDBOX_JUSTIFICATION', { justification: justificationText })]
      : []
    const reason = createApprovalReason(...texts, ...justification)
    const outcome = await requestApproval(this.ctx, exec, { ...reason, ...grantOptions })
    // A hold may have begun while the approval was pending.
    this.assertNotHeld(exec)
    if (outcome === 'allowed-once' || outcome === 'allowed-session') return outcome === 'allowed-session'
    if (outcome === 'rejected')
      throw new SandboxError('SANDBOX_DENIED', `the user rejected ${what}. Do not try to get it another way.`)
    this.ctx.logger.warn(
      'A %s call was denied %s because no user is available to approve it. To allow it, add %s.',
      exec.name,
      what,
      flag,
    )
    throw new SandboxError(
      'SANDBOX_DENIED',
      `this needs ${what}, and no user is available to approve it. The user can run dsh with ${flag}.`,
    )
  }

  private assertNotHeld({ agent }: ToolExecution): void {
    const reason = this.grants.getHoldReason(agent?.session)
    if (reason) throw new SandboxError('SANDBOX_DENIED', reason)
  }
}

/** The part of `requested` that `policy` lacks, or `undefined` if there is none. */
function getMissingPermissions(policy: Policy, requested: Partial<Permissions>): Partial<Permissions> | undefined {
  if (policy.mode === 'danger-full-access') return undefined
  const mode = getModeRank(requested) > getModeRank(policy) ? requested.mode : undefined
  const network = requested.network && !policy.network
  const directories = requested.folders?.filter((directory) => getDenial(policy, 'write', resolveRealPath(directory)))
  return mode || network || directories?.length ? { mode, network, folders: directories } : undefined
}

function describePermissions({ mode, network, folders = [] }: Partial<Permissions>): MissingPermission {
  const needs = folders.map((directory): MissingPermission => ({
    what: `writes to ${directory}`,
    flag: `--add-dir ${directory}`,
    texts: [createApprovalText('SANDBOX_DIRECTORY', { path: directory })],
  }))
  if (network)
    needs.unshift({ what: 'the network', flag: '--allow-network', texts: [createApprovalText('SANDBOX_NETWORK')] })
  if (mode)
    needs.unshift({
      what: `the mode ${mode}`,
      flag: `--permission ${mode}`,
      texts: [createApprovalText('SANDBOX_MODE', { mode })],
    })
  return {
    what: needs.map(({ what }) => what).join(' and '),
    flag: needs.map(({ flag }) => flag).join(' '),
    texts: needs.flatMap(({ texts }) => texts),
  }
}
