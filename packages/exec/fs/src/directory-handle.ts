import { closeSync, constants, mkdirSync, openSync, readlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { getErrorCode } from '@dsh/util'
import { FsError } from './error.ts'

// The sandbox checks a real path, and a running command could insert a symlink into it before it is used (TOCTOU).
// On Linux, /proc/self/fd reports an open file's path and resolves paths relative to an open directory.
const HAS_PROC_FD = process.platform === 'linux'

/** Opens the real path `path`. Throws `FS_STALE_VERSION` if it now resolves to another location. */
export function openRealPath(path: string, flags: number): number {
  const fd = openSync(path, flags)
  const actual = HAS_PROC_FD ? readlinkSync(`/proc/self/fd/${fd}`).replace(/ \(deleted\)$/, '') : path
  if (actual.toLowerCase() === path.toLowerCase()) return fd
  closeSync(fd)
  throw new FsError('FS_STALE_VERSION', `${path} was moved while it was being opened. Try again.`)
}

export interface DirectoryHandle {
  /** Resolves to the opened directory until `release`, even if it is renamed. */
  path: string
  release(): void
}

/** Opens the directory at the real path `path`, creating it and its parents if they are missing. */
export function openDirectory(path: string): DirectoryHandle {
  if (!HAS_PROC_FD) {
    mkdirSync(path, { recursive: true })
    return { path, release() {} }
  }
  const openHandle = (): DirectoryHandle => {
    const fd = openRealPath(path, constants.O_RDONLY | constants.O_DIRECTORY)
    return { path: `/proc/self/fd/${fd}`, release: () => closeSync(fd) }
  }
  try {
    return openHandle()
  } catch (error) {
    if (getErrorCode(error) !== 'ENOENT') throw error
  }
  const parent = openDirectory(dirname(path))
  try {
    mkdirSync(join(parent.path, basename(path)))
  } catch (error) {
    if (getErrorCode(error) !== 'EEXIST') throw error
  } finally {
    parent.release()
  }
  return openHandle()
}
