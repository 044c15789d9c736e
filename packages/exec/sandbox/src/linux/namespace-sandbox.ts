import type { ProcessHandle, SpawnSpec, Subprocess } from '@dsh/subprocess'
import { toSingleLine, waitWithTimeout } from '@dsh/util'
import { getAccess } from '../access.ts'
import type { SandboxInstance } from '../instance.ts'
import { planCaches } from '../caches.ts'
import type { NoticeSink, Policy } from '../definition.ts'
import { isInside, resolveRealPath } from '../paths.ts'
import { createCommandTempDirectory } from '../temp-files.ts'
import { createBashArgv, startInitProcess, getTrustedPath, type Backend, type InitProcess } from './init-process.ts'
import { getInitialMounts, getOutermostPaths, getTempFileMounts, Guards } from './mounts.ts'
import type { NetworkNamespace } from './network-namespace.ts'
import { PrivateFiles, SCRATCH_DIRECTORY } from './private-files.ts'
import { RepositoryGuard } from './repository-guard.ts'
import { canUseRunner, Runner } from './runner.ts'
import { MOUNT_SCRIPT, type Mount } from './scripts.ts'

const CLOSE_TIMEOUT_MS = 200

export async function openSandbox(
  subprocess: Subprocess,
  policy: Policy,
  requestedBackend: Backend | 'auto',
  sharedNetwork?: NetworkNamespace,
): Promise<SandboxInstance> {
  const env = { PATH: getTrustedPath(policy) }
  const findExecutable = (program: string): Promise<string> => subprocess.resolveExecutable(program, env)
  const isRoot = process.getuid!() === 0
  const [nsenter, unshare, setpriv, perl] = await Promise.all([
    findExecutable('nsenter'),
    findExecutable('unshare'),
    isRoot ? findExecutable('setpriv') : '',
    findExecutable('perl').catch(() => undefined),
  ])
  const backends: Backend[] = requestedBackend === 'auto' ? ['bubblewrap', 'unshare'] : [requestedBackend]
  const start = (prefix: string[]): Promise<InitProcess> => startInitProcess(subprocess, policy, backends, prefix)
  const { initProcess, joinArgv } =
    sharedNetwork && !policy.network
      ? await sharedNetwork.startMember({ nsenter, perl }, start)
      : { initProcess: await start([]), joinArgv: [] }

  const enter = [
    nsenter,
    `--target=${initProcess.pid}`,
    '--user',
    '--mount',
    '--pid',
    '--ipc',
    '--preserve-credentials',
  ]
  const sandbox = new NamespaceSandbox(subprocess, policy, initProcess, {
    enter: policy.network || joinArgv.length ? [...joinArgv, ...enter] : [...enter, '--net'],
    // A nested user namespace restores the user's uid, and has no privileges over the outer namespace's mounts.
    mapUser: [unshare, `--map-user=${process.getuid!()}`, `--map-group=${process.getgid!()}`],
    dropCapabilities: isRoot ? [setpriv, '--bounding-set=-all', '--inh-caps=-all', '--no-new-privs', '--'] : [],
  })
  try {
    await Promise.all([sandbox.prepare(), sharedNetwork?.relay?.ready])
    return sandbox
  } catch (error) {
    await sandbox.close()
    throw error
  }
}

/** Commands join the namespaces of one long-lived process, which is much faster than creating new ones. */
class NamespaceSandbox implements SandboxInstance {
  readonly backend: string
  readonly supportsProxy = true
  isAlive = true
  private readonly subprocess: Subprocess
  private readonly policy: Policy
  private readonly initProcess: InitProcess
  private readonly argv: Record<'enter' | 'mapUser' | 'dropCapabilities', string[]>
  /** Set by `prepare`, and cleared by `close`. */
  private protection: { files: PrivateFiles; repositories: RepositoryGuard; guards: Guards } | undefined
  /** Keyed by the serialized environment. */
  private readonly runners = new Map<string, Runner>()
  private env: Record<string, string> = {}
  /** Commands wait for this, so that none starts before the guard mounts are applied. */
  private pendingMounts: Promise<void> = Promise.resolve()

  constructor(subprocess: Subprocess, policy: Policy, initProcess: InitProcess, argv: NamespaceSandbox['argv']) {
    this.subprocess = subprocess
    this.policy = policy
    this.initProcess = initProcess
    this.argv = argv
    this.backend = initProcess.backend
    void initProcess.child.done.then(() => (this.isAlive = false))
  }

