import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { readText } from '@dsh/boot'
import type { Context } from 'cordis'
import { resolveRealPath } from '../paths.ts'

export interface Project {
  /** The nearest repository root, or else the working directory. */
  root: string
  /** Identifies the project in `$DSH_HOME`. */
  id: string
  /** From the working directory up to the outermost repository root, so that `git init` cannot hide settings. */
  directories: string[]
}

const MAX_FILE_BYTES = 2 ** 20

export async function findProject(ctx: Context, cwd: string): Promise<Project> {
  const remote = ctx.get('remoteMachine')
  const home = remote?.home ?? resolveRealPath(homedir())
  const directories = [remote ? cwd : resolveRealPath(cwd)]
  for (let path = directories[0]!; path !== home && dirname(path) !== path && dirname(path) !== home;)
    directories.push((path = dirname(path)))
  const isRoot = await Promise.all(directories.map((directory) => hasProjectFile(ctx, join(directory, '.git'))))
  const root = directories[Math.max(0, isRoot.indexOf(true))]!
  return {
    root,
    id: remote ? `${remote.id}:${root}` : root,
    directories: directories.slice(0, Math.max(0, isRoot.lastIndexOf(true)) + 1),
  }
}

/** Reads a file on the host of the workspace. Returns `undefined` if it does not exist. */
export async function readProjectFile(ctx: Context, path: string): Promise<string | undefined> {
  const fs = getRemoteFileSystem(ctx)
  if (!fs) return readText(path)
  if (!(await hasProjectFile(ctx, path))) return undefined
  const bytes = await fs.readBytes(await fs.resolve(path), undefined, MAX_FILE_BYTES)
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
}

async function hasProjectFile(ctx: Context, path: string): Promise<boolean> {
  const fs = getRemoteFileSystem(ctx)
  return fs ? !!(await fs.stat(await fs.resolve(path))) : existsSync(path)
}

function getRemoteFileSystem(ctx: Context): Context['fs'] | undefined {
  return ctx.get('remoteMachine') && ctx.get('fs')
}
