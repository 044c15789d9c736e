import type { Subprocess } from '@dsh/subprocess'
import { getErrorMessage } from '@dsh/util'
import { SandboxError, type Policy } from './definition.ts'
import { getSandboxRemedy } from './host-support.ts'
import type { SandboxInstance } from './instance.ts'
import type { NetworkNamespace } from './linux/network-namespace.ts'

export type BackendSetting = 'auto' | 'bubblewrap' | 'unshare' | 'landlock'

/** Opens the strongest backend that works. Throws `SANDBOX_UNAVAILABLE`, with each cause and the remedy, if none does. */
export async function openBackend(
  subprocess: Subprocess,
  policy: Policy,
  setting: BackendSetting,
  sharedNetwork?: NetworkNamespace,
): Promise<SandboxInstance> {
  const reasons: string[] = []
  const tryBackend = (prefix: string, open: () => Promise<SandboxInstance>): Promise<SandboxInstance | void> =>
    open().catch((error: unknown) => void reasons.push(prefix + getErrorMessage(error)))

  let sandbox: SandboxInstance | void = undefined
  if (process.platform === 'darwin')
    sandbox = await tryBackend('', async () => (await import('./seatbelt.ts')).openSandbox(subprocess, policy))
  if (process.platform === 'linux' && setting !== 'landlock')
    sandbox = await tryBackend('', async () =>
      (await import('./linux/namespace-sandbox.ts')).openSandbox(subprocess, policy, setting, sharedNetwork),
    )
  if (process.platform === 'linux' && (setting === 'auto' || setting === 'landlock'))
    sandbox ??= await tryBackend('landlock: ', async () =>
      (await import('./landlock/landlock-sandbox.ts')).openSandbox(subprocess, policy),
    )
  if (sandbox) return sandbox
  const cause = reasons.join('; ') || `there is none for ${process.platform}`
  throw new SandboxError('SANDBOX_UNAVAILABLE', `no sandbox works here: ${cause}. ${getSandboxRemedy()}`)
}
