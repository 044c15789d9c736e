import { isUtf8 } from 'node:buffer'
import { lstatSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join } from 'node:path'
import type { Environment } from '@dsh/subprocess'

const MAX_DIFF_BYTES = 16 * 2 ** 20
const VERBATIM_ATTRIBUTES = '* -text -ident -filter -working-tree-encoding'
const GIT_CONFIG = [
  'core.looseCompression=0',
  'core.fsync=none',
  'core.fsmonitor=false',
  `core.excludesFile=${devNull}`,
]
/** Writes one pack instead of a file per object. Used only for `git add`, because it would make diffs binary. */
const SINGLE_PACK_ARGS = ['-c', 'core.bigFileThreshold=1', '-c', 'pack.compression=0']
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'

/** Runs git, and returns its stdout. Stops reading when the output exceeds `maxBytes`. */
export type GitRunner = (args: string[], env: Environment, maxBytes?: number) => Promise<Buffer>

/** Tracks changes in `cwd` with an external repository that has no config, so git runs no code that a task wrote. */
export class DiffTracker {
  private readonly env: Environment
  private baseTree = ''

  constructor(
    private readonly runGit: GitRunner,
    private readonly gitDirectory: string,
    private readonly cwd: string,
  ) {
    const noConfig = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', GIT_LITERAL_PATHSPECS: '1' }
    this.env = { ...noConfig, GIT_DIR: gitDirectory, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(gitDirectory, 'index') }
  }

  async open(hasNestedRepository: boolean): Promise<void> {
    // Create a minimal repository without `git init`, because spawning processes dominates a short task's duration.
    for (const name of ['objects', 'refs', 'info']) await mkdir(join(this.gitDirectory, name), { recursive: true })
    await writeFile(join(this.gitDirectory, 'HEAD'), 'ref: refs/heads/main\n')
    await writeFile(join(this.gitDirectory, 'info/attributes'), VERBATIM_ATTRIBUTES)
    const nested = hasNestedRepository ? await this.registerNestedRepositories() : []
    await this.addAllFiles()
    for (const repository of ['', ...nested]) await this.addTrackedFiles(repository)
    this.baseTree = (await this.runCommand(['write-tree'])).toString().trim()
  }

  /** Returns a patch for `git apply`. Excludes untracked files that match a `.gitignore`. */
  async createDiff(): Promise<string> {
    await this.registerNestedRepositories()
    await this.addAllFiles()
    const patch = await this.readPatch()
    if (isUtf8(patch)) return patch.toString()
    // JSON cannot represent non-UTF-8 text, so regenerate the patch in git's binary format.
    await writeFile(join(this.gitDirectory, 'info/attributes'), `${VERBATIM_ATTRIBUTES} -diff`)
    return (await this.readPatch()).toString()
  }

  private async readPatch(): Promise<Buffer> {
    const patch = await this.runCommand(['diff', '--cached', '--binary', this.baseTree], {}, MAX_DIFF_BYTES)
    if (patch.length <= MAX_DIFF_BYTES) return patch
    throw new Error("its diff is over 16 MiB. Add generated files to the workspace's .gitignore")
  }

  /**
   * Git descends into a nested repository only if the index already has a path in it, so this adds a placeholder
   * path for each, which `git add` then removes. Returns the repositories that were not in the index.
   */
  private async registerNestedRepositories(): Promise<Set<string>> {
    const nested = new Set<string>()
    for (let previousSize = -1; previousSize < nested.size;) {
      previousSize = nested.size
      for (const path of await this.listFiles(['--others'])) {
        if (!path.endsWith('/') || nested.has(path)) continue
        nested.add(path)
        await this.runCommand([
          'update-index',
          '--add',
          '--replace',
          '--cacheinfo',
          '100644',
          EMPTY_BLOB,
          `${path}.dsh-none`,
        ])
      }
    }
    return nested
  }

  private async addAllFiles(): Promise<void> {
    await this.runCommand([...SINGLE_PACK_ARGS, 'add', '--all'])
  }

  /** Adds tracked files that match a `.gitignore`. Reads only the index of `repository`, not its config. */
  private async addTrackedFiles(repository: string): Promise<void> {
    const root = join(this.cwd, repository)
    const index = join(root, '.git/index')
    if (!isFile(index)) return
    // An index in another object format, such as SHA-256, is unreadable here, which must not fail the task.
    const env = { GIT_WORK_TREE: root, GIT_INDEX_FILE: index }
    const ignored = await this.listFiles(['--cached', '--ignored'], env).catch(() => [])
    const paths = ignored.map((path) => repository + path).filter((path) => isFile(join(this.cwd, path)))
    if (!paths.length) return
    const file = join(this.gitDirectory, 'paths')
    await writeFile(file, paths.join('\0'))
    await this.runCommand(['add', '--force', `--pathspec-from-file=${file}`, '--pathspec-file-nul'])
  }

  private async listFiles(filterArgs: string[], env?: Environment): Promise<string[]> {
    const names = await this.runCommand(['ls-files', '-z', '--exclude-standard', ...filterArgs], env)
    return names.toString().split('\0').slice(0, -1)
  }

  private runCommand(args: string[], env?: Environment, maxBytes?: number): Promise<Buffer> {
    return this.runGit(
      [...GIT_CONFIG.flatMap((setting) => ['-c', setting]), ...args],
      { ...this.env, ...env },
      maxBytes,
    )
  }
}

function isFile(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory()
  } catch {
    return false
  }
}
