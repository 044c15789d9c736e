// Each temporary path is named after its process and recorded in a registry directory while it exists, so that the
// next start finds what a killed process left without scanning a workspace or the temp directory.
import { randomUUID } from 'node:crypto'
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { getProcessIdentity, hasProcessExited, IDENTITY_PATTERN } from './process-identity.ts'

const NAME_PATTERN = new RegExp(String.raw`^\.?dsh-(?:[a-z]+-)?(${IDENTITY_PATTERN})-[\da-f]{12}(?:\.tmp)?$`)

let registryDirectory: string | undefined

export interface TemporaryPath {
  path: string
  /** Deletes the record. Call it after `path` was renamed or removed. */
  release(): void
}

/**
 * Records this process's temporary paths under `home` from now on, and removes those of processes that have exited.
 * The removal runs in the background; the promise never rejects.
 */
export async function trackTemporaryPaths(home: string): Promise<void> {
  const directory = (registryDirectory = join(home, 'tmp'))
  // A record whose removal fails stays for the next start.
  await Promise.allSettled(listOrphanRecords(directory).map((name) => removeOrphan(join(directory, name))))
}

/**
 * Reserves an unpredictable path in `directory`, which the caller creates: `dsh-<kind>-*` or, without `kind`,
 * `.dsh-*.tmp` for a file that will be renamed over its target.
 */
export function reserveTemporaryPath(
  directory: string,
  kind?: 'output' | 'batch' | 'bisect' | 'lock' | 'sandbox',
): TemporaryPath {
  const id = `${getProcessIdentity()}-${randomUUID().slice(-12)}`
  const path = resolve(directory, kind ? `dsh-${kind}-${id}` : `.dsh-${id}.tmp`)
  const recordPath = writeRecord(path)
  return {
    path,
    release() {
      if (recordPath) rmSync(recordPath, { force: true })
    },
  }
}

/** Creates a directory at a reserved path in `parent` that only the current user can access. */
export function createTemporaryDirectory(
  parent: string,
  kind: 'output' | 'batch' | 'bisect' | 'sandbox',
): TemporaryPath {
  const reserved = reserveTemporaryPath(parent, kind)
  try {
    mkdirSync(reserved.path, { mode: 0o700 })
    return reserved
  } catch (error) {
    reserved.release()
    throw error
  }
}

function writeRecord(path: string): string | undefined {
  if (!registryDirectory) return undefined
  const recordPath = join(registryDirectory, basename(path))
  try {
    mkdirSync(registryDirectory, { recursive: true, mode: 0o700 })
    writeFileSync(recordPath, path, { mode: 0o600 })
    return recordPath
  } catch {
    // A read-only or full home must not fail a write elsewhere.
    return undefined
  }
}

function listOrphanRecords(directory: string): string[] {
  try {
    return readdirSync(directory).filter((name) => {
      const identity = NAME_PATTERN.exec(name)?.[1]
      return identity !== undefined && hasProcessExited(identity)
    })
  } catch {
    return []
  }
}

async function removeOrphan(recordPath: string): Promise<void> {
  const path = readFileSync(recordPath, 'utf8')
  // The names differ if the process was killed while it wrote the record.
  const stats = basename(path) === basename(recordPath) ? lstatSync(path, { throwIfNoEntry: false }) : undefined
  if (stats) {
    if (process.getuid && stats.uid !== process.getuid()) return
    await process.getBuiltinModule('node:fs/promises').rm(path, { recursive: true, force: true })
  }
  rmSync(recordPath, { force: true })
}
