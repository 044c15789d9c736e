import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname } from 'node:path'
import { createTemporaryDirectory } from '@dsh/files'
import type { OutputCollector, ProcessHandle, SpawnSpec, Subprocess } from '@dsh/subprocess'
import { toSingleLine } from '@dsh/util'
import { getAccess } from '../access.ts'
import { planCaches } from '../caches.ts'
import type { Policy } from '../definition.ts'
import type { SandboxInstance } from '../instance.ts'
import { canUseRunner, Runner } from '../linux/runner.ts'
import { isInside, resolveRealPath } from '../paths.ts'
import { getLandlockAbi } from './abi.ts'
import { createLauncherSpec } from './launcher.ts'
import { snapshotLockedPaths } from './locked-paths.ts'
import { getWritableDirectories, planRuleset, type Ruleset } from './ruleset.ts'
import { createSeccompFilter } from './seccomp.ts'

/** Without a pid namespace, this variable identifies the processes of a sandbox. */
const ID_VARIABLE = 'AGENT_SANDBOX_ID'

/** The remedies for this backend's denials, which differ from those of the namespace backends. */
const DENIAL_HINTS: [pattern: RegExp, hint: string][] = [
  [
    /Permission denied|EACCES/,
    'Landlock may have denied this. Use $TMPDIR instead of /tmp, or request writable_dir. Hidden files require danger-full-access.',
  ],
  [
    /Network is unreachable|ENETUNREACH/,
    'With Landlock, every IP socket requires full network access, including one for localhost.',
  ],
]

/** `abi` is the Landlock version whose features are used. */
export async function openSandbox(
  subprocess: Subprocess,
  policy: Policy,
  abi = getLandlockAbi(),
): Promise<SandboxInstance> {
  const sandbox = new LandlockSandbox(subprocess, policy, abi)
  try {
    // The probe distinguishes a broken sandbox from a failing user command.
    const stdio = { stdin: { data: '' }, stdout: { maxBytes: 100 }, stderr: { maxBytes: 2000 } }
    const probe = await sandbox.spawn({ argv: ['true'], cwd: '/', stdio, graceMs: 100 })
    if ((await probe.done).exitCode !== 0) throw new Error(toSingleLine(probe.collected.stderr!.readFrom(0).text, 300))
    return sandbox
  } catch (error) {
    await sandbox.close()
    throw error
  }
}

/** Confines commands with Landlock and seccomp, which need no namespaces. */
class LandlockSandbox implements SandboxInstance {
  readonly backend = 'landlock'
  isAlive = true
  private readonly subprocess: Subprocess
  private readonly policy: Policy
  private readonly abi: number
  private readonly id = randomUUID()
  private readonly scratch = createTemporaryDirectory(resolveRealPath(tmpdir()), 'sandbox')
  private readonly env: Record<string, string>
  /** Keyed by the serialized environment. */
  private readonly runners = new Map<string, { runner: Runner; rulesetKey: string }>()
  /** The commands that are running, or that left a process running. */
  private readonly activeCommands = new Set<ProcessHandle>()
  /** Reported with the next shell command that ends. */
  private readonly pendingMessages: string[] = []
  private restoreLockedPaths: () => string[] = () => []

  constructor(subprocess: Subprocess, policy: Policy, abi: number) {
    this.subprocess = subprocess
    this.policy = policy
    this.abi = abi
    const { path } = this.scratch
    this.env = { ...planCaches(path, () => false).env, TMPDIR: path, [ID_VARIABLE]: this.id }
    // Without capabilities, tar as root fails when it restores an owner.
    if (process.getuid!() === 0) this.env.TAR_OPTIONS = `--no-same-owner ${process.env.TAR_OPTIONS ?? ''}`
  }

  async spawn(spec: SpawnSpec): Promise<ProcessHandle> {
    // A change that was made while no command was active is the user's.
    if (!this.activeCommands.size) this.restoreLockedPaths = snapshotLockedPaths(this.listLockedPaths())
    const { restoreLockedPaths } = this
    const ruleset = planRuleset(this.policy, this.abi, this.scratch.path)
    const child = canUseRunner(spec) ? this.getRunner(spec, ruleset).run(spec) : this.launch(spec, ruleset)
    this.activeCommands.add(child)
    const done = child.done.finally(() => {
      this.pendingMessages.push(...restoreLockedPaths())
      // Other programs' stderr is parsed by their callers.
      if (spec.argv[0] === 'bash') appendMessages(child, this.pendingMessages.splice(0))
    })
    void Promise.allSettled([done, child.waitForExit()]).then(() => {
      this.pendingMessages.push(...restoreLockedPaths())
      this.activeCommands.delete(child)
    })
    return Object.assign(child, { done })
  }

  async close(): Promise<void> {
    this.isAlive = false
    for (const child of this.activeCommands) child.terminate()
    killTaggedProcesses(`${ID_VARIABLE}=${this.id}`)
    await Promise.all([...this.activeCommands].map((child) => child.waitForExit()))
    await rm(this.scratch.path, { recursive: true, force: true })
    this.scratch.release()
  }

  /** A ruleset is immutable, so a runner is replaced when the files that it lists change. */
  private getRunner({ env, graceMs }: SpawnSpec, ruleset: Ruleset): Runner {
    const [key, rulesetKey] = [JSON.stringify(env), JSON.stringify(ruleset)]
    const cached = this.runners.get(key)
    if (cached?.runner.isIdle && cached.rulesetKey === rulesetKey) return cached.runner
    cached?.runner.closeInput()
    const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' } as const
    const runner = new Runner(this.subprocess, (argv) =>
      this.launch({ argv: [...argv, 'subreaper'], cwd: '/', env, graceMs, stdio }, ruleset),
    )
    this.runners.set(key, { runner, rulesetKey })
    return runner
  }

  private launch(spec: SpawnSpec, ruleset: Ruleset): ProcessHandle {
    const filter = createSeccompFilter(this.abi, this.policy.network)
    return this.subprocess.spawn(createLauncherSpec({ ...spec, env: { ...this.env, ...spec.env } }, ruleset, filter))
  }

  private listLockedPaths(): string[] {
    const { locked, gitDirs, createdRepositories } = getAccess(this.policy)
    const writable = getWritableDirectories(this.policy)
    // A command may create a repository, and later commands may configure it.
    const missingGitDirs = gitDirs.filter((gitDir) => !existsSync(gitDir))
    return locked.filter(
      (path) =>
        writable.some((directory) => isInside(path, directory)) &&
        !missingGitDirs.includes(dirname(path)) &&
        !(path.endsWith('/config') && createdRepositories.has(dirname(path))),
    )
  }
}

function appendMessages({ collected }: ProcessHandle, messages: string[]): void {
  const stderr = collected.stderr as OutputCollector | undefined
  if (!stderr) return
  const { text } = stderr.readFrom(0)
  const hints = DENIAL_HINTS.filter(([pattern]) => pattern.test(text)).map(([, hint]) => hint)
  for (const message of [...messages, ...hints]) stderr.push(Buffer.from(`\n[sandbox: ${message}]`))
}

/** Kills the processes whose environment contains the assignment `tag`. */
function killTaggedProcesses(tag: string): void {
  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      if (readFileSync(`/proc/${pid}/environ`).includes(`${tag}\0`)) process.kill(Number(pid), 'SIGKILL')
    } catch {
      // The process has exited, or belongs to another user.
    }
  }
}
