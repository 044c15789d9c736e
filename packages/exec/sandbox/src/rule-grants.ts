import { join } from 'node:path'
import type { Session } from '@dsh/session'
import type { Context } from 'cordis'
import type { Permissions } from './definition.ts'
import type { Grants } from './grants.ts'
import type { RuleTarget } from './rules/definition.ts'

/** A rule matches this name only if it matches every entry of a directory. */
const ARBITRARY_ENTRY = 'dsh-arbitrary-entry'

const toDirectoryTarget = (directory: string): RuleTarget => ({ kind: 'edit', path: join(directory, ARBITRARY_ENTRY) })

/** Answers escalation requests with allow rules, and keeps the directories that they grant in step with the rules. */
export class RuleGrants {
  private readonly ctx: Context
  private readonly grants: Grants
  private readonly directories = new Map<Session, Set<string>>()

  constructor(ctx: Context, grants: Grants) {
    this.ctx = ctx
    this.grants = grants
    ctx.on('session/disposed', (session) => void this.directories.delete(session), { global: true })
  }

  /** The rules to offer. Network access and a mode below full access are session settings, which have no rule. */
  async suggestRules(missing: Partial<Permissions>, target: RuleTarget | undefined): Promise<string[]> {
    const rules = this.ctx.get('permissionRules')
    if (!rules) return []
    if (missing.mode === 'danger-full-access') return target?.kind === 'command' ? rules.suggest(target) : []
    if (missing.mode || missing.network) return []
    const suggestions = (missing.folders ?? []).map((directory) => rules.suggest(toDirectoryTarget(directory)))
    return (await Promise.all(suggestions)).flat()
  }

  async isAllowed(session: Session | undefined, target: RuleTarget | undefined): Promise<boolean> {
    return !!target && (await this.ctx.get('permissionRules')?.match(session, target))?.effect === 'allow'
  }

  /** Makes each of `directories` writable for the session if a rule allows it. */
  async grantAllowedDirectories(session: Session, directories: readonly string[]): Promise<void> {
    for (const directory of directories) {
      if (!(await this.isAllowed(session, toDirectoryTarget(directory)))) continue
      this.grants.grant(session, { folders: [directory] })
      for (const member of this.grants.getLineage(session))
        this.directories.getOrInsertComputed(member, () => new Set()).add(directory)
      this.ctx.emit('sandbox/granted', this.grants.getPolicy(session))
    }
  }

  /** Runs before each call, because a rule can also be removed in a file or by another process. */
  async revokeStaleDirectories(session: Session): Promise<void> {
    for (const member of this.grants.getLineage(session)) {
      const directories = this.directories.get(member)
      for (const directory of directories ?? []) {
        if (await this.isAllowed(member, toDirectoryTarget(directory))) continue
        directories!.delete(directory)
        this.grants.revokeDirectory(member, directory)
      }
    }
  }
}
