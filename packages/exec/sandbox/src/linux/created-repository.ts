import { existsSync, readdirSync, renameSync } from 'node:fs'
import { resolveRealPath } from '../paths.ts'
import { DirectoryHandle } from './directory-handle.ts'
import { formatRejection, type GitConfigMerger } from './git-config.ts'

/** A repository that a command created. It has no mounts, so that it can be deleted, and is checked after commands. */
export class CreatedRepository {
  private readonly gitDir: string
  private readonly merger: GitConfigMerger
  private configText = ''
  private hookNames: string[] = []

  constructor(gitDir: string, merger: GitConfigMerger) {
    this.gitDir = gitDir
    this.merger = merger
  }

  /** Accepts the current state, which the user may have changed since the last command. */
  recordState(): void {
    using directory = this.openGitDirectory()
    using hooks = directory && openHooks(directory)
    this.configText = directory?.readText('config') ?? ''
    this.hookNames = hooks ? readdirSync(hooks.path) : []
  }

  /** Reverts unsafe settings, disables new hooks, and returns the notices for them. */
  revertUnsafeChanges(): string[] {
    using directory = this.openGitDirectory()
    if (!directory) return []
    const rejectedNames = [...this.disableNewHooks(directory), ...this.revertUnsafeSettings(directory)]
    this.recordState()
    return formatRejection(this.gitDir, rejectedNames)
  }

  private revertUnsafeSettings(directory: DirectoryHandle): string[] {
    const [before, after] = [this.configText, directory.readText('config')]
    if (after === undefined || after === before) return []
    const { text, rejectedKeys } = this.merger.mergeChange({ before, after, target: before, isNewRepository: true })
    if (!rejectedKeys.length) return []
    // The user may have made the change while a command ran, so it is kept.
    directory.writeText('config.blocked', after)
    directory.writeText('config', text)
    return rejectedKeys
  }

  private disableNewHooks(directory: DirectoryHandle): string[] {
    using hooks = openHooks(directory)
    if (!hooks) return []
    // Git's hook names have no extension.
    const names = readdirSync(hooks.path).filter((name) => !name.includes('.') && !this.hookNames.includes(name))
    for (const name of names) renameSync(hooks.resolvePath(name), hooks.resolvePath(`${name}.blocked`))
    return names.map((name) => `hooks/${name}`)
  }

  private openGitDirectory(): DirectoryHandle | undefined {
    const isPresent = existsSync(`${this.gitDir}/HEAD`) && resolveRealPath(this.gitDir) === this.gitDir
    return isPresent ? new DirectoryHandle(this.gitDir) : undefined
  }
}

function openHooks(directory: DirectoryHandle): DirectoryHandle | undefined {
  try {
    return directory.openDirectory('hooks')
  } catch {
    return undefined
  }
}
