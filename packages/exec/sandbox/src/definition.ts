import type { Session } from '@dsh/session'
import type { ProcessHandle, SpawnSpec } from '@dsh/subprocess'
import type { ToolExecution } from '@dsh/tools'
import { CodedError, type Disposer } from '@dsh/util'
import type { Context } from 'cordis'
import type { RuleTarget } from './rules/target.ts'
import type { NetworkActivity } from './network/activity.ts'

/** From the narrowest to the widest. */
export const PERMISSION_MODES = ['read-only', 'workspace-write', 'danger-full-access'] as const
export type PermissionMode = (typeof PERMISSION_MODES)[number]

export interface Permissions {
  mode: PermissionMode
  network: boolean
  /** Absolute directories that are writable in addition to those of `mode`. */
  folders: readonly string[]
  /** Hosts that need no approval, such as `example.com`, `*.example.com` or `localhost:5432`. */
  hosts?: readonly string[]
}

/** One session's access rules. Its identity is stable until the permissions change. */
export interface Policy extends Permissions {
  session: Session | undefined
  workspace: string
  /** Absolute paths that can be neither read nor written. */
  hidden: readonly string[]
  /** The `hidden` files that commands may read without their secrets. */
  filtered?: readonly string[]
  /** Real paths of readable directories inside `hidden` ones. */
  exempt?: readonly string[]
  /** Granted for a single call. Its processes are terminated when that call ends. */
  once?: boolean
  /** Whether the paths refer to a remote host. */
  isRemote?: boolean
}

/** The host of `ctx.fs` and `ctx.subprocess`, if it is remote. */
export interface RemoteMachine {
  /** The identifier that sessions store, such as `ssh:box`. */
  id: string
  home: string
  platform: string
  /** The workspace of a new session. */
  cwd: string
  resolveRealPaths(paths: string[]): Promise<string[]>
}

/** Decides what each session may do. */
export interface SandboxPolicy {
  of(session: Session | undefined): Policy
  /** The session's permissions, ignoring holds. For display and storage only: enforce the result of `of`. */
  granted(session: Session | undefined): Permissions
  /**
   * Forces read-only mode, without escalation, on each session for which `getReason` returns a reason. When a hold
   * begins for an active session, emit `sandbox/granted`, which terminates processes with wider permissions.
   */
  hold(getReason: (session: Session) => string | undefined): Disposer
  isHeld(session: Session): boolean
  /** Sets an active session's mode or network, or adds `folders` or `hosts`. A resumed session uses the defaults. */
  set(session: Session, change: Partial<Permissions>): void
  /**
   * The policy for a call that also needs `requested`. Requests approval unless the session has those permissions,
   * or an allow rule matches `target`. Throws `SANDBOX_DENIED`, with the flag that would grant them, if approval is denied.
   */
  widen(exec: ToolExecution, requested: Partial<Permissions>, reason?: string, target?: RuleTarget): Promise<Policy>
  /** The policy for one command if no sandbox is available. Requests approval and throws like `widen`. */
  unconfine(exec: ToolExecution, errorMessage: string, target?: RuleTarget): Promise<Policy>
}

/** Receives what the model must be told about a command. By default, that is the command's `NetworkActivity`. */
export interface NoticeSink {
  addNotice(text: string): void
}

/** Enforces a policy on processes. Both methods throw `SANDBOX_UNAVAILABLE`, with the cause, if it cannot. */
export interface Sandbox {
  /** Like `ctx.subprocess.spawn`. Processes of one session share a network. Those of one policy can see each other. */
  spawn(policy: Policy, spec: SpawnSpec, activity?: NetworkActivity, notices?: NoticeSink): Promise<ProcessHandle>
  /** The name of the backend that enforces `policy`. */
  getBackend(policy: Policy): Promise<string>
  /** A fast check that starts no process. If it is missing or returns false, `getBackend` decides. */
  isExpectedToWork?(): boolean
}

export class SandboxError extends CodedError<'SANDBOX_DENIED' | 'SANDBOX_UNAVAILABLE'> {}

declare module 'cordis' {
  interface Context {
    remoteMachine: RemoteMachine
    sandbox: Sandbox
    sandboxPolicy: SandboxPolicy
  }
  interface Events {
    /** Emitted before `policy` applies to a session or to one of its calls. */
    'sandbox/granted'(policy: Policy): void
  }
}

/** Whether `permissions` allow anything that `limit` does not. */
export function exceedsPermissions(permissions: Permissions, limit: Permissions): boolean {
  if (limit.mode === 'danger-full-access') return false
  return (
    PERMISSION_MODES.indexOf(permissions.mode) > PERMISSION_MODES.indexOf(limit.mode) ||
    (permissions.network && !limit.network) ||
    permissions.folders.some((directory) => !limit.folders.includes(directory))
  )
}

/** Whether the sandbox of `policy` must close. A `once` policy is wider by design, so only a hold closes it early. */
export function isOutdated(ctx: Context, policy: Policy): boolean {
  const { session, once } = policy
  const policies = ctx.get('sandboxPolicy')
  if (!session || !policies || (once && !policies.isHeld(session))) return false
  return exceedsPermissions(policy, policies.of(session))
}

/** Spawns a process under `policy`. Fails closed: it throws if the policy cannot be enforced. */
export async function spawnWithPolicy(
  ctx: Context,
  policy: Policy | undefined,
  spec: SpawnSpec,
  activity?: NetworkActivity,
  notices?: NoticeSink,
): Promise<ProcessHandle> {
  if (!policy || policy.mode === 'danger-full-access') return ctx.subprocess.spawn(spec)
  const sandbox = ctx.get('sandbox')
  if (!sandbox) throw new SandboxError('SANDBOX_UNAVAILABLE', 'this profile has no sandbox')
  await ctx.get('permissionRules')?.applyToSandbox(policy)
  return sandbox.spawn(policy, spec, activity, notices)
}
