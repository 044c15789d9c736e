import { existsSync } from 'node:fs'
import type { Session } from '@dsh/session'
import type { ProcessHandle, SpawnSpec } from '@dsh/subprocess'
import type { Context } from 'cordis'
import * as z from 'zod'
import { getDenial } from './access.ts'
import { openBackend } from './backends.ts'
import { isBackendExpected } from './host-support.ts'
import type { SandboxInstance } from './instance.ts'
import { isOutdated, SandboxError, type NoticeSink, type Policy } from './definition.ts'
import type { NetworkActivity } from './network/activity.ts'
import { SessionNetworks } from './network/session-networks.ts'
import { resolveRealPath } from './paths.ts'
import { createGuardedDirectories, snapshotGitControls } from './path-protection.ts'

export const name = 'sandbox'
export const inject = ['subprocess']

export const Config = z
  .strictObject({ backend: z.enum(['auto', 'bubblewrap', 'unshare', 'landlock']).default('auto') })
  .prefault({})

/** Provides the local sandbox backend. A sandbox starts at a session's first command and closes with the session. */
export function apply(ctx: Context, { backend }: z.output<typeof Config>): void {
  const { subprocess } = ctx
  const sandboxes = new Map<Policy, Promise<SandboxInstance>>()
  const networks = new SessionNetworks(ctx)

  async function openSandbox(policy: Policy): Promise<SandboxInstance> {
    return openBackend(subprocess, policy, backend, (await networks.get(policy))?.namespace)
  }

  async function getSandbox(policy: Policy): Promise<SandboxInstance> {
    const cached = sandboxes.get(policy)
    if (cached && (await cached).isAlive) return cached
    if (cached) await (await cached).close()
    if (sandboxes.get(policy) === cached) sandboxes.set(policy, openSandbox(policy))
    return sandboxes.get(policy)!
  }

  async function closeSandboxes(predicate: (policy: Policy) => boolean): Promise<void> {
    const closing = [...sandboxes].filter(([policy]) => predicate(policy))
    for (const [policy] of closing) sandboxes.delete(policy)
    await Promise.allSettled(closing.map(async ([, sandbox]) => (await sandbox).close()))
    for (const [policy] of closing) logQuarantinedPaths(snapshotGitControls(policy)())
  }

  function logQuarantinedPaths(quarantinedPaths: string[]): void {
    for (const path of quarantinedPaths)
      ctx.logger.warn(
        'A command created a git control file that would apply outside the sandbox. Moved it to %s.',
        path,
      )
  }

  async function spawnProcess(
    policy: Policy,
    spec: SpawnSpec,
    activity?: NetworkActivity,
    notices: NoticeSink | undefined = activity,
  ): Promise<ProcessHandle> {
    const cwd = resolveRealPath(spec.cwd)
    if (getDenial(policy, 'read', cwd))
      throw new SandboxError('SANDBOX_DENIED', `${spec.cwd} is hidden by the sandbox.`)
    if (!existsSync(cwd)) throw new SandboxError('SANDBOX_DENIED', `the working directory ${spec.cwd} does not exist.`)
    createGuardedDirectories(policy)
    const restoreGitControls = snapshotGitControls(policy)
    const sandbox = await getSandbox(policy)
    const network = activity && sandbox.supportsProxy && (await networks.get(policy))
    const child = await (network
      ? network.spawn(sandbox, policy, { ...spec, cwd }, activity)
      : sandbox.spawn({ ...spec, cwd }, notices))
    const done = child.done.finally(async () => {
      if (policy.once) await closeSandboxes((other) => other === policy)
      const quarantinedPaths = restoreGitControls()
      logQuarantinedPaths(quarantinedPaths)
      for (const path of quarantinedPaths)
        notices?.addNotice(
          `Sandbox: a new git control file was moved to ${path}. Creating it requires sandbox_permissions: danger-full-access.`,
        )
    })
    done.catch(() => {})
    return Object.assign(child, { done })
  }

  ctx.on('sandbox/granted', () => void closeSandboxes((policy) => isOutdated(ctx, policy)), { global: true })
  ctx.on('session/disposed', (session: Session) => closeSandboxes((policy) => policy.session === session), {
    global: true,
  })
  ctx.effect(() => () => closeSandboxes(() => true))
  ctx.provide('sandbox', {
    spawn: spawnProcess,
    getBackend: async (policy) => (await getSandbox(policy)).backend,
    isExpectedToWork: () => backend === 'auto' && isBackendExpected(),
  })
}
