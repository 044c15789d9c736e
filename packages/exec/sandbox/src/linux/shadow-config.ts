import { constants, lstatSync, rmSync, writeFileSync } from 'node:fs'
import { getErrorMessage, toSingleLine } from '@dsh/util'
import type { DirectoryHandle } from './directory-handle.ts'
import { formatRejection, type GitConfigMerger } from './git-config.ts'
import type { PrivateFiles } from './private-files.ts'

const FILE_MODE_LINE = /^\s*filemode\s*=.*$/im

/**
 * The copy of a repository's `config` that commands read and write. A symlink to it is mounted over the real file,
 * and git follows that symlink when it locks and replaces the file. The host's git never reads the copy.
 */
export class ShadowConfig {
  readonly symlinkPath: string
  private readonly name: string
  private readonly gitDir: string
  private readonly files: PrivateFiles
  private readonly merger: GitConfigMerger
  /** The text of both files after the last synchronization. */
  private baseText = ''

  constructor(gitDir: string, files: PrivateFiles, merger: GitConfigMerger) {
    this.gitDir = gitDir
    this.files = files
    this.merger = merger
    ;({ name: this.name, symlinkPath: this.symlinkPath } = files.createShadow(''))
  }

  /** Saves the safe changes to `directory`, copies the host's changes, and returns notices for the rejected ones. */
  synchronize(directory: DirectoryHandle): string[] {
    const shadowText = this.files.shadows.readText(this.name)
    const notices = shadowText === undefined || shadowText === this.baseText ? [] : this.save(directory, shadowText)
    this.baseText = directory.readText('config') ?? this.baseText
    if (shadowText === this.baseText) return notices
    rmSync(this.files.shadows.resolvePath(this.name), { force: true })
    this.files.shadows.writeText(this.name, this.baseText)
    return notices
  }

  /**
   * In an existing repository, `git init` tests for file modes by setting the symlink's mode on its target. The symlink
   * is unchanged, so git wrongly disables `core.filemode`.
   */
  private revertFileModeProbe(shadowText: string): string {
    const isProbed = lstatSync(this.files.shadows.resolvePath(this.name)).mode & constants.S_IXOTH
    const [baseLine = ''] = FILE_MODE_LINE.exec(this.baseText) ?? []
    return isProbed ? shadowText.replace(FILE_MODE_LINE, () => baseLine) : shadowText
  }

  private save(directory: DirectoryHandle, shadowText: string): string[] {
    try {
      const lockPath = directory.resolvePath('config.lock')
      writeFileSync(lockPath, '', { flag: 'wx' })
      using _ = { [Symbol.dispose]: () => rmSync(lockPath, { force: true }) }
      const target = directory.readText('config')
      if (target === undefined) throw new Error('config is not a readable file')
      const change = {
        before: this.baseText,
        after: this.revertFileModeProbe(shadowText),
        target,
        isNewRepository: false,
      }
      const { text, rejectedKeys } = this.merger.mergeChange(change)
      if (text !== target) directory.writeText('config', text)
      return formatRejection(this.gitDir, rejectedKeys)
    } catch (error) {
      const cause = toSingleLine(getErrorMessage(error).replaceAll(directory.path, this.gitDir), 300)
      return [`Sandbox: the changes to ${this.gitDir}/config were NOT saved: ${cause}. Fix that, and repeat them.`]
    }
  }
}
