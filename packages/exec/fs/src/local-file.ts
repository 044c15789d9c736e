import { renameSync, statSync, type BigIntStats } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { reserveTemporaryPath } from '@dsh/files'
import { getErrorCode } from '@dsh/util'
import { FsError, createStaleError } from './error.ts'
import { openDirectory } from './directory-handle.ts'
import type { FsTarget } from './service.ts'

export function isNotFoundError(error: unknown): boolean {
  return getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR'
}

export function statIfExists(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true })
  } catch (error) {
    if (isNotFoundError(error)) return undefined
    throw error
  }
}

export function getVersion({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${dev}:${ino}:${size}:${mtimeNs}:${ctimeNs}`
}

/**
 * Writes a temporary file and renames it to `target`, so that a crash or a full disk leaves the old file intact.
 * Other hard links retain the old content, because they may belong to a shared package store.
 */
export async function replaceFile(target: FsTarget, bytes: Buffer, version: string | undefined): Promise<string> {
  const directory = openDirectory(dirname(target.targetKey))
  const temporary = reserveTemporaryPath(dirname(target.targetKey))
  try {
    const path = join(directory.path, basename(target.targetKey))
    return await replaceAtomically(
      path,
      join(directory.path, basename(temporary.path)),
      target.displayPath,
      bytes,
      version,
    )
  } finally {
    temporary.release()
    directory.release()
  }
}

async function replaceAtomically(
  path: string,
  tempPath: string,
  displayPath: string,
  bytes: Buffer,
  version: string | undefined,
): Promise<string> {
  const { access, constants, rm } = process.getBuiltinModule('node:fs/promises')
  const oldStats = statIfExists(path)
  // A rename ignores the permissions of the file that it replaces.
  if (oldStats && !(oldStats.mode & 0o222n)) {
    throw new FsError('FS_PERMISSION_DENIED', `${displayPath} is read-only. If it is meant to change, chmod it first.`)
  }
  if (oldStats) await access(path, constants.W_OK)

  try {
    await writeTempFile(tempPath, bytes, oldStats)
    // There is no `await` between the version check and the rename, which minimizes the race window.
    const current = statIfExists(path)
    if ((current && getVersion(current)) !== version) throw createStaleError(displayPath)
    renameSync(tempPath, path)
    return getVersion(statSync(path, { bigint: true }))
  } catch (error) {
    await rm(tempPath, { force: true })
    throw error
  }
}

async function writeTempFile(path: string, bytes: Buffer, originalStats: BigIntStats | undefined): Promise<void> {
  const file = await process.getBuiltinModule('node:fs/promises').open(path, 'wx', originalStats ? 0o600 : 0o666)
  try {
    await file.writeFile(bytes)
    if (!originalStats) return
    // Only root may change the owner, but a member of the file's group can preserve `gid`.
    const [uid, gid] = [Number(originalStats.uid), Number(originalStats.gid)]
    await file.chown(uid, gid).catch(() => file.chown(-1, gid).catch(() => {}))
    await file.chmod(Number(originalStats.mode & 0o7777n))
    await file.datasync()
  } finally {
    await file.close()
  }
}
