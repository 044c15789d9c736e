import { realpath, stat } from 'node:fs/promises'
import { dirname, isAbsolute, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { getDenial, isInside, resolveRealPath } from '@dsh/sandbox'
import type { Environment } from '@dsh/subprocess'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import { copyDirectory } from './copy-directory.ts'
import { DiffTracker } from './diff-tracker.ts'
import type { Task } from './tasks.ts'

/** One task's copy of its workspace, under `directory`, with a tracker of its changes. */
export class WorkspaceCopy {
  readonly cwd: string
  readonly diffTracker: DiffTracker
  /** Whether the copy contains a nested repository. False for a clone, because submodules are not fetched. */
  private hasNestedRepository = false

  constructor(
    private readonly ctx: Context,
    private readonly directory: string,
    private readonly signal: AbortSignal,
  ) {
    this.cwd = join(directory, 'work')
    this.diffTracker = new DiffTracker(this.runGit.bind(this), join(directory, 'ledger'), this.cwd)
  }

  async create(source: Task['workspace']): Promise<void> {
    await (typeof source === 'string' ? this.copySource(source) : this.cloneRepository(source.git, source.ref))
    await this.diffTracker.open(this.hasNestedRepository)
  }

  private async copySource(source: string): Promise<void> {
    const root = await this.resolveReadableDirectory(source)
    const policy = this.ctx.sandboxPolicy.of(undefined)
    if (isInside(resolveRealPath(this.directory), root))
      throw new Error(`${source} contains the directory for workspace copies. Set workDir`)
    await copyDirectory(root, this.cwd, (path, entry) => {
      this.signal.throwIfAborted()
      this.hasNestedRepository ||= entry.name === '.git' && dirname(path) !== root
      // A worktree's `.git` file points to the source repository, which a commit in the copy would modify.
      return !getDenial(policy, 'read', path) && !(entry.name === '.git' && entry.isFile())
    })
  }

  private async cloneRepository(url: string, ref: string | undefined): Promise<void> {
    const path = /^file:/i.test(url) ? fileURLToPath(url) : url
    if (isAbsolute(path)) await this.resolveReadableDirectory(path)
    const env = { GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' }
    // With hard links, a write in the copy would modify the source repository's objects.
    await this.runGit(['clone', '--quiet', '--no-hardlinks', '--', url, this.cwd], env)
    if (!ref) return
    // A clone has only branches and tags, so other refs, such as a pull request's, must be fetched.
    const isFetched = ref.startsWith('refs/')
    if (isFetched) await this.runGit(['-C', this.cwd, 'fetch', '--quiet', '--', url, ref], env)
    await this.runGit(['-C', this.cwd, 'checkout', '--quiet', isFetched ? 'FETCH_HEAD' : ref, '--'], env)
  }

  /** Returns the real path of `source`. Throws if the sandbox denies reading it, because a copy would expose it. */
  private async resolveReadableDirectory(source: string): Promise<string> {
    const root = await realpath(source).catch(() => undefined)
    if (!root || !(await stat(root)).isDirectory()) throw new Error(`the directory ${source} does not exist`)
    if (getDenial(this.ctx.sandboxPolicy.of(undefined), 'read', root))
      throw new Error(`the sandbox denies read access to ${source}`)
    return root
  }

  private async runGit(args: string[], env: Environment, maxBytes = Infinity): Promise<Buffer> {
    const { directory: cwd, signal } = this
    const stdio = { stdin: 'ignore', stdout: 'pipe', stderr: { maxBytes: 2000 } } as const
    const child = this.ctx.subprocess.spawn({ argv: ['git', ...args], cwd, stdio, env, signal, graceMs: 1000 })
    const [output, { exitCode }] = await Promise.all([readWithLimit(child.stdout, maxBytes), child.done])
    if (exitCode !== 0 && output.length <= maxBytes)
      throw new Error(`git failed: ${toSingleLine(child.collected.stderr!.readFrom(0).text, 500)}`)
    return output
  }
}

async function readWithLimit(stream: AsyncIterable<Buffer> | undefined, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream ?? []) {
    size += chunk.length
    chunks.push(chunk)
    if (size > maxBytes) break
  }
  return Buffer.concat(chunks)
}
