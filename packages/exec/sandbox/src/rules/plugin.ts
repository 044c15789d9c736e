import { basename, dirname, resolve, sep } from 'node:path'
import type { Fold, Session } from '@dsh/session'
import { requestApproval, type ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import { setRulePaths } from '../access.ts'
import { SandboxError, type Policy } from '../definition.ts'
import { resolveRealPath } from '../paths.ts'
import type { PermissionRule, PermissionRules, RuleTarget, StoredGrant } from './definition.ts'
import { createAskReason, describeDenial, enforceRules, findCommandDecision } from './enforcement.ts'
import { RuleStore } from './rule-store.ts'
import { EFFECTS } from './settings-files.ts'
import { getIneffectiveReason, matchesHost, matchesTool, parseRule, type Rule } from './syntax.ts'

export const name = 'permission-rules'

const sessionRules: Fold<string[]> = {
  init: () => [],
  apply: (rules, event) => (event.type === 'permission/rules' ? event.data.allow : rules),
}

export function apply(ctx: Context): void {
  const store = new RuleStore(ctx)
  const service = new RuleService(ctx, store)
  ctx.provide('permissionRules', service)
  enforceRules(ctx, service)
  ctx.inject(['workspaceTrust'], (inner) => void inner.workspaceTrust.register((cwd) => store.listTrustItems(cwd)))
  ctx.on('approval/grant', (session, rules, duration) => service.allow(session, rules, duration))
  ctx.on('workspace-trust/change', () => ctx.emit('permission-rules/change'))
  ctx.on('settings/document-updated', (ns) => {
    if (ns === 'permissions') ctx.emit('permission-rules/change')
  })
  ctx.on('session/disposed', () => store.recordRemovals(), { global: true })
  ctx.effect(() => () => store.recordRemovals())
}

class RuleService implements PermissionRules {
  private readonly ctx: Context
  private readonly store: RuleStore
  /** The ask rules that the user has approved for each call. */
  private readonly approvedRules = new WeakMap<ToolExecution, Set<Rule>>()

  constructor(ctx: Context, store: RuleStore) {
    this.ctx = ctx
    this.store = store
  }

  async match(session: Session | undefined, target: RuleTarget): Promise<PermissionRule | undefined> {
    const rules = await this.loadRules(session)
    if (target.kind === 'command') {
      const applicableRules = target.leavesSandbox ? rules.filter((rule) => !isClaudeAllowRule(rule)) : rules
      const decision = await findCommandDecision(applicableRules, target.command, { cwd: this.getCwd(session) })
      return decision && { ...toPermissionRule(decision.rule), ...(decision.uncertainty && { effect: 'ask' }) }
    }
    let rule: Rule | undefined
    if (target.kind === 'host') rule = rules.find((candidate) => matchesHost(candidate, target.host, target.port))
    else if (target.kind === 'tool') rule = rules.find((candidate) => matchesTool(candidate, target.name))
    else rule = await this.findPathRule(rules, target.kind, [resolve(this.getCwd(session), target.path)])
    return rule && toPermissionRule(rule)
  }

  async list(session: Session | undefined): Promise<PermissionRule[]> {
    return (await this.loadRules(session)).map(toPermissionRule)
  }

  async allow(session: Session, rules: string[], duration: 'session' | 'always'): Promise<void> {
    for (const rule of rules) {
      const reason = getIneffectiveReason(parseRule(rule))
      if (reason) throw new Error(`The rule ${rule} has no effect: ${reason}.`)
    }
    await this.updateGrants(session, duration, (grants) => [
      ...new Set([...grants, ...rules.map((rule) => rule.trim())]),
    ])
  }

  async revoke(session: Session | undefined, { effect, rule, scope, source }: PermissionRule): Promise<void> {
    if (effect !== 'allow' || (scope !== 'session' && source !== this.store.state.path))
      throw new Error(`The rule ${rule} is defined in ${source}. Remove it from that file.`)
    const duration = scope === 'session' ? 'session' : 'always'
    await this.updateGrants(session, duration, (grants) => grants.filter((grant) => grant !== rule))
  }

  listStoredGrants(): StoredGrant[] {
    const { allow } = this.store.state.read()
    return Object.entries(allow).flatMap(([project, rules]) => rules.map((rule) => ({ project, rule })))
  }

  revokeStoredGrant({ project, rule }: StoredGrant): Promise<void> {
    return this.updateStoredGrants(project, (grants) => grants.filter((grant) => grant !== rule))
  }

  async suggest(target: RuleTarget): Promise<string[]> {
    if (target.kind === 'command')
      return (await import('./command-matcher.ts')).suggestCommandRules(target.command, this.getCwd(undefined))
    if (target.kind === 'tool') return [target.name]
    if (target.kind === 'host') {
      const host = /^[^[].*:|^:/.test(target.host) ? `[${target.host}]` : target.host
      return [`WebFetch(domain:${host}${target.port === undefined ? '' : `:${target.port}`})`]
    }
    const directory = dirname(target.path)
      .replaceAll(sep, '/')
      .replaceAll(/[*?[\]\\]/g, String.raw`\$&`)
    return [`${target.kind === 'read' ? 'Read' : 'Edit'}(//${`${directory}/**`.replace(/^\/+/, '')})`]
  }

  async authorizePath(exec: ToolExecution, action: 'read' | 'edit', paths: string[]): Promise<void> {
    const session = exec.agent?.session
    const absolutePaths = paths.map((path) => resolve(this.getCwd(session), path))
    const rule = await this.findPathRule(await this.loadRules(session), action, absolutePaths)
    if (rule?.effect === 'deny') throw new SandboxError('SANDBOX_DENIED', describeDenial(rule))
    // A rule without a pattern was approved before the call started.
    if (rule?.effect !== 'ask' || !rule.pattern || this.approvedRules.get(exec)?.has(rule)) return
    const reason = createAskReason({ rule })
    const outcome = await requestApproval(this.ctx, exec, reason)
    if (outcome !== 'allowed-once')
      throw new SandboxError('SANDBOX_DENIED', `this call requires approval, which was not granted: ${reason.reason}`)
    this.approvedRules.getOrInsertComputed(exec, () => new Set()).add(rule)
  }

  async createReadFilter(exec: ToolExecution): Promise<(path: string) => boolean> {
    const rules = (await this.loadRules(exec.agent?.session)).filter(
      (rule) =>
        rule.tool === 'read' && rule.effect !== 'allow' && rule.pattern && !this.approvedRules.get(exec)?.has(rule),
    )
    if (!rules.length) return () => false
    const { matchesPath } = await import('./path-patterns.ts')
    return (path) => rules.some((rule) => matchesPath(rule, path))
  }

  async applyToSandbox(policy: Policy): Promise<void> {
    if (policy.isRemote) return
    const denials = (await this.loadRules(policy.session)).filter(
      ({ effect, tool, pattern }) => effect === 'deny' && pattern && (tool === 'read' || tool === 'edit'),
    )
    if (!denials.length) return setRulePaths(policy, { hidden: [], locked: [] })
    const { listMatchingPaths } = await import('./path-scanner.ts')
    const { root } = await this.store.getProject(policy.workspace)
    const listPaths = (tool: string): string[] =>
      denials.filter((rule) => rule.tool === tool).flatMap((rule) => listMatchingPaths(rule, root))
    setRulePaths(policy, { hidden: listPaths('read'), locked: listPaths('edit') })
  }

  /** Ordered by precedence. A subagent has the rules of its ancestors, even in another directory. */
  async loadRules(session: Session | undefined): Promise<Rule[]> {
    const lineage = this.getLineage(session)
    const directories = new Set([session, ...lineage].map((member) => this.getCwd(member)))
    const rules = (await Promise.all([...directories].map((cwd) => this.store.loadRules(cwd)))).flat()
    const cwd = this.getCwd(session)
    const source = { path: 'session', scope: 'session', root: (await this.store.getProject(cwd)).root } as const
    for (const rule of lineage.at(-1)?.fold(sessionRules) ?? [])
      rules.push(this.store.createRule({ effect: 'allow', rule }, source, cwd))
    return EFFECTS.flatMap((effect) => rules.filter((rule) => rule.effect === effect))
  }

  getCwd(session: Session | undefined): string {
    return session?.header.cwd ?? this.ctx.get('remoteMachine')?.cwd ?? process.cwd()
  }

  /** `session` and its loaded ancestors, nearest first. */
  private getLineage(session: Session | undefined): Session[] {
    if (!session) return []
    const { origin, parentSession = '' } = session.header
    return [session, ...this.getLineage(origin ? this.ctx.get('sessions')?.get(parentSession) : undefined)]
  }

  private async findPathRule(rules: Rule[], action: 'read' | 'edit', paths: string[]): Promise<Rule | undefined> {
    if (!rules.some(({ tool }) => tool === 'read' || tool === 'edit')) return undefined
    const realPaths = (await this.ctx.get('remoteMachine')?.resolveRealPaths(paths)) ?? paths.map(resolveRealPath)
    return (await import('./path-patterns.ts')).findPathRule(rules, action, [...paths, ...realPaths])
  }

  private async updateGrants(
    session: Session | undefined,
    duration: 'session' | 'always',
    update: (grants: string[]) => string[],
  ): Promise<void> {
    const rootSession = this.getLineage(session).at(-1)
    if (duration === 'session') {
      rootSession?.append('permission/rules', { allow: update(rootSession.fold(sessionRules)) })
      return this.ctx.emit('permission-rules/change', rootSession)
    }
    const { id } = await this.store.getProject(this.getCwd(rootSession))
    return this.updateStoredGrants(id, update)
  }

  private async updateStoredGrants(id: string, update: (grants: string[]) => string[]): Promise<void> {
    await this.store.state.update(({ allow }) => {
      allow[id] = update(allow[id] ?? [])
      if (!allow[id].length) delete allow[id]
    })
    this.ctx.emit('permission-rules/change')
  }
}

function isClaudeAllowRule({ effect, source }: Rule): boolean {
  return effect === 'allow' && /^settings.*\.json$/.test(basename(source)) && basename(dirname(source)) !== '.dsh'
}

function toPermissionRule({ effect, rule, scope, source }: Rule): PermissionRule {
  return { effect, rule, scope, source }
}
