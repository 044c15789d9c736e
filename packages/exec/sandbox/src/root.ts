import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { isInside, resolveRealPath } from './paths.ts'
import { listTempDirectories } from './temp-files.ts'

/**
 * Returns the git work tree that contains the real path `cwd`, or else `cwd`. A work tree that is or contains the home
 * directory, such as a dotfiles repository, is never selected. Nor is a temporary directory, which every sandbox can write.
 */
export function findWorkspaceRoot(cwd: string): string {
  const home = resolveRealPath(homedir())
  const tempDirectories = listTempDirectories()
  for (
    let directory = cwd;
    !isInside(home, directory) && dirname(directory) !== directory;
    directory = dirname(directory)
  )
    if (existsSync(join(directory, '.git')) && !tempDirectories.includes(directory)) return directory
  return cwd
}
