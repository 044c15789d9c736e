import { delimiter } from 'node:path'
import type { ProcessHandle, Subprocess } from '@dsh/subprocess'
import { getErrorMessage, toSingleLine } from '@dsh/util'
import type { Policy } from '../definition.ts'
import { isInside, resolveRealPath } from '../paths.ts'
import { findWorkspaceRoot } from '../root.ts'
import { INIT_SCRIPT, KERNEL_CONTROLS, LOOPBACK_SCRIPT, READ_ONLY_VIEW_SCRIPT } from './scripts.ts'

export type Backend = 'bubblewrap' | 'unshare'

/** The init process, which owns the sandbox's namespaces. All mounts in them are initially read-only. */
export interface InitProcess {
  backend: Backend
  child: ProcessHandle
  /** The host pid of the sandbox's init process. */
  pid: number
}

const SYSTEM_PATH = ['/usr/bin', '/bin', '/usr/sbin', '/sbin']

/** The PATH of the sandbox setup programs. They run unconfined, so it excludes the writable root. */
export function getTrustedPath({ workspace }: Policy): string {
  const pathDirectories = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((directory) => directory.startsWith('/'))
    .map(resolveRealPath)
  const root = findWorkspaceRoot(resolveRealPath(workspace))
  // `npm run` adds node_modules/.bin of the project and of every ancestor directory.
  const trusted = pathDirectories.filter(
    (directory) => !isInside(directory, root) && !directory.includes('/node_modules/'),
  )
  return [...new Set([...SYSTEM_PATH, ...trusted])].join(delimiter)
}

/** `-p` stops bash from loading startup files and functions from the environment. */
export const createBashArgv = (script: string): string[] => ['bash', '--norc', '-p', '-c', script, 'sandbox']

/** Tries `backends` in order. If none starts, the error lists the cause for each. `joinArgv` enters an existing network. */
export async function startInitProcess(
  subprocess: Subprocess,
  policy: Policy,
  backends: readonly Backend[],
  joinArgv: readonly string[] = [],
): Promise<InitProcess> {
  const reasons: string[] = []
  for (const backend of backends) {
    try {
      return await startBackend(subprocess, policy, backend, joinArgv)
    } catch (error) {
      reasons.push(`${backend}: ${toSingleLine(getErrorMessage(error), 200)}`)
    }
  }
  throw new Error(reasons.join('; '))
}

async function startBackend(
  subprocess: Subprocess,
  policy: Policy,
  backend: Backend,
  joinArgv: readonly string[],
): Promise<InitProcess> {
  const env = { PATH: getTrustedPath(policy), LC_ALL: 'C' }
  const inheritsNetwork = policy.network || joinArgv.length > 0
  const createArgv = backend === 'bubblewrap' ? createBubblewrapArgv : createUnshareArgv
  const [program, ...args] = [...joinArgv, ...createArgv(inheritsNetwork)]
  const child = subprocess.spawn({
    argv: [await subprocess.resolveExecutable(program!, env), ...args],
    cwd: '/',
    env,
    stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: 2000 } },
    graceMs: 100,
  })
  let output = ''
  for await (const part of child.stdout!) {
    output += String(part)
    const pid = /"child-pid": (\d+)/.exec(output)?.[1]
    if (pid && output.includes('ready\n')) return { backend, child, pid: Number(pid) }
  }
  await child.done
  throw new Error(child.collected.stderr!.readFrom(0).text || 'exited with empty stderr')
}

function createBubblewrapArgv(inheritsNetwork: boolean): string[] {
  return [
    // bubblewrap writes the pid to descriptor 3, and then closes it.
    createBashArgv('exec "$@" 3>&1'),
    // With uid 0, bubblewrap creates no nested user namespace, which nsenter could not join.
    ['bwrap', '--unshare-user', '--uid', '0', '--gid', '0', '--unshare-pid', '--unshare-ipc'],
    inheritsNetwork ? [] : ['--unshare-net'],
    ['--as-pid-1', '--info-fd', '3'],
    ['--ro-bind', '/', '/', '--proc', '/proc', '--dev', '/dev'],
    ...KERNEL_CONTROLS.map((path) => ['--ro-bind-try', path, path]),
    createBashArgv(INIT_SCRIPT),
  ].flat()
}

function createUnshareArgv(inheritsNetwork: boolean): string[] {
  return [
    ['unshare', '--user', '--map-root-user', '--mount', '--pid', '--ipc', '--fork', '--kill-child'],
    inheritsNetwork ? [] : ['--net'],
    createBashArgv((inheritsNetwork ? '' : LOOPBACK_SCRIPT) + READ_ONLY_VIEW_SCRIPT + INIT_SCRIPT),
  ].flat()
}
