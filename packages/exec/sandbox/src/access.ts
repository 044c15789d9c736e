import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Policy } from './definition.ts'
import { findRepositories, GIT_CONTROLS } from './git.ts'
import { isInside, resolveRealPath } from './paths.ts'
import { findWorkspaceRoot } from './root.ts'
import { readWithoutSecrets } from './secret-filters.ts'
import { isUserTempFile, listTempDirectories } from './temp-files.ts'

/** A policy resolved to real paths, which may not exist yet. It applies to commands and file tools. */
export interface Access {
  writable: string[]
  /** The writable root, and the directories that the user granted. */
  projects: string[]
  /** The writable temporary directories in which the user's earlier files are read-only. */
  tempDirectories: string[]
  /** Read-only, even inside a writable directory. */
  locked: string[]
  hidden: string[]
  /** Files that commands may read without their secrets. Those that have none are not in `hidden`. */
  filtered: string[]
  /** The `hidden` paths that come from permission rules. */
  denied?: string[]
  /** Read-only, although inside a hidden directory. */
  exempt: string[]
  gitDirs: string[]
  /** Files that git never creates, and that must remain absent. */
  absent: string[]
  /** Git directories that a command created. It could already write their config, so later commands may too. */
  createdRepositories: Set<string>
}

/** `outside` can be granted per directory. The others require `danger-full-access`. */
export type Denial = 'hidden' | 'locked' | 'outside'

/** Other processes' memory and environment, and the host's devices and sockets. A sandbox has private mounts here. */
const HOST_ONLY = /^\/(proc\/\d+|dev|run)(\/|$)/
const GIT_CONTROL = /[/\\]\.git([/\\](.+[/\\])?((hooks|dsh-backup)([/\\].*)?|config|config\.worktree|commondir))?$/i

const cache = new WeakMap<Policy, Access>()

export function getAccess(policy: Policy): Access {
  let access = cache.get(policy)
  if (!access) cache.set(policy, (access = policy.isRemote ? getRemoteAccess(policy) : resolveLocalAccess(policy)))
  return access
}

const builtinPaths = new WeakMap<Access, Pick<Access, 'hidden' | 'locked'>>()

/** Replaces the real paths that permission rules hide and lock. They apply from the next command. */
export function setRulePaths(policy: Policy, rulePaths: Pick<Access, 'hidden' | 'locked'>): void {
  const access = getAccess(policy)
  Object.assign(access, builtinPaths.getOrInsert(access, { hidden: access.hidden, locked: access.locked }))
  // A path that is already hidden has no mount point in the sandbox.
  const isVisible = (path: string): boolean => !getDenial(policy, 'read', path)
  access.denied = rulePaths.hidden.filter(isVisible)
  access.hidden = [...access.hidden, ...access.denied]
  access.locked = [...access.locked, ...rulePaths.locked.filter(isVisible)]
}

/** Protects repositories that were found after `policy` was resolved. */
export function addRepositories(
  policy: Policy,
  { gitDirs, pointers }: { gitDirs: string[]; pointers: string[] },
): void {
  const access = getAccess(policy)
  const paths = [...listGitControls(gitDirs), ...pointers].map(resolveRealPath)
  for (const target of [access, builtinPaths.get(access)].filter((value) => value !== undefined))
    target.locked = [...target.locked, ...paths.filter((path) => !target.locked.includes(path))]
  access.gitDirs.push(...gitDirs)
  access.absent.push(...listAbsentControls(gitDirs))
}

function listGitControls(gitDirs: string[]): string[] {
  return gitDirs.flatMap((gitDir) => GIT_CONTROLS.map((name) => join(gitDir, name)))
}

function listAbsentControls(gitDirs: string[]): string[] {
  return gitDirs.map((gitDir) => join(gitDir, 'commondir')).filter((file) => !existsSync(file))
}

