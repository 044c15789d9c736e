import { dirname, join } from 'node:path'
import type { FileSystem } from './service.ts'

/** The nearest directory at or above `cwd` that contains `.git`, or else `cwd` itself. */
export async function findProjectRoot(fs: FileSystem, cwd: string): Promise<string> {
  return (await findRepositoryRoot(fs, cwd)) ?? cwd
}

export async function findRepositoryRoot(fs: FileSystem, cwd: string): Promise<string | undefined> {
  for (const directory of [cwd, ...listAncestors(cwd)]) {
    if (await fs.stat(await fs.resolve(join(directory, '.git')))) return directory
  }
  return undefined
}

/** The directories above `path`, nearest first. */
export function listAncestors(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...listAncestors(parent)]
}
