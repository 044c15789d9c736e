import { dirname } from 'node:path'
import { getDenial, readFilteredText, SandboxError, type Policy } from '@dsh/sandbox'
import type { ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import type { FsTarget } from './service.ts'

export function getPolicy(ctx: Context, exec: ToolExecution): Policy | undefined {
  return ctx.get('sandboxPolicy')?.of(exec.agent?.session)
}

/** Resolves `path`, and throws if the session's sandbox policy denies reading it. */
export async function resolveReadTarget(ctx: Context, exec: ToolExecution, path: string): Promise<FsTarget> {
  return (await authorizePath(ctx, exec, path, 'read')).target
}

/** Reads a file such as `~/.npmrc` without its secrets. Resolves to `undefined` for any other `path`. */
export async function readFilteredFile(
  ctx: Context,
  exec: ToolExecution,
  path: string,
): Promise<{ displayPath: string; text: string } | undefined> {
  const policy = getPolicy(ctx, exec)
  if (!policy || policy.isRemote || policy.mode === 'danger-full-access') return undefined
  const target = await ctx.fs.resolve(path, { cwd: exec.agent?.session.header.cwd, signal: exec.signal })
  const resolvedPath = ctx.fs.processPath(target)
  const text = readFilteredText(policy, resolvedPath)
  if (text === undefined) return undefined
  await ctx.get('permissionRules')?.authorizePath(exec, 'read', [target.displayPath, resolvedPath])
  const notice = '[The sandbox removed the secrets from this file. Only the mode danger-full-access shows them.]'
  return { displayPath: target.displayPath, text: `${text.trimEnd()}\n${notice}` }
}

/** Resolves `path` and a policy that allows `action`. A write outside the writable directories requests approval. */
export async function authorizePath(
  ctx: Context,
  exec: ToolExecution,
  path: string,
  action: 'read' | 'write',
): Promise<{ target: FsTarget; policy: Policy | undefined }> {
  const { fs } = ctx
  const target = await fs.resolve(path, { cwd: exec.agent?.session.header.cwd, signal: exec.signal })
  const policy = getPolicy(ctx, exec)
  const resolvedPath = fs.processPath(target)
  const ruleAction = action === 'read' ? action : 'edit'
  await ctx.get('permissionRules')?.authorizePath(exec, ruleAction, [target.displayPath, resolvedPath])
  const denial = policy && getDenial(policy, action, resolvedPath)
  if (!denial) return { target, policy }
  if (denial !== 'outside') {
    const explanation =
      denial === 'hidden'
        ? 'is hidden by the sandbox, as it may hold secrets'
        : 'is read-only in the sandbox, as it could run code outside it'
    throw new SandboxError(
      'SANDBOX_DENIED',
      `${target.displayPath} ${explanation}. Only the mode danger-full-access lifts that.`,
    )
  }
  const isInWorkspace = getDenial({ ...policy, mode: 'workspace-write' }, action, resolvedPath) === undefined
  const requested = isInWorkspace ? ({ mode: 'workspace-write' } as const) : { folders: [dirname(resolvedPath)] }
  const ruleTarget = { kind: 'edit', path: resolvedPath } as const
  return {
    target,
    policy: await ctx.get('sandboxPolicy')!.widen(exec, requested, `to change ${resolvedPath}`, ruleTarget),
  }
}
