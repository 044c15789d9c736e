import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { getAccess } from '../access.ts'
import type { Policy } from '../definition.ts'
import { getFileIdentity, isInside, resolveRealPath } from '../paths.ts'
import { readWithoutSecrets } from '../secret-filters.ts'
import { listUserTempFiles } from '../temp-files.ts'
import type { PrivateFiles } from './private-files.ts'
import type { RepositoryGuard } from './repository-guard.ts'
import type { Mount, MountOperation } from './scripts.ts'

/** The mounts that apply `policy` to the initial read-only view. */
export function getInitialMounts(policy: Policy, caches: readonly string[]): Mount[] {
  const writable = listWritableRoots(policy)
  // /run contains the host's sockets and secrets, but also the resolver configuration and some programs.
  const requiredPaths = [
    resolveRealPath('/etc/resolv.conf'),
    resolveRealPath(policy.workspace),
    ...writable,
    ...(process.env.PATH ?? '').split(delimiter),
  ]
  const retainedPaths = getOutermostPaths(requiredPaths.filter((path) => path.startsWith('/run/') && existsSync(path)))
  const submounts = listWritableMounts().filter((mountPoint) =>
    writable.some((directory) => mountPoint !== directory && isInside(mountPoint, directory)),
  )
  return [
    ['detach', '/'],
    ['cover', '/run'],
    ...createMounts('keep', retainedPaths),
    ...createMounts('layer', caches),
    ...createMounts('open', writable),
    ...createMounts('reopen', submounts),
  ]
}

/** Makes the user's earlier temporary files read-only. The writable mounts under them remain writable. */
export function getTempFileMounts(policy: Policy): Mount[] {
  const { tempDirectories, writable } = getAccess(policy)
  const paths = tempDirectories.filter(existsSync).flatMap((directory) => listUserTempFiles(policy, directory))
  return createMounts(
    'freeze',
    paths.filter((path) => !writable.includes(path)),
  )
}

/** The writable directories that need their own mount, outermost first. */
function listWritableRoots(policy: Policy): string[] {
  const { writable, tempDirectories } = getAccess(policy)
  const others = getOutermostPaths(writable.filter((directory) => !tempDirectories.includes(directory)))
  return [...tempDirectories, ...others].toSorted((left, right) => left.length - right.length)
}

/**
 * Synchronizes a sandbox's guard mounts with the host. A mount applies to an inode, so a path needs a new mount when
 * it is created, and when it is replaced, as git does with its config.
 */
export class Guards {
  private readonly policy: Policy
  private readonly files: PrivateFiles
  private readonly repositories: RepositoryGuard
  private readonly guarded = new Map<string, string>()
  private outermostHidden: { input: string[]; output: string[] } = { input: [], output: [] }
  private socketNames: string[] | undefined

  constructor(policy: Policy, files: PrivateFiles, repositories: RepositoryGuard) {
    this.policy = policy
    this.files = files
    this.repositories = repositories
  }

  /** Returns the mounts that became necessary since the last call. */
  getNewMounts(): Mount[] {
    // Permission rules change these paths between commands.
    const { locked, hidden, denied, filtered } = getAccess(this.policy)
    const hiddenPaths = this.getOutermostHiddenPaths(hidden).filter(
      (path) => !filtered.includes(path) || denied?.includes(path),
    )
    const filteredPaths = filtered.filter(
      (path) => existsSync(path) && !hiddenPaths.some((other) => isInside(path, other)),
    )
    const hiddenMounts = hiddenPaths.map((path): Mount => [denied?.includes(path) ? 'deny' : 'hide', path])
    const policyMounts = [
      ...createMounts('lock', locked),
      ...hiddenMounts,
      ...createMounts('replace', filteredPaths),
      ...createMounts('hide', this.repositories.listBackupDirectories()),
    ]
    const guards = [...policyMounts, ...createMounts('hide', this.findNewSockets())].filter((mount) =>
      this.isNew(mount),
    )
    if (!guards.length) return []
    const parents = guards.flatMap(([, path]) =>
      listAncestorsWithin(path, getOutermostPaths(getAccess(this.policy).writable)),
    )
    const exempt = createMounts('exempt', getAccess(this.policy).exempt)
    return [
      ...exempt,
      ...createMounts('pin', parents).filter((mount) => this.isNew(mount)),
      ...guards.flatMap((mount) => this.addSource(mount)),
    ]
  }

