import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { expandHome } from '@dsh/boot'
import { FileSearch } from '@dsh/chat'
import type {} from '@dsh/session-query'
import type {} from '@dsh/storage-domain'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { CodedError } from '@dsh/util'
import type {} from '@dsh/workspace'
import type { Context } from 'cordis'
import type {} from './events.ts'

export interface DirectoryEntry {
  path: string
  title: string
}

export interface WorkspaceEntry extends DirectoryEntry {
  /** Whether this is the launch directory, which is always listed and is the default for new sessions. */
  isDefault: boolean
}

export interface DirectoryListing {
  path: string
  parent?: string
  /** The subdirectories, sorted by name with hidden directories last. */
  folders: DirectoryEntry[]
  /** Whether `folders` is truncated. */
  isCut: boolean
}

const MAX_DIRECTORIES = 1000

/** Manages the directories that sessions run in. A workspace is identified by its path. */
export default class WorkspacesApi extends TypertRemoteService {
  static readonly inject = ['apiEvents', 'launch', 'sessionQuery', 'subprocess', 'workspaceRegistry']
  private readonly search = new FileSearch()

  constructor(ctx: Context) {
    super(ctx, 'workspacesApi', { namespace: 'workspaces' })
    ctx.on('domain/changed', ({ domain }) => {
      if (domain === 'workspace') ctx.apiEvents.publish({ type: 'changed', topic: 'workspaces' })
    })
  }

  /** The default first, then the newest. */
  @Remote
  async list(): Promise<WorkspaceEntry[]> {
    const { launch, workspaceRegistry } = this.ctx
    const defaultWorkspace = (await workspaceRegistry.resolveByPath(launch.cwd)) ?? toDirectoryEntry(launch.cwd)
    const otherWorkspaces = workspaceRegistry.list().filter(({ path }) => path !== defaultWorkspace.path)
    return [defaultWorkspace, ...otherWorkspaces].map(({ path, title }) => ({
      path,
      title,
      isDefault: path === defaultWorkspace.path,
    }))
  }

  /** The directories that have sessions but are not workspaces, most recently used first. */
  @Remote
  async others(): Promise<DirectoryEntry[]> {
    const sessions = await this.ctx.sessionQuery.list({ limit: Number.MAX_SAFE_INTEGER })
    const paths = new Set(sessions.flatMap(({ cwd }) => cwd ?? []))
    for (const { path } of await this.list()) paths.delete(path)
    return [...paths].map(toDirectoryEntry)
  }

  /** Resolves to the workspace's real path. */
  @Remote
  async add(path: string): Promise<string> {
    return (await this.ctx.workspaceRegistry.add(this.resolvePath(path))).path
  }

  @Remote
  async rename(path: string, title: string): Promise<void> {
    const { workspaceRegistry } = this.ctx
    const workspace = await workspaceRegistry.resolveByPath(path)
    await (workspace ? workspaceRegistry.rename(workspace.id, title) : workspaceRegistry.add(path, title))
  }

  /** Does not delete the directory or its sessions. */
  @Remote
  async remove(path: string): Promise<void> {
    const { workspaceRegistry } = this.ctx
    const workspace = await workspaceRegistry.resolveByPath(path)
    if (workspace) await workspaceRegistry.remove(workspace.id)
  }

  /** `path` defaults to the launch directory. */
  @Remote
  async browse(path?: string): Promise<DirectoryListing> {
    const directory = await this.resolveDirectory(path ?? '')
    const entries = await readdir(directory, { withFileTypes: true })
    const subdirectories = await Promise.all(
      entries.map(async (entry) => {
        const entryPath = join(directory, entry.name)
        return entry.isDirectory() || (entry.isSymbolicLink() && (await isDirectory(entryPath)))
          ? [toDirectoryEntry(entryPath)]
          : []
      }),
    )
    const { compare } = new Intl.Collator(undefined, { numeric: true })
    const getHiddenRank = ({ title }: DirectoryEntry): number => Number(title.startsWith('.'))
    const directories = subdirectories
      .flat()
      .sort((a, b) => getHiddenRank(a) - getHiddenRank(b) || compare(a.title, b.title))
    return {
      path: directory,
      parent: dirname(directory) === directory ? undefined : dirname(directory),
      folders: directories.slice(0, MAX_DIRECTORIES),
      isCut: directories.length > MAX_DIRECTORIES,
    }
  }

  /** The files that best match `query`, relative to `cwd`, which defaults to the launch directory. */
  @Remote
  async files(cwd: string, query: string): Promise<string[]> {
    return this.search.find(this.ctx, await this.resolveDirectory(cwd), query)
  }

  private resolvePath(path: string): string {
    return resolve(this.ctx.launch.cwd, expandHome(path))
  }

  private async resolveDirectory(inputPath: string): Promise<string> {
    const path = this.resolvePath(inputPath)
    if (!(await isDirectory(path)))
      throw new CodedError('NOT_A_FOLDER', `${path} is not an accessible directory.`, { params: { path } })
    return realpath(path)
  }
}

const toDirectoryEntry = (path: string): DirectoryEntry => ({ path, title: basename(path) || path })

const isDirectory = (path: string): Promise<boolean> =>
  stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  )
