import type { Session } from '@dsh/session'
import type { ToolExecution } from '@dsh/tools'
import type {} from 'cordis'
import type { Policy } from '../definition.ts'
import type { RuleTarget } from './target.ts'

export type { RuleTarget }

export interface PermissionRule {
  effect: 'allow' | 'ask' | 'deny'
  /** `Tool` or `Tool(pattern)`. */
  rule: string
  scope: 'session' | 'project' | 'user'
  /** The file that contains the rule, or `session`. */
  source: string
}

export interface StoredGrant {
  /** The project's directory. */
  project: string
  rule: string
}

/** The `allow`, `ask` and `deny` rules of the user, the project and the session. */
export interface PermissionRules {
  /** The deciding rule (deny, then ask, then allow), or `undefined`. Rejects if a settings file is invalid. */
  match(session: Session | undefined, target: RuleTarget): Promise<PermissionRule | undefined>
  /** The rules in effect. A project's allow rules are omitted until the workspace is trusted. */
  list(session: Session | undefined): Promise<PermissionRule[]>
  /** Adds allow rules to the session log, or with `always` to `$DSH_HOME` for this project. Rejects on bad syntax. */
  allow(session: Session, rules: string[], duration: 'session' | 'always'): Promise<void>
  /** Removes a rule that `allow` added. Rejects for a rule in a settings file. */
  revoke(session: Session | undefined, rule: PermissionRule): Promise<void>
  /** The rules that were granted with `always`, in every project. */
  listStoredGrants(): StoredGrant[]
  revokeStoredGrant(grant: StoredGrant): Promise<void>
  /** The narrow rules to offer for `target`, such as `Bash(git push:*)`. Empty if no rule can allow it. */
  suggest(target: RuleTarget): Promise<string[]>
  /** Throws if a rule denies `action` on one of `paths`, a link and its target. An ask rule requests approval. */
  authorizePath(exec: ToolExecution, action: 'read' | 'edit', paths: string[]): Promise<void>
  /** The returned function is true for an absolute path that search results must omit. */
  createReadFilter(exec: ToolExecution): Promise<(path: string) => boolean>
  /** Adds the existing paths that `Read` and `Edit` deny rules match to the access of `policy`. */
  applyToSandbox(policy: Policy): Promise<void>
}

declare module 'cordis' {
  interface Context {
    permissionRules: PermissionRules
  }
  interface Events {
    /** The rules of `session` changed. Without `session`, those of any session may have. */
    'permission-rules/change'(session?: Session): void
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** The complete list of the session's allow rules, which replaces the previous one. */
    'permission/rules': { allow: string[] }
  }
}