  /** Memoized, because it runs before every command. */
  private getOutermostHiddenPaths(hidden: string[]): string[] {
    if (!isDeepStrictEqual(hidden, this.outermostHidden.input))
      this.outermostHidden = { input: hidden, output: getOutermostPaths(hidden) }
    return this.outermostHidden.output
  }

  /** Precedes a mount with the private file that it substitutes, if any. */
  private addSource([operation, path]: Mount): Mount[] {
    if (operation === 'replace')
      return [
        ['source', this.files.createSource(readWithoutSecrets(path)?.text ?? '')],
        [operation, path],
      ]
    const symlinkPath = operation === 'lock' && this.repositories.getShadowSymlink(path)
    return symlinkPath
      ? [
          ['source', symlinkPath],
          ['redirect', path],
        ]
      : [[operation, path]]
  }

  /** The real paths of new host sockets, except those in a hidden directory, such as session locks. */
  private findNewSockets(): string[] {
    // With the host's network namespace, later listings would also include the sandbox's sockets.
    if (!this.socketNames || !this.policy.network) this.socketNames = listHostSockets()
    const { hidden, exempt } = getAccess(this.policy)
    return this.socketNames
      .filter((name) => this.isNew(['listed', name]))
      .map(resolveRealPath)
      .filter(
        (path) =>
          exempt.some((directory) => isInside(path, directory)) ||
          !hidden.some((directory) => isInside(path, directory)),
      )
  }

  private isNew([operation, path]: Mount | ['listed', string]): boolean {
    // A copy is also outdated by a write in place.
    const version = operation === 'replace' ? statSync(path, { throwIfNoEntry: false })?.mtimeMs : ''
    const identity = getFileIdentity(path)?.concat(` ${version}`)
    const key = `${operation} ${path}`
    if (!identity || this.guarded.get(key) === identity) return false
    this.guarded.set(key, identity)
    return true
  }
}

/** A read-only mount does not prevent `connect`, so each socket must be hidden by path. */
function listHostSockets(): string[] {
  const paths = readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*$/gm) ?? []
  const listed = [...new Set(paths)].filter((path) => !/^(\/var)?\/run\//.test(path))
  // /proc/net/unix lists the path at bind time, and some programs, such as ssh, rename their sockets.
  const directories = new Set(listed.filter((path) => !existsSync(path)).map((path) => dirname(path)))
  return [...listed, ...[...directories].flatMap(listSockets)]
}

function listSockets(directory: string): string[] {
  try {
    return readdirSync(directory, { withFileTypes: true }).flatMap((entry) =>
      entry.isSocket() ? join(directory, entry.name) : [],
    )
  } catch {
    return []
  }
}

function listWritableMounts(): string[] {
  const decodeOctal = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8))
  return readFileSync('/proc/self/mountinfo', 'utf8')
    .split('\n')
    .map((line) => line.split(' '))
    .flatMap(([, , , , mountPoint, options]) =>
      options?.startsWith('rw') ? mountPoint!.replaceAll(/\\(\d{3})/g, decodeOctal) : [],
    )
}

/** The directories between one of `roots` and `path`, outermost first. */
function listAncestorsWithin(path: string, roots: readonly string[]): string[] {
  const parent = dirname(path)
  return roots.some((root) => parent !== root && isInside(parent, root))
    ? [...listAncestorsWithin(parent, roots), parent]
    : []
}

export function getOutermostPaths(paths: readonly string[]): string[] {
  const uniquePaths = new Set(paths)
  const hasListedAncestor = (path: string): boolean =>
    path !== dirname(path) && (uniquePaths.has(dirname(path)) || hasListedAncestor(dirname(path)))
  return [...uniquePaths].filter((path) => !hasListedAncestor(path))
}

function createMounts(operation: MountOperation, paths: readonly string[]): Mount[] {
  return paths.map((path) => [operation, path])
}
