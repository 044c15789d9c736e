import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import {
  composeLayers,
  ConfigError,
  walkRows,
  type Layer,
  findPackage,
  readBundle,
  readManifest,
  type Row,
} from '@dsh/boot'
import { CodedError, getErrorMessage } from '@dsh/util'
import { getPackageDirectory } from './manifest.ts'
import type { Stage } from './stage.ts'

export const isBundle = (dir: string): boolean => readManifest(dir)?.dsh?.bundle !== undefined

/** Throws if one of the bundles in `names` would stop the profile from starting. Runs none of their code. */
export async function checkBundles(stage: Stage, names: string[]): Promise<void> {
  const { builtinBundles } = stage.target
  const layers: Layer[] = []
  for (const name of stage.bundles) {
    try {
      const patches = Object.hasOwn(builtinBundles, name)
        ? builtinBundles[name]!
        : await readBundle(getPackageDirectory(stage.dir, name))
      const bundleLayers = patches.map((patch): Layer => ({ name, kind: 'bundle', patch }))
      composeLayers([...layers, ...bundleLayers])
      layers.push(...bundleLayers)
    } catch (error) {
      // An already invalid bundle must not block changes to other bundles.
      if (names.includes(name) || !(error instanceof ConfigError)) throw error
    }
  }
  const installed = names.filter((name) => !Object.hasOwn(builtinBundles, name))
  for (const row of walkRows(composeLayers(layers).rows)) {
    const bundle = row.layers[0]!
    if (installed.includes(bundle) && !row.fields.disabled && !row.fields.optional)
      await checkModule(stage, row, bundle)
  }
}

/** Throws if the module of `row` cannot be resolved, typically because a repository or directory is not built. */
async function checkModule({ dir }: Stage, row: Row, bundle: string): Promise<void> {
  const { id, name = '' } = row.fields
  if (!isAbsolute(name) && name !== bundle && !name.startsWith(`${bundle}/`)) return
  let reason = 'which is not in the package'
  try {
    if (isAbsolute(name) ? existsSync(name) : await findPackage(row, {}, dir)) return
  } catch (error) {
    reason = `which cannot be imported: ${getErrorMessage(error)}`
  }
  const fix = 'If it has to be built, build its directory first or, for a git URL, add --allow-scripts.'
  throw new CodedError('NO_MODULE', `${bundle}: row "${id}" names "${name}", ${reason}.\n  ${fix}`)
}
