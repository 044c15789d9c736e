import { homedir, tmpdir } from 'node:os'
import { resolve } from 'node:path'
import type {} from '@dsh/agent'
import { expandHome } from '@dsh/boot'
import { isInside, resolveRealPath } from '@dsh/sandbox'
import type { Context } from 'cordis'

/** Tracks agent-writable paths. Reloading those without confirmation would run agent code outside the sandbox. */
export class WritablePaths {
  private readonly ctx: Context
  private readonly trusted: string[]
  /** Append-only, because an agent's files and processes outlive its session and its permissions. */
  private readonly writable = new Set<string>()

  constructor(ctx: Context, trust: readonly string[]) {
    this.ctx = ctx
    const { home, cwd } = ctx.launch
    this.trusted = [home, ...trust.map((directory) => resolve(homedir(), expandHome(directory)))].flatMap(
      getPathVariants,
    )
    this.add([cwd, tmpdir(), '/tmp'])
    const global = { global: true }
    ctx.on('agent/created', ({ agent }) => this.add([agent.session.header.cwd ?? cwd]), global)
    ctx.on('sandbox/granted', ({ folders: directories }) => this.add(directories), global)
  }

  /** Returns the `files` that an agent can write or replace with a symlink. */
  filterWritable(files: Iterable<string>): string[] {
    this.add(this.ctx.get('sandboxPolicy')?.of(undefined).folders ?? [])
    const writable = [...this.writable]
    const isWritable = (path: string) =>
      writable.some((directory) => isInside(path, directory)) &&
      !this.trusted.some((directory) => isInside(path, directory))
    return [...new Set(files)].filter((file) => getPathVariants(file).some(isWritable))
  }

  private add(directories: readonly string[]): void {
    for (const directory of directories.flatMap(getPathVariants)) this.writable.add(directory)
  }
}

const getPathVariants = (path: string): string[] => [path, resolveRealPath(path)]
