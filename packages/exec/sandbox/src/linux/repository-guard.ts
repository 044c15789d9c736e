import { existsSync, lstatSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { getErrorMessage, toSingleLine } from '@dsh/util'
import { addRepositories, getAccess } from '../access.ts'
import type { Policy } from '../definition.ts'
import { findNestedRepositories } from '../git.ts'
import { createGuardedDirectories } from '../path-protection.ts'
import { CLOCK_RESOLUTION_MS, getFileIdentity, isInside, resolveRealPath } from '../paths.ts'
import { CreatedRepository } from './created-repository.ts'
import { DirectoryHandle } from './directory-handle.ts'
import { BACKUP_DIRECTORY, GitBackup } from './git-backup.ts'
import { GitConfigMerger } from './git-config.ts'
import { getTrustedPath } from './init-process.ts'
import type { PrivateFiles } from './private-files.ts'
import { ShadowConfig } from './shadow-config.ts'

/** The search for nested repositories runs at most this often, unless a command is likely to have created one. */
const SEARCH_INTERVAL_MS = 10_000
const CREATES_REPOSITORY = /\b(git|gh)\b.*\b(init|clone|submodule|worktree)\b/s

interface Repository {
  identity: string | undefined
  directory: DirectoryHandle
  config: ShadowConfig
  backup?: GitBackup
}

/** Protects the configuration and the history of the repositories that one sandbox can write. */
export class RepositoryGuard {
  private readonly policy: Policy
  private readonly files: PrivateFiles
  private readonly merger: GitConfigMerger
  /** Both are keyed by git directory. */
  private readonly repositories = new Map<string, Repository>()
  private readonly createdRepositories = new Map<string, CreatedRepository>()
  private readonly notices: string[] = []
  /** The commands that ended since the last search. */
  private commandIntervals: [startTime: number, endTime: number][] = []
  private lastSearchTime = -Infinity
  private activeCommandCount = 0

  constructor(policy: Policy, files: PrivateFiles) {
    this.policy = policy
    this.files = files
    this.merger = new GitConfigMerger(files.sources, getTrustedPath(policy))
  }

  /** The symlink to mount over `path`, if it is the `config` of a repository and no rule also protects it. */
  getShadowSymlink(path: string): string | undefined {
    const { locked, hidden } = getAccess(this.policy)
    if (basename(path) !== 'config') return undefined
    if ([...locked, ...hidden].filter((directory) => isInside(path, directory)).length > 1) return undefined
    return this.repositories.get(dirname(path))?.config.symlinkPath
  }

  listBackupDirectories(): string[] {
    return [...this.repositories.keys()].map((gitDir) => join(gitDir, BACKUP_DIRECTORY))
  }

  /** Opens new repositories, and updates the shadow configurations and the backups. */
  prepareRepositories(): void {
    if (performance.now() - this.lastSearchTime > SEARCH_INTERVAL_MS) this.searchRepositories()
    const { gitDirs } = getAccess(this.policy)
    for (const gitDir of gitDirs) this.reportFailure(gitDir, () => this.openRepository(gitDir))
    this.synchronizeRepositories()
    for (const [gitDir, { backup }] of this.repositories) {
      const nestedGitDirs = [...gitDirs, ...this.createdRepositories.keys()].filter((other) => isInside(other, gitDir))
      this.reportFailure(gitDir, () => backup?.update(nestedGitDirs.map((other) => relative(gitDir, other))))
    }
  }

  /** Call before a command's mounts are computed. Call the returned function after the command. */
  beginCommand(command: string): () => void {
    if (!this.activeCommandCount++) for (const repository of this.createdRepositories.values()) repository.recordState()
    this.prepareRepositories()
    const startTime = Date.now()
    const missingGitDirs = getAccess(this.policy).gitDirs.filter((gitDir) => !existsSync(gitDir))
    return () => {
      this.activeCommandCount--
      this.commandIntervals.push([startTime, Date.now() + 1])
      this.synchronizeRepositories()
      // The repository of a writable root is checked once, and has mounts from the next command.
      for (const gitDir of missingGitDirs.filter((path) => !this.repositories.has(path)))
        this.checkCreatedRepository(gitDir, new CreatedRepository(gitDir, this.merger))
      for (const [gitDir, repository] of this.createdRepositories) this.checkCreatedRepository(gitDir, repository)
      if (CREATES_REPOSITORY.test(command)) this.searchRepositories()
    }
  }

  /** Consumes the notices for the model. */
  readNotices(): string[] {
    return this.notices.splice(0)
  }

  /** Call after the sandbox's processes have exited. */
  close(): void {
    this.synchronizeRepositories()
    for (const gitDir of this.repositories.keys()) this.reportFailure(gitDir, () => this.closeRepository(gitDir))
  }

  private checkCreatedRepository(gitDir: string, repository: CreatedRepository): void {
    this.reportFailure(gitDir, () => this.notices.push(...repository.revertUnsafeChanges()))
  }

  private searchRepositories(): void {
    const { projects, gitDirs } = getAccess(this.policy)
    const found = findNestedRepositories(projects)
    const isCreated = (gitDir: string): boolean => this.createdRepositories.has(gitDir)
    const unknownGitDirs = [...new Set(found.gitDirs)].filter(
      (gitDir) => !gitDirs.includes(gitDir) && !isCreated(gitDir),
    )
    for (const gitDir of unknownGitDirs.filter((path) => this.isCreatedByCommand(path))) {
      const repository = new CreatedRepository(gitDir, this.merger)
      this.createdRepositories.set(gitDir, repository)
      this.checkCreatedRepository(gitDir, repository)
    }
    addRepositories(this.policy, {
      gitDirs: unknownGitDirs.filter((gitDir) => !isCreated(gitDir)),
      pointers: found.pointers.filter(({ gitDir }) => !isCreated(gitDir)).map(({ path }) => path),
    })
    createGuardedDirectories(this.policy)
    this.commandIntervals = []
    this.lastSearchTime = performance.now()
  }

  private isCreatedByCommand(gitDir: string): boolean {
    const birthTime = lstatSync(gitDir, { throwIfNoEntry: false })?.birthtimeMs ?? 0
    return this.commandIntervals.some(
      ([startTime, endTime]) => birthTime > startTime - CLOCK_RESOLUTION_MS && birthTime < endTime,
    )
  }

  private openRepository(gitDir: string): void {
    const identity = getFileIdentity(gitDir)
    const existing = this.repositories.get(gitDir)
    if (existing && existing.identity !== identity) this.closeRepository(gitDir)
    else if (existing?.backup?.exists === false) existing.backup = new GitBackup(existing.directory)
    if (!identity || this.repositories.has(gitDir) || !existsSync(join(gitDir, 'objects'))) return
    const isWritable = getAccess(this.policy).writable.some((directory) => isInside(gitDir, directory))
    if (!isWritable || resolveRealPath(gitDir) !== gitDir) return
    const directory = new DirectoryHandle(gitDir)
    const repository: Repository = { identity, directory, config: new ShadowConfig(gitDir, this.files, this.merger) }
    this.repositories.set(gitDir, repository)
    repository.backup = new GitBackup(directory)
  }

  private closeRepository(gitDir: string): void {
    const { directory, backup } = this.repositories.get(gitDir)!
    this.repositories.delete(gitDir)
    using _ = directory
    backup?.remove()
  }

  private synchronizeRepositories(): void {
    for (const [gitDir, { directory, config, backup }] of this.repositories) {
      this.reportFailure(gitDir, () => {
        if (!backup?.restoreIfDeleted()) return
        this.notices.push(
          `Sandbox: a command deleted the history in ${gitDir}, so it was restored. Deleting a repository requires sandbox_permissions: danger-full-access.`,
        )
      })
      this.reportFailure(gitDir, () => this.notices.push(...config.synchronize(directory)))
    }
  }

  private reportFailure(gitDir: string, operation: () => unknown): void {
    try {
      operation()
    } catch (error) {
      const cause = toSingleLine(getErrorMessage(error), 200)
      this.notices.push(`Sandbox: could not back up or check ${gitDir}: ${cause}. Tell the user.`)
    }
  }
}
