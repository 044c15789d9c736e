import { lstatSync, mkdirSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, sep } from 'node:path'
import type { Policy } from './definition.ts'
import { CLOCK_RESOLUTION_MS, resolveRealPath } from './paths.ts'

const COMMAND_DIRECTORY_NAME = `dsh-commands-${process.getuid?.()}`

/** The real paths of the temporary directories that commands share with the host. */
export function listTempDirectories(): string[] {
  return [...new Set([...(process.platform === 'win32' ? [] : ['/tmp']), tmpdir()].map(resolveRealPath))]
}

/** Whether `path` is under an entry of `tempDirectory` that the user created before the session began. */
export function isUserTempFile({ session }: Policy, tempDirectory: string, path: string): boolean {
  const [name] = relative(tempDirectory, path).split(sep)
  if (!name || name === COMMAND_DIRECTORY_NAME) return false
  const stats = lstatSync(join(tempDirectory, name), { throwIfNoEntry: false })
  if (!stats || stats.uid !== process.getuid?.()) return false
  return (
    (stats.birthtimeMs || stats.ctimeMs) + CLOCK_RESOLUTION_MS < (session?.header.createdAt ?? performance.timeOrigin)
  )
}

export function listUserTempFiles(policy: Policy, tempDirectory: string): string[] {
  return readdirSync(tempDirectory)
    .map((name) => join(tempDirectory, name))
    .filter((path) => isUserTempFile(policy, tempDirectory, path))
}

/** The `$TMPDIR` of commands. Tools such as pytest reuse a fixed name in it, which in /tmp may be read-only. */
export function createCommandTempDirectory(): string | undefined {
  const directory = join(tmpdir(), COMMAND_DIRECTORY_NAME)
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 })
    const stats = lstatSync(directory)
    return stats.isDirectory() && stats.uid === process.getuid?.() ? directory : undefined
  } catch {
    return undefined
  }
}
