import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { resolveRealPath } from './paths.ts'

/** Cache directories of compilers and package managers, relative to the home, and the variable that relocates each. */
const CACHES: [directory: string, variable?: string][] = [
  ['.cache', 'XDG_CACHE_HOME'],
  ['.npm', 'npm_config_cache'],
  ['.cargo', 'CARGO_HOME'],
  ['go/pkg/mod', 'GOMODCACHE'],
  ['.cache/go-build', 'GOCACHE'],
  ['.gradle', 'GRADLE_USER_HOME'],
  ['.nuget/packages', 'NUGET_PACKAGES'],
  ['.bun/install/cache', 'BUN_INSTALL_CACHE_DIR'],
  ['.local/share/pnpm'],
  ['.m2'],
  ['.ivy2'],
  ['.sbt'],
  ['.ccache'],
  ['.yarn'],
]

export interface Caches {
  /** Real paths of the directories that get a private, writable overlay. */
  overlaid: string[]
  /** Variables that relocate the other caches to the scratch directory. */
  env: Record<string, string>
}

/** A host cache is never writable, because the user's tools would later execute what a command wrote to it. */
export function planCaches(scratchDirectory: string, canOverlay: (directory: string) => boolean): Caches {
  const caches: Caches = { overlaid: [], env: {} }
  for (const [defaultPath, variable] of CACHES) {
    const directory = resolveRealPath(resolve(homedir(), (variable && process.env[variable]) || defaultPath))
    if (existsSync(directory) && canOverlay(directory)) caches.overlaid.push(directory)
    else if (variable && !(variable === 'CARGO_HOME' && existsSync(directory)))
      caches.env[variable] = join(scratchDirectory, defaultPath)
  }
  return caches
}
