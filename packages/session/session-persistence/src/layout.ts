import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { computeShortHash } from '@dsh/files'
import { SessionError, type SessionHeader } from '@dsh/session'

const EXTENSION = '.jsonl'

/** Returns `<root>/<workspace name>-<path hash>/<id>.jsonl`, so that listing one workspace needs no full scan. */
export function getLogPath(root: string, { id, cwd }: SessionHeader): string {
  return join(root, getDirectoryName(cwd), getFileName(id))
}

export function findLog(root: string, id: string): string | undefined {
  return listDirectories(root)
    .map((directory) => join(root, directory, getFileName(id)))
    .find((file) => existsSync(file))
}

/** Returns `id`. Throws if `file` has another name, because such a copy would duplicate the session id. */
export function checkLogName(file: string, id: string): string {
  if (basename(file) === getFileName(id)) return id
  throw new SessionError(
    'SESSION_MISNAMED',
    `${file} is not used, because the session in it belongs in ${getFileName(id)}.`,
  )
}

/** Every log, or those of one workspace. */
export function listLogs(root: string, cwd?: string): string[] {
  const requested = cwd === undefined ? undefined : getDirectoryName(cwd)
  return listDirectories(root)
    .filter((directory) => (requested ?? directory) === directory)
    .flatMap((directory) => listLogNames(root, directory).map((name) => join(root, directory, name)))
}

export function countLogs(root: string): number {
  return listDirectories(root).reduce((count, directory) => count + listLogNames(root, directory).length, 0)
}

function listLogNames(root: string, directory: string): string[] {
  return readdirSync(join(root, directory)).filter((name) => name.endsWith(EXTENSION))
}

function listDirectories(root: string): string[] {
  if (!existsSync(root)) return []
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => name)
}

function getDirectoryName(cwd = ''): string {
  return `${sanitizeName(basename(cwd)) || 'workspace'}-${computeShortHash(cwd)}`
}

// `id` may be any string, so prevent path traversal and collisions on case-insensitive file systems.
function getFileName(id: string): string {
  return (/^[a-z0-9][a-z0-9-]{7,99}$/.test(id) ? id : `${sanitizeName(id)}_${computeShortHash(id)}`) + EXTENSION
}

function sanitizeName(text: string): string {
  return text.replaceAll(/[^\w-]/g, '').slice(0, 40)
}
