import { constants, type Dirent } from 'node:fs'
import { chmod, copyFile, mkdir, readdir, readlink, stat, symlink, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'

const COPY_CONCURRENCY = 16

type Filter = (path: string, entry: Dirent) => boolean

/** Copies files, directories and symlinks verbatim. Node's `cp` is sequential, and takes four times as long. */
export async function copyDirectory(source: string, destination: string, isIncluded: Filter): Promise<void> {
  const [entries, { mode }] = await Promise.all([
    readdir(source, { withFileTypes: true }),
    stat(source),
    mkdir(destination),
  ])
  const includedEntries = entries.filter((entry) => isIncluded(join(source, entry.name), entry))
  const fileEntries = includedEntries.filter((entry) => entry.isFile() || entry.isSymbolicLink())
  const limit = pLimit(COPY_CONCURRENCY)
  // Wait for every copy before throwing, so that no file is written while the caller removes the destination.
  const copies = fileEntries.map((entry) =>
    limit(copyFileOrSymlink, join(source, entry.name), join(destination, entry.name), entry),
  )
  await Promise.allSettled(copies)
  await Promise.all(copies)
  for (const { name } of includedEntries.filter((entry) => entry.isDirectory()))
    await copyDirectory(join(source, name), join(destination, name), isIncluded)
  await chmod(destination, mode)
}

async function copyFileOrSymlink(source: string, destination: string, entry: Dirent): Promise<void> {
  if (entry.isSymbolicLink()) return symlink(await readlink(source), destination)
  const [{ atimeMs, mtimeMs }] = await Promise.all([
    stat(source),
    copyFile(source, destination, constants.COPYFILE_FICLONE),
  ])
  // Preserve the timestamps, which build tools use to detect stale outputs.
  await utimes(destination, atimeMs / 1000, mtimeMs / 1000)
}
