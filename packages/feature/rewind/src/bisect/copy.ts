import { constants, existsSync } from 'node:fs'
import { cp, lstat, mkdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { resolveRealPath } from '@dsh/sandbox'
import { CodedError } from '@dsh/util'
import type { Rewind } from '../definition.ts'

/** These describe the latest state rather than the step's, and can be very large. */
const VCS_DIRECTORY = /(^|\/)\.(git|hg|svn|jj)\/?$/

export interface CopySource {
  rewind: Rewind
  sessionId: string
  root: string
  /** Whether the sandbox hides this path of the workspace. */
  isHidden(path: string): boolean
}

/** A copy of the workspace that can be set to any step. */
export class WorkspaceCopy {
  readonly directory: string
  /** Paths that the snapshots exclude, and whose current contents the copy therefore has. */
  readonly currentPaths = new Set<string>()
  private readonly previousDirectory: string

  constructor(
    private readonly source: CopySource,
    parentDirectory: string,
  ) {
    this.directory = join(parentDirectory, 'workspace')
    this.previousDirectory = join(parentDirectory, 'previous')
  }

  async checkOut(step: number): Promise<void> {
    const { rewind, sessionId } = this.source
    if (existsSync(this.directory)) await rename(this.directory, this.previousDirectory)
    const { skipped, failed } = await rewind.materialize(sessionId, step, this.directory)
    const [failure] = failed
    if (failure)
      throw new CodedError('BISECT_FAILED', `Cannot restore ${failure.path} at step ${step}: ${failure.message}`)
    for (const { path } of skipped) if (!VCS_DIRECTORY.test(path)) await this.addExcludedPath(path.replace(/\/$/, ''))
    await rm(this.previousDirectory, { recursive: true, force: true })
  }

  /** Copies instead of linking, because a monorepo's `node_modules` has relative links that must resolve in the copy. */
  private async addExcludedPath(path: string): Promise<void> {
    const original = join(this.source.root, path)
    const previous = join(this.previousDirectory, path)
    const target = join(this.directory, path)
    if (!existsSync(original) || !hasRealParent(original) || !hasRealParent(target) || existsSync(target)) return
    await mkdir(dirname(target), { recursive: true })
    if (this.currentPaths.has(path) && hasRealParent(previous) && existsSync(previous)) return rename(previous, target)
    await cp(original, target, {
      recursive: true,
      verbatimSymlinks: true,
      // Build tools must see old outputs as older than the restored sources.
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter: async (source) => !this.source.isHidden(source) && (await isCopyable(source)),
    })
    this.currentPaths.add(path)
  }
}

/** A command or a snapshot can replace a directory with a link to a path outside the copy. */
const hasRealParent = (path: string): boolean => resolveRealPath(dirname(path)) === dirname(path)

async function isCopyable(path: string): Promise<boolean> {
  const stats = await lstat(path)
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()
}
