import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { reserveTemporaryPath } from './temporary.ts'

/** Atomically replaces `path` with a file of mode 0600. If `path` is a symlink, replaces its target. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const file = existsSync(path) ? realpathSync(path) : path
  const directory = dirname(file)
  mkdirSync(directory, { recursive: true, mode: 0o700 })
  const temporary = reserveTemporaryPath(directory)
  try {
    writeFileSync(temporary.path, content, { flag: 'wx', mode: 0o600, flush: true })
    renameSync(temporary.path, file)
  } catch (error) {
    rmSync(temporary.path, { force: true })
    throw error
  } finally {
    temporary.release()
  }
  syncDirectory(directory)
}

/** Makes a new or renamed entry durable. Windows cannot open a directory, and does not need the fsync. */
export function syncDirectory(directory: string): void {
  if (process.platform === 'win32') return
  const fd = openSync(directory, 'r')
  try {
    fsyncSync(fd)
  } finally {
    closeSync(fd)
  }
}
