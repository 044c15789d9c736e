import { existsSync } from 'node:fs'
import { ensureProfile, finishChange, getProfileDirectory, readManifest } from '@dsh/boot'
import { printJson, printTable } from '../command.ts'
import { getLinkTarget, getPackageDirectory, readProfileManifest } from './manifest.ts'
import type { Target } from './stage.ts'

/** Prints the bundles in the order of their layers, then the other installed packages. */
export async function listPackages(
  { home, profile, builtinBundles }: Target,
  _args: string[],
  flags: Set<string>,
): Promise<void> {
  await finishChange(home, profile)
  ensureProfile(home, profile)
  const { dependencies, dsh } = readProfileManifest(home, profile)
  const packages = [...new Set([...dsh.profile.bundles, ...Object.keys(dependencies)])].map((name) => {
    if (Object.hasOwn(builtinBundles, name)) return { name, source: 'shipped', state: 'on' }
    const dir = getPackageDirectory(getProfileDirectory(home, profile), name)
    const spec = dependencies[name] ?? dir
    const source = getLinkTarget(spec) ?? spec.replace(/^file:tarballs\/\w+-/, '')
    const state = dsh.profile.bundles.includes(name) ? 'on' : 'no layer'
    return { name, version: readManifest(dir)?.version, source, state: existsSync(dir) ? state : 'missing' }
  })
  if (flags.has('json')) return printJson(packages)
  const rows = packages.map(({ name, version = '-', state, source }) => [name, String(version), state, source])
  printTable([['NAME', 'VERSION', 'STATE', 'SOURCE'], ...rows])
}