/** The reason why `policy` denies `action` on the real path `path`, or `undefined` if it is allowed. */
export function getDenial(policy: Policy, action: 'read' | 'write', path: string): Denial | undefined {
  if (policy.mode === 'danger-full-access') return undefined
  const { writable, locked, hidden, filtered, exempt, tempDirectories } = getAccess(policy)
  const isInsideAny = (directories: readonly string[]): boolean =>
    directories.some((directory) => isInside(path, directory))
  if (isInsideAny(exempt)) return action === 'read' ? undefined : 'locked'
  if (isInsideAny(hidden) || (HOST_ONLY.test(path) && !isInsideAny([resolveRealPath(policy.workspace), ...writable])))
    return 'hidden'
  if (filtered.includes(path) && readWithoutSecrets(path)?.hasSecrets) return 'hidden'
  if (action === 'read') return undefined
  if (isInsideAny(locked) || GIT_CONTROL.test(path)) return 'locked'
  const allowsWrite = (directory: string): boolean =>
    isInside(path, directory) && !(tempDirectories.includes(directory) && isUserTempFile(policy, directory, path))
  return writable.some(allowsWrite) ? undefined : 'outside'
}

/** The text that commands see in the real path `path`, if `policy` hides only the secrets in it. */
export function readFilteredText(policy: Policy, path: string): string | undefined {
  const { filtered, hidden, denied } = getAccess(policy)
  if (!filtered.includes(path) || denied?.includes(path) || !getDenial(policy, 'read', path)) return undefined
  if (hidden.some((directory) => directory !== path && isInside(path, directory))) return undefined
  return readWithoutSecrets(path)?.text
}

/** Derives a remote host's access without file system calls. That host fully checks writes and commands. */
function getRemoteAccess({ mode, workspace, folders, hidden }: Policy): Access {
  const writable = [...(mode === 'read-only' ? [] : [workspace, '/tmp']), ...folders]
  return {
    writable,
    projects: [],
    tempDirectories: [],
    filtered: [],
    locked: [],
    hidden: [...hidden],
    exempt: [],
    gitDirs: [],
    absent: [],
    createdRepositories: new Set(),
  }
}

function resolveLocalAccess({ mode, workspace, folders, hidden, filtered = [], exempt = [] }: Policy): Access {
  const roots = mode === 'read-only' ? [] : [findWorkspaceRoot(resolveRealPath(workspace))]
  const projects = [...roots, ...folders.map(resolveRealPath)]
  const temp = mode === 'read-only' ? [] : listTempDirectories()
  const repositories = projects.map(findRepositories)
  const gitDirs = [...new Set(repositories.flatMap((repository) => repository.gitDirs))]
  const locked = [
    ...listGitControls(gitDirs),
    ...repositories.flatMap(({ pointers }) => pointers),
    // Node executes the code in this cache, for example when it runs npm.
    ...temp.map((directory) => join(directory, 'node-compile-cache')),
  ]
  const mayHaveSecrets = (path: string): boolean =>
    !filtered.includes(path) || (readWithoutSecrets(path)?.hasSecrets ?? true)
  const secrets = [...new Set(hidden.filter(mayHaveSecrets).map(resolveRealPath))]
  return {
    projects,
    tempDirectories: temp.filter((directory) => !projects.some((project) => isInside(directory, project))),
    filtered: [...new Set(filtered.map(resolveRealPath))],
    writable: [...new Set([...projects, ...temp, ...repositories.flatMap(({ primaryGitDirs }) => primaryGitDirs)])],
    locked: [...new Set(locked.map(resolveRealPath))],
    hidden: secrets,
    exempt: exempt.filter((directory) => canExempt(directory, secrets)),
    gitDirs,
    createdRepositories: new Set(),
    absent: listAbsentControls(gitDirs),
  }
}

/** A symlink must not expose its target, and a `directory` that contains a `hidden` path remains hidden. */
function canExempt(directory: string, hidden: string[]): boolean {
  const isCovered = hidden.some((path) => isInside(directory, path))
  return isCovered && resolveRealPath(directory) === directory && !hidden.some((path) => isInside(path, directory))
}
