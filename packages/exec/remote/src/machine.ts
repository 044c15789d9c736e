import type {} from '@dsh/agent'
import { EXIT, ExitError } from '@dsh/boot'
import { LlmError } from '@dsh/llm'
import { isOutdated, type Policy } from '@dsh/sandbox'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import { RemoteFileSystem } from './fs.ts'
import type { Link } from './link.ts'
import { RemoteProcess } from './process.ts'
import { RemoteSubprocess } from './subprocess.ts'

/** These plugins would operate on the local directory that has the remote workspace's path. */
const LOCAL_ONLY = ['@dsh/rewind/local', '@dsh/skills/folders', '@dsh/api/workspaces']
/** These plugins use local workspaces, and cannot be disabled because their profiles depend on them. */
const LOCAL_APPS = ['@dsh/batch', '@dsh/acp']

/** Provides the file system, the processes and the sandbox of the host that `link` connects to. */
export async function provideRemoteMachine(ctx: Context, id: string, link: Link): Promise<void> {
  validateRows(ctx)
  ctx.effect(() => () => link.close())
  await link.getWorker().catch((error: unknown) => {
    throw new ExitError(EXIT.usage, getErrorMessage(error))
  })
  const { home, platform, cwd } = link.hostInfo
  ctx.provide('remoteMachine', {
    id,
    home,
    platform,
    cwd,
    resolveRealPaths: async (paths) => (await link.getWorker()).resolveRealPaths(paths),
  })
  provideSandbox(ctx, link)
  ctx.plugin(RemoteFileSystem, link)
  ctx.plugin(RemoteSubprocess, link)
}

function validateRows(ctx: Context): void {
  for (const { id, row, disabledAt } of ctx.get('loader')?.rows ?? []) {
    const { name = '', inject = [] } = row.fields
    if (disabledAt) continue
    if (LOCAL_APPS.includes(name))
      throw new ExitError(EXIT.usage, `"${id}" cannot work on a remote machine. Run dsh itself there.`)
    if (LOCAL_ONLY.includes(name))
      throw new ExitError(EXIT.usage, `the row "${id}" cannot work on a remote machine. Disable it.`)
    // Otherwise the policy would hide the local key stores, and leave the remote ones readable.
    if (name === '@dsh/sandbox/policy' && !(Array.isArray(inject) && inject.includes('remoteMachine')))
      throw new ExitError(EXIT.usage, `the row "${id}" needs "inject: [remoteMachine]" in the same patch.`)
  }
}

function provideSandbox(ctx: Context, link: Link): void {
  const openPolicies = new Set<Policy>()
  const trackPolicy = (policy: Policy): Policy => (openPolicies.add(policy), policy)
  const getBackend = async (policy: Policy): Promise<string> =>
    (await link.getWorker()).getBackend(link.serializePolicy(trackPolicy(policy)))

  function closeSandboxes(predicate: (policy: Policy) => boolean): void {
    for (const policy of [...openPolicies].filter(predicate)) {
      openPolicies.delete(policy)
      link.notifyWorker((worker) => worker.closeSandbox(link.serializePolicy(policy).id))
    }
  }

  const global = { global: true }
  ctx.on('sandbox/granted', () => closeSandboxes((policy) => isOutdated(ctx, policy)), global)
  ctx.on('session/disposed', (session) => closeSandboxes((policy) => policy.session === session), global)

  // A session's mode is known only after it starts. No model request is sent if the mode cannot be enforced.
  ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    const policy = step === 1 ? ctx.get('sandboxPolicy')?.of(agent.session) : undefined
    if (!policy || policy.mode === 'danger-full-access') return next()
    await getBackend(policy).catch((cause: unknown) => {
      const message = `The mode ${policy.mode} cannot be enforced on ${link.name}: ${getErrorMessage(cause)}`
      throw new LlmError(message, getErrorCode(cause) ?? 'UNKNOWN', { cause })
    })
    return next()
  })

  ctx.provide('sandbox', {
    getBackend,
    async spawn(policy, spec, activity, notices = activity) {
      const child = new RemoteProcess(link, spec, trackPolicy(policy), notices)
      await child.started
      return child
    },
  })
}
