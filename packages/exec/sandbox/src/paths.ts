import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'

export const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32'

/** File timestamps lag behind the system clock by up to one kernel tick. */
export const CLOCK_RESOLUTION_MS = 10

/** Whether `path` is `directory` or a descendant of it. Both must be real paths. */
export function isInside(path: string, directory: string): boolean {
  const [inner, outer] = IGNORES_CASE ? [path.toLowerCase(), directory.toLowerCase()] : [path, directory]
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep)
}

/** Resolves the symlinks in the longest existing prefix of `path`. */
export function resolveRealPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(resolveRealPath(dirname(path)), basename(path))
  }
}

/** Changes when `path` is replaced, and is `undefined` if it is missing. */
export function getFileIdentity(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false })
    // File systems reuse a freed inode number immediately.
    return stats && `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`
  } catch {
    return undefined
  }
}
