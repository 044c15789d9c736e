import { closeSync, constants, read, readdirSync, readlinkSync, readSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { promisify } from 'node:util'
import { expandHome } from '@dsh/boot'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import * as z from 'zod'
import { FsError, createNotFoundError, createNotRegularError } from './error.ts'
import { openRealPath } from './directory-handle.ts'
import { isNotFoundError, replaceFile, statIfExists, getVersion } from './local-file.ts'
import { FileSystem, type FsEntry, type FsStat, type FsTarget, type ResolveOptions } from './service.ts'

/** Up to this offset a file is read synchronously, which is faster than a thread pool round trip. */
const CHUNK_BYTES = 256 * 1024
const MIN_CHUNK_BYTES = 1024
/** The Linux limit. A longer path would be resolved one directory at a time before it fails. */
const MAX_PATH_BYTES = 4095

/** The local file system. `targetKey` is the real path. */
export default class LocalFileSystem extends FileSystem {
  static readonly Config = z.strictObject({}).prefault({})

  async resolve(path: string, { cwd = '.' }: ResolveOptions = {}): Promise<FsTarget> {
    const displayPath = resolve(cwd, expandHome(path))
    if (Buffer.byteLength(displayPath) > MAX_PATH_BYTES)
      throw new FsError('FS_IO_ERROR', `a path may have at most ${MAX_PATH_BYTES} bytes. Use a shorter one.`)
    try {
      return { targetKey: resolveSymlinks(displayPath), displayPath }
    } catch (error) {
      throw toFsError(error, displayPath)
    }
  }

  async stat({ targetKey, displayPath }: FsTarget): Promise<FsStat | undefined> {
    try {
      const stats = statIfExists(targetKey)
      if (!stats) return undefined
      const version = getVersion(stats)
      if (stats.isFile()) return { version, type: 'file', size: Number(stats.size) }
      return { version, type: stats.isDirectory() ? 'directory' : 'other' }
    } catch (error) {
      throw toFsError(error, displayPath)
    }
  }

  async listDir({ targetKey, displayPath }: FsTarget): Promise<FsEntry[]> {
    const { readdir } = process.getBuiltinModule('node:fs/promises')
    const names = await readdir(targetKey).catch((error: unknown) => Promise.reject(toFsError(error, displayPath)))
    const createEntry = async (name: string): Promise<FsEntry> => {
      // A cyclic or inaccessible symlink is still listed.
      const unresolved = { targetKey: join(targetKey, name), displayPath: join(displayPath, name) }
      const target = await this.resolve(unresolved.displayPath).catch(() => unresolved)
      return { name, target, type: 'other', ...(await this.stat(target).catch(() => undefined)) }
    }
    return Promise.all(names.sort().map(createEntry))
  }

  override async listNames({ targetKey }: FsTarget): Promise<Pick<FsEntry, 'name' | 'type'>[]> {
    return readdirSync(targetKey, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      type: entry.isDirectory() ? 'directory' : entry.isFile() ? 'file' : 'other',
    }))
  }

  processPath(target: FsTarget): string {
    return target.targetKey
  }

  contains(parent: FsTarget, child: FsTarget): boolean {
    const path = relative(parent.targetKey, child.targetKey)
    return path.split(sep)[0] !== '..' && !isAbsolute(path)
  }

  async *streamBytes({ targetKey, displayPath }: FsTarget, signal?: AbortSignal): AsyncIterable<Buffer> {
    let fd: number | undefined
    try {
      const stats = statIfExists(targetKey)
      if (!stats) throw createNotFoundError(displayPath)
      if (!stats.isFile()) throw createNotRegularError(displayPath, stats.isDirectory() ? 'directory' : 'other')
      // O_NONBLOCK, because a FIFO may have replaced the file since the stat.
      fd = openRealPath(targetKey, constants.O_RDONLY | constants.O_NONBLOCK)
      yield* readChunks(fd, Number(stats.size), signal)
    } catch (error) {
      signal?.throwIfAborted()
      throw toFsError(error, displayPath)
    } finally {
      if (fd !== undefined) closeSync(fd)
    }
  }

  protected async commit(target: FsTarget, bytes: Buffer, version: string | undefined): Promise<string> {
    try {
      return await replaceFile(target, bytes, version)
    } catch (error) {
      throw toFsError(error, target.displayPath)
    }
  }
}

// `size` is only a hint: files grow, and those under /proc report 0.
async function* readChunks(fd: number, size: number, signal?: AbortSignal): AsyncIterable<Buffer> {
  for (let offset = 0; ;) {
    signal?.throwIfAborted()
    const isSmall = offset < CHUNK_BYTES
    const length = isSmall ? Math.min(Math.max(size - offset, MIN_CHUNK_BYTES), CHUNK_BYTES) : CHUNK_BYTES
    const buffer = Buffer.allocUnsafe(length)
    const count = isSmall ? readSync(fd, buffer) : (await promisify(read)(fd, buffer, 0, length, null)).bytesRead
    if (!count) return
    offset += count
    yield buffer.subarray(0, count)
  }
}

/** For a missing `path`, returns the location at which it would be created. A dangling symlink is followed. */
function resolveSymlinks(path: string): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (!isNotFoundError(error) || dirname(path) === path) throw error
  }
  const parent = resolveSymlinks(dirname(path))
  const entry = join(parent, basename(path))
  let link: string
  try {
    link = readlinkSync(entry)
  } catch {
    return entry
  }
  return resolveSymlinks(resolve(parent, link))
}

function toFsError(cause: unknown, path: string): FsError {
  if (cause instanceof FsError) return cause
  switch (getErrorCode(cause) ?? '') {
    case 'ENOENT':
      return createNotFoundError(path)
    case 'ENOTDIR':
    case 'EEXIST':
      return new FsError('FS_NOT_DIRECTORY', `${path} has a file where a directory is needed.`, { cause })
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return new FsError('FS_PERMISSION_DENIED', `permission denied for ${path}.`, { cause })
    default:
      return new FsError('FS_IO_ERROR', `cannot use ${path}: ${getErrorMessage(cause)}`, { cause })
  }
}
