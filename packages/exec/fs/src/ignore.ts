import { join, sep } from 'node:path'
import { findRepositoryRoot, listAncestors } from './project.ts'
import type { FileSystem, FsTarget } from './service.ts'

/** ripgrep applies these files from every ancestor, even one above a repository's root. */
const DOT_IGNORE_NAMES = ['.ignore', '.rgignore']
const IGNORE_NAMES = ['.gitignore', ...DOT_IGNORE_NAMES]
const MAX_REPOSITORY_DEPTH = 2

/**
 * The ripgrep arguments that stop ignore rules at the boundary of `directory`: the root of its repository, or else
 * `workspace`. Both are real paths. Where ripgrep cannot express the boundary, fewer files are ignored, never more.
 */
export async function getIgnoreArgs(fs: FileSystem, directory: string, workspace: string): Promise<string[]> {
  const repositoryRoot = await findRepositoryRoot(fs, directory)
  if (repositoryRoot === directory) return ['--no-ignore-parent']
  if (repositoryRoot)
    return (await hasEntry(fs, listAncestors(repositoryRoot), DOT_IGNORE_NAMES)) ? ['--no-ignore-dot'] : []

  const boundary = directory.startsWith(workspace + sep) ? workspace : directory
  const args = (await hasEntry(fs, listAncestors(boundary), IGNORE_NAMES)) ? ['--no-ignore-parent'] : []
  // `--no-require-git` enables .gitignore outside a repository, but also applies it to the repositories below.
  const hidesRepository =
    (await hasEntry(fs, [directory, boundary], ['.gitignore'])) &&
    (await containsRepository(fs, await fs.resolve(directory), MAX_REPOSITORY_DEPTH))
  return hidesRepository ? args : [...args, '--no-require-git']
}

async function hasEntry(fs: FileSystem, directories: string[], names: string[]): Promise<boolean> {
  const paths = directories.flatMap((directory) => names.map((name) => join(directory, name)))
  const getStat = async (path: string): Promise<unknown> => fs.stat(await fs.resolve(path))
  // ripgrep skips an unreadable entry too.
  return (await Promise.all(paths.map((path) => getStat(path).catch(() => undefined)))).some(Boolean)
}

async function containsRepository(fs: FileSystem, directory: FsTarget, maxDepth: number): Promise<boolean> {
  const entries = await fs.listDir(directory).catch(() => [])
  const children = entries.filter(({ name, type }) => type === 'directory' && name !== 'node_modules')
  const childPaths = children.map(({ target }) => target.displayPath)
  if (await hasEntry(fs, childPaths, ['.git'])) return true
  if (maxDepth === 1) return false
  return (await Promise.all(children.map(({ target }) => containsRepository(fs, target, maxDepth - 1)))).includes(true)
}
