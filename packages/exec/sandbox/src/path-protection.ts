import { existsSync, lstatSync, mkdirSync, readlinkSync, renameSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { getAccess } from './access.ts'
import type { Policy } from './definition.ts'
import { GIT_CONTROLS } from './git.ts'
import { isInside, resolveRealPath } from './paths.ts'

// A mount cannot protect a missing path or a symlink. Critical directories are therefore created before a command
// runs, and the other paths are restored after it.

export function createGuardedDirectories(policy: Policy): void {
  const { gitDirs, hidden, writable } = getAccess(policy)
  const hooks = gitDirs.filter((gitDir) => isRepository(gitDir)).map((gitDir) => join(gitDir, 'hooks'))
  const stores = hidden.filter(
    (path) => /^\.(ssh|dsh)$/.test(basename(path)) && writable.some((directory) => isInside(path, directory)),
  )
  for (const directory of [...hooks, ...stores].filter((path) => !existsSync(path))) {
    try {
      mkdirSync(directory, { mode: 0o700 })
    } catch {
      // If dsh cannot create the directory, neither can a command.
    }
  }
}

/** Records the state of git's control files. The returned function restores it, and lists the quarantined paths. */
export function snapshotGitControls(policy: Policy): () => string[] {
  const { gitDirs, absent, createdRepositories } = getAccess(policy)
  const missing = gitDirs.filter((gitDir) => !existsSync(gitDir))
  const controls = gitDirs
    .filter((gitDir) => !missing.includes(gitDir))
    .flatMap((gitDir) => GIT_CONTROLS.map((name) => join(gitDir, name)))
  const before = new Map(controls.map((path) => [path, getPathState(path)]))
  // Git never creates these, so one that appears between commands was written by a background process.
  for (const path of absent) before.set(path, 'absent')

  return () => {
    for (const gitDir of missing) if (existsSync(gitDir)) createdRepositories.add(gitDir)
    return [...before].flatMap(([path, state]) =>
      state === 'guarded' || getPathState(path) === state ? [] : restorePath(path, state),
    )
  }
}

function restorePath(path: string, state: string): string[] {
  // A command may have replaced the git directory with a symlink, which must not be followed.
  if (resolveRealPath(dirname(path)) !== dirname(path)) return []
  const quarantinedPaths = getPathState(path) === 'absent' ? [] : [`${path}.blocked-${Date.now()}`]
  if (quarantinedPaths[0]) renameSync(path, quarantinedPaths[0])
  if (state !== 'absent') symlinkSync(state.slice('link '.length), path)
  return quarantinedPaths
}

function getPathState(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false })
    if (!stats) return 'absent'
    return stats.isSymbolicLink() ? `link ${readlinkSync(path)}` : 'guarded'
  } catch {
    return 'absent'
  }
}

function isRepository(gitDir: string): boolean {
  return existsSync(join(gitDir, 'objects')) && resolveRealPath(gitDir) === gitDir
}
