import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { dshHomePath, expandHome } from '@dsh/boot'
import type { Context } from 'cordis'
import type { Policy } from './definition.ts'
import { listKeyStores } from './key-stores.ts'
import { isInside, resolveRealPath } from './paths.ts'
import { listMixedFiles } from './secret-filters.ts'

/** The policy fields that do not depend on a session. */
export type Defaults = Omit<Policy, 'session' | 'workspace'>

interface PolicyConfig extends Pick<Policy, 'mode' | 'network'> {
  folders: string[]
  hidden: string[]
  visible: string[]
}

/** Resolves `config` against the host that runs commands. */
export async function resolveDefaults(ctx: Context, config: PolicyConfig): Promise<Defaults> {
  const remote = ctx.get('remoteMachine')
  const userHome = remote?.home ?? homedir()
  const toAbsolutePath = (path: string): string => resolve(userHome, expandHome(path, userHome))
  const visible = config.visible.map(toAbsolutePath)
  const env = remote ? {} : process.env
  const [stores, mixedFiles] = [listKeyStores(env), listMixedFiles(env)].map((paths) =>
    paths.map(toAbsolutePath).filter((path) => !visible.includes(path)),
  ) as [string[], string[]]
  const userHidden = config.hidden.map(toAbsolutePath)
  // The files may be symlinks to a dotfiles directory, and ~/.dsh contains keys even if DSH_HOME is set.
  const launch = ctx.get('launch')
  const dshHomes = [launch?.home ?? dshHomePath(), toAbsolutePath('.dsh')]
  const secrets = dshHomes.flatMap((directory) =>
    ['', '.env', '.credentials.yaml', 'sessions'].map((name) => resolve(directory, name)),
  )
  // User skills and bundled skills refer the model to adjacent files.
  const resources = ['skills', ...(launch ? [`profiles/${launch.profile}/node_modules`] : [])]
  const home = resolveRealPath(dshHomes[0]!)
  const defaults = {
    mode: config.mode,
    network: config.network,
    folders: config.folders.map(toAbsolutePath),
    hidden: [...secrets, ...stores, ...mixedFiles, ...userHidden],
    filtered: mixedFiles.filter((path) => !userHidden.includes(path)),
    exempt: resources
      .map((path) => resolve(home, path))
      .filter((path) => !config.hidden.some((directory) => isInside(path, resolveRealPath(toAbsolutePath(directory))))),
  }
  return remote
    ? { ...defaults, isRemote: true, exempt: [], hidden: await remote.resolveRealPaths(defaults.hidden) }
    : defaults
}
