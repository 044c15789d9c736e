// Landlock cannot make a path read-only inside a writable directory, so such a path is restored after a command.
import { randomUUID } from 'node:crypto'
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { getErrorMessage } from '@dsh/util'
import { resolveRealPath } from '../paths.ts'

type Entry =
  | { type: 'file'; mode: number; content: Buffer }
  | { type: 'directory'; children: Map<string, Entry | undefined> }
  | { type: 'symlink'; target: string }
  | { type: 'inaccessible' }

/** Records `paths`. The returned function reverts their changes, and returns one message for each. */
export function snapshotLockedPaths(paths: string[]): () => string[] {
  const snapshot = paths.map((path) => [path, readEntry(path)] as const)
  return () =>
    snapshot.flatMap(([path, entry]) => {
      try {
        return restorePath(path, entry)
      } catch (error) {
        return `${path} is protected, but could not be restored: ${getErrorMessage(error)}. Review it before running git.`
      }
    })
}

function restorePath(path: string, entry: Entry | undefined): string[] {
  const parent = dirname(path)
  if (!isRealDirectory(parent)) {
    // A symlink or a file in place of a git directory would redirect git, and must not be followed.
    if (!isRealDirectory(dirname(parent)) || !readEntry(parent)) return []
    return [`${parent} is protected. Its replacement was moved to ${quarantinePath(parent)}.`]
  }
  const currentEntry = readEntry(path)
  if (isDeepStrictEqual(currentEntry, entry)) return []
  const detail = currentEntry ? ` The changed version is ${quarantinePath(path)}.` : ''
  writeEntry(path, entry)
  return [`${path} is protected, so the change to it was reverted.${detail} Changing it requires danger-full-access.`]
}

/** The user may have made the change while a command ran, so it is never deleted. */
function quarantinePath(path: string): string {
  const destination = `${path}.blocked-${randomUUID().slice(0, 8)}`
  renameSync(path, destination)
  return destination
}

function isRealDirectory(path: string): boolean {
  return resolveRealPath(path) === path && lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true
}

function readEntry(path: string): Entry | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    if (stats.isSymbolicLink()) return { type: 'symlink', target: readlinkSync(path) }
    if (stats.isFile()) return { type: 'file', mode: stats.mode, content: readFileSync(path) }
    if (!stats.isDirectory()) return { type: 'inaccessible' }
    return {
      type: 'directory',
      children: new Map(readdirSync(path).map((name) => [name, readEntry(join(path, name))])),
    }
  } catch {
    return { type: 'inaccessible' }
  }
}

function writeEntry(path: string, entry: Entry | undefined): void {
  if (entry?.type === 'file') writeFileSync(path, entry.content, { mode: entry.mode, flag: 'wx' })
  if (entry?.type === 'symlink') symlinkSync(entry.target, path)
  if (entry?.type !== 'directory') return
  mkdirSync(path)
  for (const [name, child] of entry.children) writeEntry(join(path, name), child)
}
