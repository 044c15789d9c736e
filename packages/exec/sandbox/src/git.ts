import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isInside, resolveRealPath } from './paths.ts'

/** The paths that git executes or reads configuration from when the user next runs it outside the sandbox. */
export const GIT_CONTROLS = ['hooks', 'config', 'config.worktree', 'commondir']

/** Maximum number of subdirectories that are searched for repositories. */
const MAX_SUBDIRECTORIES = 2000

/** Tools create and delete the repositories in these directories. */
const UNSEARCHED_DIRECTORY = /\/(\.git|node_modules|\.venv|\.cache|\.build|\.terraform|_deps|target)$/

export interface Repositories {
  /** The git directory that commits in `directory` write to, which may be outside it. */
  primaryGitDirs: string[]
  /** All git directories, including those of worktrees and submodules. */
  gitDirs: string[]
  /** The `.git` files that contain the path of a git directory. */
  pointers: string[]
}

/** Finds the repository that contains `directory`, and those in its immediate subdirectories. */
export function findRepositories(directory: string): Repositories {
  const enclosing = findEnclosingEntry(directory)
  const primaryGitDirs = enclosing ? resolveGitDir(enclosing) : []
  const children = listSubdirectories(directory).slice(0, MAX_SUBDIRECTORIES)
  const entries = children.map((child) => join(child, '.git')).filter((entry) => existsSync(entry))
  const rootEntry = join(directory, '.git')
  return {
    primaryGitDirs,
    gitDirs: [...new Set([...primaryGitDirs, ...[rootEntry, ...entries].filter((entry) => !isFile(entry))])].flatMap(
      listGitDirs,
    ),
    pointers: [rootEntry, ...entries].filter(isFile),
  }
}

/** Searches `roots` breadth first, up to `MAX_SUBDIRECTORIES` directories. Each pointer has its git directory. */
export function findNestedRepositories(roots: string[]): {
  gitDirs: string[]
  pointers: { path: string; gitDir: string }[]
} {
  const queue = [...roots]
  const entries: string[] = []
  for (let index = 0; index < Math.min(queue.length, MAX_SUBDIRECTORIES); index++) {
    const entry = join(queue[index]!, '.git')
    if (existsSync(entry)) entries.push(entry)
    if (queue.length < MAX_SUBDIRECTORIES)
      queue.push(
        ...listSubdirectories(queue[index]!)
          .filter((child) => !UNSEARCHED_DIRECTORY.test(child))
          .slice(0, MAX_SUBDIRECTORIES),
      )
  }
  return {
    gitDirs: entries.filter((entry) => !isFile(entry) && resolveRealPath(entry) === entry).flatMap(listGitDirs),
    pointers: entries.filter(isFile).map((path) => ({ path, gitDir: readPointer(path, /^gitdir: /)! })),
  }
}

function findEnclosingEntry(directory: string): string | undefined {
  const entry = join(directory, '.git')
  if (existsSync(entry)) return entry
  return dirname(directory) === directory ? undefined : findEnclosingEntry(dirname(directory))
}

// A workspace is untrusted, so the target of its `.git` file is accepted only if the target references it back.
function resolveGitDir(entry: string): string[] {
  if (!isFile(entry)) return resolveRealPath(entry) === entry && existsSync(join(entry, 'HEAD')) ? [entry] : []
  const gitDir = readPointer(entry, /^gitdir: /)
  if (!gitDir) return []
  if (readPointer(join(gitDir, 'gitdir')) === entry) {
    const common = dirname(dirname(gitDir))
    return readPointer(join(gitDir, 'commondir')) === common && !isInside(gitDir, dirname(entry)) ? [common] : []
  }
  const parent = findEnclosingEntry(dirname(dirname(entry)))
  return parent && isInside(gitDir, join(parent, 'modules')) ? [gitDir] : []
}

function readPointer(pointer: string, prefix = /^/): string | undefined {
  if (!isFile(pointer)) return undefined
  return resolveRealPath(resolve(dirname(pointer), readFileSync(pointer, 'utf8').replace(prefix, '').trim()))
}

function listGitDirs(gitDir: string): string[] {
  // A submodule's name may contain slashes, so its git directory can be at any depth.
  const findNestedGitDirs = (directory: string): string[] =>
    listSubdirectories(directory).flatMap((child) =>
      existsSync(join(child, 'HEAD')) ? listGitDirs(child) : findNestedGitDirs(child),
    )
  return [gitDir, ...findNestedGitDirs(join(gitDir, 'worktrees')), ...findNestedGitDirs(join(gitDir, 'modules'))]
}

function listSubdirectories(directory: string): string[] {
  try {
    return readdirSync(directory, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? join(directory, entry.name) : [],
    )
  } catch {
    return []
  }
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile()
}
