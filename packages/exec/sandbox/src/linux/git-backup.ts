import { existsSync, linkSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorCode } from '@dsh/util'
import { GIT_CONTROLS } from '../git.ts'
import { getFileIdentity } from '../paths.ts'
import type { DirectoryHandle } from './directory-handle.ts'

/** It is in the git directory, because hard links cannot cross file systems. A mount hides it from commands. */
export const BACKUP_DIRECTORY = 'dsh-backup'
const TRANSIENT_NAME = /\.(lock|pid)$|^tmp_/
/** Git never replaces these directories. */
const PERMANENT_DIRECTORIES = ['objects', 'objects/pack', 'refs']
/** An operation that adds history changes the modification time of one of these. */
const ACTIVITY_PATHS = ['.', 'objects', 'objects/pack', 'refs/heads', 'refs/tags', 'logs/refs/stash']

/** Hard links to the files of a git directory. Git replaces files instead of editing them, so the links are a snapshot. */
export class GitBackup {
  private readonly gitDirectory: DirectoryHandle
  private readonly path: string
  /** Keyed by backup path. */
  private readonly listings = new Map<string, { version: bigint; subdirectories: string[] }>()
  private permanentDirectories: [name: string, identity: string][] = []
  private activity = ''

  constructor(gitDirectory: DirectoryHandle) {
    this.gitDirectory = gitDirectory
    const parent = gitDirectory.resolvePath(BACKUP_DIRECTORY)
    mkdirSync(parent, { recursive: true })
    if (!lstatSync(parent).isDirectory()) throw new Error(`${BACKUP_DIRECTORY} is not a directory`)
    // A crashed process leaves its backup.
    for (const name of readdirSync(parent))
      if (!existsSync(`/proc/${Number.parseInt(name, 10)}`)) rmSync(join(parent, name), { recursive: true })
    this.path = mkdtempSync(join(parent, `${process.pid}-`))
  }

  /** False if the user deleted the repository, or its backup, on the host. */
  get exists(): boolean {
    return existsSync(this.path)
  }

  /** Reads only the directories that changed, and none if git was not used. `nestedGitDirs` are relative paths. */
  update(nestedGitDirs: string[]): void {
    const { gitDirectory } = this
    const activity = [...ACTIVITY_PATHS, ...nestedGitDirs]
      .map((name) => lstatSync(gitDirectory.resolvePath(name), { throwIfNoEntry: false })?.mtimeMs)
      .join()
    if (activity === this.activity) return
    this.activity = activity
    this.permanentDirectories = PERMANENT_DIRECTORIES.flatMap((name) => {
      const identity = getFileIdentity(gitDirectory.resolvePath(name))
      return identity ? [[name, identity]] : []
    })
    this.mirrorDirectory(gitDirectory, this.path)
  }

  /** Restores the last update if the repository was deleted or recreated, and returns whether it was. */
  restoreIfDeleted(): boolean {
    const { gitDirectory } = this
    const isIntact =
      existsSync(gitDirectory.resolvePath('HEAD')) &&
      this.permanentDirectories.every(
        ([name, identity]) => getFileIdentity(gitDirectory.resolvePath(name)) === identity,
      )
    if (isIntact || !existsSync(join(this.path, 'HEAD'))) return false
    // The loose refs of a recreated repository would override the packed ones.
    const refsPath = gitDirectory.resolvePath('refs')
    const [, refsIdentity] = this.permanentDirectories.find(([name]) => name === 'refs') ?? []
    if (getFileIdentity(refsPath) !== refsIdentity) rmSync(refsPath, { recursive: true, force: true })
    restoreDirectory(this.path, gitDirectory)
    this.activity = ''
    this.update([])
    return true
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true })
    const parent = this.gitDirectory.resolvePath(BACKUP_DIRECTORY)
    if (existsSync(parent) && !readdirSync(parent).length) rmdirSync(parent)
  }

  private mirrorDirectory(source: DirectoryHandle, destination: string): void {
    const version = lstatSync(source.resolvePath('.'), { bigint: true }).ctimeNs
    if (this.listings.get(destination)?.version !== version)
      this.listings.set(destination, { version, subdirectories: this.mirrorEntries(source, destination) })
    for (const name of this.listings.get(destination)!.subdirectories)
      ignoreMissingPath(() => {
        using subdirectory = source.openDirectory(name)
        this.mirrorDirectory(subdirectory, join(destination, name))
      })
  }

  /** Returns the names of the subdirectories. */
  private mirrorEntries(source: DirectoryHandle, destination: string): string[] {
    const entries = readdirSync(source.path, { withFileTypes: true }).filter(
      ({ name }) =>
        !TRANSIENT_NAME.test(name) &&
        name !== BACKUP_DIRECTORY &&
        !(destination === this.path && GIT_CONTROLS.includes(name)),
    )
    const subdirectories = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name)
    const names = new Set(entries.map(({ name }) => name))
    mkdirSync(destination, { recursive: true })
    const existingEntries = readdirSync(destination, { withFileTypes: true })
    const createLink = existingEntries.length ? replaceWithLink : linkSync
    for (const entry of existingEntries)
      if (!names.has(entry.name) || entry.isDirectory() !== subdirectories.includes(entry.name))
        rmSync(join(destination, entry.name), { recursive: true })
    for (const { name } of entries.filter((entry) => entry.isFile()))
      ignoreMissingPath(() => createLink(source.resolvePath(name), join(destination, name)))
    return subdirectories
  }
}

function restoreDirectory(source: string, destination: DirectoryHandle): void {
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [sourcePath, destinationPath] = [join(source, entry.name), destination.resolvePath(entry.name)]
    if (entry.isFile()) replaceWithLink(sourcePath, destinationPath)
    if (!entry.isDirectory()) continue
    if (!lstatSync(destinationPath, { throwIfNoEntry: false })?.isDirectory()) {
      rmSync(destinationPath, { force: true })
      mkdirSync(destinationPath)
    }
    using subdirectory = destination.openDirectory(entry.name)
    restoreDirectory(sourcePath, subdirectory)
  }
}

function replaceWithLink(source: string, destination: string): void {
  const existing = lstatSync(destination, { throwIfNoEntry: false })
  if (existing?.ino === lstatSync(source).ino) return
  if (existing) rmSync(destination, { recursive: true })
  linkSync(source, destination)
}

/** A concurrent git process may delete a path after it was listed. */
function ignoreMissingPath(operation: () => void): void {
  try {
    operation()
  } catch (error) {
    if (getErrorCode(error) !== 'ENOENT') throw error
  }
}
