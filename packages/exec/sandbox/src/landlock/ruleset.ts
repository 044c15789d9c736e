import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join, relative, sep } from 'node:path'
import { getAccess } from '../access.ts'
import type { Policy } from '../definition.ts'
import { isInside, resolveRealPath } from '../paths.ts'
import { ABI } from './abi.ts'

/** The `LANDLOCK_ACCESS_FS_*` bits. */
const RIGHTS = {
  execute: 1 << 0,
  writeFile: 1 << 1,
  readFile: 1 << 2,
  readDirectory: 1 << 3,
  /** Removing, creating and moving entries: bits 4 to 13. */
  changeDirectory: 0x3ff0,
  makeDevice: (1 << 6) | (1 << 11),
  truncate: 1 << 14,
  resolveSocket: 1 << 16,
}
const READ = RIGHTS.execute | RIGHTS.readFile
const WRITE_FILE = READ | RIGHTS.writeFile | RIGHTS.truncate
const WRITE = WRITE_FILE | (RIGHTS.changeDirectory & ~RIGHTS.makeDevice)
const SCOPE_SIGNALS_AND_ABSTRACT_SOCKETS = 0b11

/** They contain the host's devices, terminals and secrets. */
const HOST_DIRECTORIES = ['/dev', '/run']
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'].map((name) => `/dev/${name}`)

export interface Rule {
  path: string
  rights: number
  /** A rule applies to an inode, so a replaced file needs a new ruleset. */
  identity: string
}

export interface Ruleset {
  handledRights: number
  scopes: number
  rules: Rule[]
}

/** Translates `policy` into allow rules for the files that exist now. */
export function planRuleset(policy: Policy, abi: number, scratchDirectory: string): Ruleset {
  const { hidden, exempt } = getAccess(policy)
  const writable = getWritableDirectories(policy)
  // Excluding a path prevents creating files beside it, so a missing one is not excluded from a writable directory.
  const excluded = hidden.filter((path) => existsSync(path) || !writable.some((root) => isInside(path, root)))
  const required = [policy.workspace, '/etc/resolv.conf', ...(process.env.PATH ?? '').split(delimiter)]
    .filter((path) => path.startsWith('/'))
    .map(resolveRealPath)
    .filter((path) => HOST_DIRECTORIES.some((directory) => path.startsWith(directory + sep)))
  const socketRight = abi >= ABI.pathnameSockets ? RIGHTS.resolveSocket : 0
  // POSIX semaphores are files in /dev/shm.
  const sharedMemory = policy.mode === 'read-only' ? [] : [resolveRealPath('/dev/shm')]
  const allowTrees = (roots: string[], rights: number): Rule[] =>
    createRules(
      roots.flatMap((root) => listAllowedPaths(root, excluded)),
      rights,
    )
  return {
    handledRights: WRITE | RIGHTS.makeDevice | RIGHTS.readDirectory | socketRight,
    scopes: abi >= ABI.scopes ? SCOPE_SIGNALS_AND_ABSTRACT_SOCKETS : 0,
    rules: [
      // Rights are inherited, so listing an ancestor of a hidden directory implies listing that directory.
      ...createRules(['/'], RIGHTS.readDirectory),
      ...createRules([...listAllowedPaths('/', [...excluded, ...HOST_DIRECTORIES]), ...exempt], READ),
      ...allowTrees(required, READ),
      ...allowTrees([...writable, ...sharedMemory], WRITE),
      ...createRules(DEVICES, WRITE_FILE),
      ...createRules([scratchDirectory], WRITE | socketRight),
    ],
  }
}

/** Excludes the shared temporary directories, because the files that the host executes there cannot be locked. */
export function getWritableDirectories(policy: Policy): string[] {
  const granted = [policy.workspace, ...policy.folders].map(resolveRealPath)
  const shared = ['/tmp', tmpdir()].map(resolveRealPath)
  return getAccess(policy).writable.filter((path) => granted.includes(path) || !shared.includes(path))
}

/** Landlock has no deny rules. Returns the largest subtrees of `root` that contain none of `excluded`. */
function listAllowedPaths(root: string, excluded: string[]): string[] {
  if (excluded.some((path) => isInside(root, path))) return []
  const descendants = excluded.filter((path) => isInside(path, root))
  if (!descendants.length) return [root]
  // A directory may be searchable but not listable.
  const knownNames = descendants.map((path) => relative(root, path).split(sep)[0]!)
  const names = new Set([...listNames(root), ...knownNames])
  return [...names].flatMap((name) => listAllowedPaths(join(root, name), descendants))
}

/** Skips symlinks, because Landlock checks their targets. */
function createRules(paths: string[], rights: number): Rule[] {
  return paths.flatMap((path) => {
    const stats = readStats(path)
    if (!stats || stats.isSymbolicLink()) return []
    const identity = `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`
    return { path, rights: stats.isDirectory() ? rights : rights & WRITE_FILE, identity }
  })
}

function listNames(directory: string): string[] {
  try {
    return readdirSync(directory)
  } catch {
    return []
  }
}

function readStats(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
