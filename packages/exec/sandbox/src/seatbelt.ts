import { rm } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { createTemporaryDirectory } from '@dsh/files'
import type { ProcessHandle, SpawnSpec, Subprocess } from '@dsh/subprocess'
import { toSingleLine } from '@dsh/util'
import { getAccess } from './access.ts'
import type { SandboxInstance } from './instance.ts'
import { planCaches } from './caches.ts'
import type { Policy } from './definition.ts'
import { isInside, resolveRealPath } from './paths.ts'

/** Later rules take precedence. Services that could execute or send data for a command are denied. */
const BASE_PROFILE = `(version 1)
(deny default)
(allow process-exec process-fork file-read* sysctl-read ipc-posix* pseudo-tty system-socket user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow file-write* file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership"
  "com.apple.bsd.dirhelper" "com.apple.system.logger" "com.apple.system.notification_center" "com.apple.FSEvents"
  "com.apple.logd" "com.apple.SecurityServer" "com.apple.securityd.xpc"))
(allow file-ioctl (literal "/dev/tty") (regex #"^/dev/ttys"))
(allow file-write* (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`

const NETWORK_RULES = `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"
  "com.apple.networkd" "com.apple.ocspd" "com.apple.trustd.agent"))`

/** The argv prefix that runs a command under `policy`. Paths are passed as parameters, never as profile text. */
export function createSeatbeltArgv(policy: Policy, scratchDirectory: string): string[] {
  const { writable, locked, hidden, exempt } = getAccess(policy)
  const parameters: string[] = []
  const createRules = (action: string, filter: string, paths: readonly string[]): string[] =>
    [...new Set(paths)].map((path) => `(${action} (${filter} (param "P${parameters.push(path) - 1}")))`)
  const createSocketRules = (effect: string, paths: readonly string[]): string[] =>
    paths.flatMap((path) => {
      const filter = `unix-socket (subpath (param "P${parameters.push(path) - 1}"))`
      return [
        `(${effect} network-bind network-inbound (local ${filter}))`,
        `(${effect} network-outbound (remote ${filter}))`,
      ]
    })
  // These directories contain other programs' sockets.
  const shared = ['/tmp', tmpdir(), homedir()].map(resolveRealPath)
  const socketDirectories = writable.filter((directory) => !shared.some((path) => isInside(path, directory)))
  const listAncestors = (path: string): string[] =>
    dirname(path) === path ? [] : [dirname(path), ...listAncestors(dirname(path))]
  const profile = [
    BASE_PROFILE,
    ...(policy.network ? [NETWORK_RULES] : []),
    ...createRules('allow file-write*', 'subpath', [...writable, scratchDirectory]),
    ...createSocketRules('allow', [...socketDirectories, scratchDirectory]),
    ...createRules('deny file-write*', 'subpath', locked),
    ...createRules('deny file-read* file-write*', 'subpath', hidden),
    ...createSocketRules('deny', hidden),
    ...createRules('allow file-read*', 'subpath', exempt),
    ...createRules('allow file-read-metadata', 'literal', exempt.flatMap(listAncestors)),
    // Renaming an ancestor would move a guarded path out of its rule's scope.
    ...createRules('deny file-write-unlink', 'literal', [...locked, ...hidden].flatMap(listAncestors)),
  ].join('\n')
  return ['/usr/bin/sandbox-exec', '-p', profile, ...parameters.map((path, index) => `-DP${index}=${path}`), '--']
}

export async function openSandbox(subprocess: Subprocess, policy: Policy): Promise<SandboxInstance> {
  // A socket path is limited to 104 bytes, and the system's TMPDIR takes half of that.
  const scratch = createTemporaryDirectory(resolveRealPath('/tmp'), 'sandbox')
  const closeSandbox = (): Promise<void> =>
    rm(scratch.path, { recursive: true, force: true }).then(() => scratch.release())
  const prefix = createSeatbeltArgv(policy, scratch.path)
  const { env } = planCaches(join(tmpdir(), 'dsh-caches'), () => false)
  const spawnProcess = async (spec: SpawnSpec): Promise<ProcessHandle> =>
    subprocess.spawn({ ...spec, argv: [...prefix, ...spec.argv], env: { ...env, TMPDIR: scratch.path, ...spec.env } })

  const stdio = { stdin: 'ignore', stdout: { maxBytes: 100 }, stderr: { maxBytes: 2000 } } as const
  const probe = await spawnProcess({ argv: ['/usr/bin/true'], cwd: '/', stdio, graceMs: 100 })
  if ((await probe.done).exitCode !== 0) {
    await closeSandbox()
    throw new Error(`seatbelt: ${toSingleLine(probe.collected.stderr!.readFrom(0).text, 300)}`)
  }
  return { backend: 'seatbelt', isAlive: true, spawn: spawnProcess, close: closeSandbox }
}