  async prepare(): Promise<void> {
    const { policy } = this
    const projectDirectories = [resolveRealPath(policy.workspace), ...getAccess(policy).writable]
    // An overlay on a writable directory would discard writes that must persist.
    const caches = planCaches(
      SCRATCH_DIRECTORY,
      (cache) => !projectDirectories.some((directory) => isInside(directory, cache)),
    )
    const tempDirectory = policy.mode === 'read-only' ? SCRATCH_DIRECTORY : createCommandTempDirectory()
    this.env = { ...caches.env, ...(tempDirectory && { TMPDIR: tempDirectory }) }
    // Only one uid is mapped in the sandbox, and tar as root fails if it cannot restore an owner.
    if (this.argv.dropCapabilities.length) this.env.TAR_OPTIONS = `--no-same-owner ${process.env.TAR_OPTIONS ?? ''}`
    const overlaid = getOutermostPaths(caches.overlaid).filter(
      (cache) => !getAccess(policy).writable.some((directory) => isInside(cache, directory)),
    )
    const files = new PrivateFiles(this.initProcess.pid, overlaid)
    const repositories = new RepositoryGuard(policy, files)
    const guards = new Guards(policy, files, repositories)
    this.protection = { files, repositories, guards }
    repositories.prepareRepositories()
    // The final probe command distinguishes a broken sandbox from a failing user command.
    await this.applyMounts(
      [
        ...getInitialMounts(policy, overlaid),
        ...files.initialMounts,
        ...guards.getNewMounts(),
        ...getTempFileMounts(policy),
      ],
      [...this.argv.mapUser, '--', ...this.argv.dropCapabilities, 'true'],
    )
  }

  async spawn(spec: SpawnSpec, notices?: NoticeSink): Promise<ProcessHandle> {
    if (!this.protection) throw new Error('the sandbox is closed')
    const { files, repositories, guards } = this.protection
    const endCommand = repositories.beginCommand(spec.argv.join(' '))
    const reportNotices = (): void => {
      if (!this.protection) return
      endCommand()
      // Without a recipient, as for a search, the notices remain for the next command.
      if (notices)
        for (const notice of [...repositories.readNotices(), ...files.readCacheNotices()]) notices.addNotice(notice)
    }
    try {
      const child = await this.startProcess(spec, guards.getNewMounts())
      const done = child.done.finally(reportNotices)
      done.catch(() => {})
      return Object.assign(child, { done })
    } catch (error) {
      reportNotices()
      throw error
    }
  }

  private async startProcess(spec: SpawnSpec, mounts: Mount[]): Promise<ProcessHandle> {
    if (mounts.length) this.pendingMounts = this.pendingMounts.then(() => this.applyMounts(mounts))
    await this.pendingMounts.catch(async (error: unknown) => {
      await this.close()
      throw error
    })
    if (!canUseRunner(spec)) return this.spawnInNamespaces(spec)
    const key = JSON.stringify(spec.env)
    let runner = this.runners.get(key)
    if (!runner?.isIdle) {
      const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' } as const
      runner?.closeInput()
      runner = new Runner(this.subprocess, (argv) =>
        this.spawnInNamespaces({ argv, cwd: '/', env: spec.env, graceMs: spec.graceMs, stdio }),
      )
      this.runners.set(key, runner)
    }
    return runner.run(spec)
  }

  async close(): Promise<void> {
    this.isAlive = false
    this.initProcess.child.stdin!.end()
    // All processes are killed immediately, but the init process exits only after the host has reaped any orphan.
    await waitWithTimeout(CLOSE_TIMEOUT_MS, this.initProcess.child.done)
    this.releaseProtection()
  }

  private releaseProtection(): void {
    this.protection?.repositories.close()
    this.protection?.files[Symbol.dispose]()
    this.protection = undefined
  }

  private spawnInNamespaces(spec: SpawnSpec): ProcessHandle {
    const { enter, mapUser, dropCapabilities } = this.argv
    const argv = [...enter, '--', ...mapUser, `--wd=${spec.cwd}`, '--', ...dropCapabilities, ...spec.argv]
    return this.subprocess.spawn({ ...spec, argv, env: { ...this.env, ...spec.env } })
  }

  private async applyMounts(mounts: Mount[], probeArgv: string[] = []): Promise<void> {
    const child = this.subprocess.spawn({
      argv: [...this.argv.enter, '--', ...createBashArgv(MOUNT_SCRIPT), ...mounts.flat(), '--', ...probeArgv],
      cwd: '/',
      env: { PATH: getTrustedPath(this.policy), LC_ALL: 'C' },
      stdio: { stdin: 'ignore', stdout: { maxBytes: 100 }, stderr: { maxBytes: 2000 } },
      graceMs: 100,
    })
    const { exitCode } = await child.done
    if (exitCode !== 0)
      throw new Error(`${this.backend}: ${toSingleLine(child.collected.stderr!.readFrom(0).text, 300)}`)
  }
}
