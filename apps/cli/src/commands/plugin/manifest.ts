import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readBundleNames, type Manifest, getProfileDirectory, readManifest, TEMPLATES } from '@dsh/boot'

/** A profile's `package.json`, with the two fields that `dsh plugin` keeps consistent. */
export interface ProfileManifest extends Manifest {
  dependencies: Record<string, string>
  dsh: { profile: { bundles: string[] } }
}

/** Returns the initial manifest if `profile` does not exist yet. */
export function readProfileManifest(home: string, profile: string): ProfileManifest {
  const manifest = readManifest(getProfileDirectory(home, profile))
  const bundles = [...(manifest || TEMPLATES.has(profile) ? readBundleNames(home, profile) : ['@dsh/base'])]
  const dsh = { ...manifest?.dsh, profile: { ...manifest?.dsh?.profile, bundles } }
  return { private: true, ...manifest, dsh, dependencies: { ...manifest?.dependencies } }
}

export function writeManifest(dir: string, manifest: object): void {
  writeFileSync(join(dir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true })
}

export const getPackageDirectory = (dir: string, name: string): string => join(dir, 'node_modules', name)

export const isTarball = (path: string): boolean => /\.(tgz|tar|tar\.gz)$/i.test(path)

/** Returns the directory that `spec` links to, or `undefined` if it is not a link. */
export function getLinkTarget(spec: string): string | undefined {
  return isTarball(spec) ? undefined : /^(?:file|link):(.+)/s.exec(spec)?.[1]
}
