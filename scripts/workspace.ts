import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, posix, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { readBundle, type YamlFile } from '../packages/boot/boot/src/index.ts'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))

export interface Manifest {
  name: string
  version?: string
  license?: string
  exports?: Record<string, string>
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
  dsh?: { bundle?: unknown }
}

export const readManifest = (directory: string): Manifest =>
  JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8')) as Manifest

const listDirectories = (directory: string) =>
  readdirSync(directory, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? join(directory, entry.name) : [],
  )

/** Every workspace package, the apps included. */
export function listPackages(): { directory: string; manifest: Manifest }[] {
  return [...listDirectories(join(ROOT, 'packages')), join(ROOT, 'apps')]
    .flatMap(listDirectories)
    .filter((directory) => existsSync(join(directory, 'package.json')))
    .sort()
    .map((directory) => ({ directory, manifest: readManifest(directory) }))
}

/** Returns the source file of each built-in module, and the parsed patches of each built-in bundle. */
export async function readBuiltins() {
  const files: Record<string, string> = {}
  const bundles: Record<string, YamlFile[]> = {}
  for (const { directory, manifest } of listPackages()) {
    const { name, exports = {}, dsh } = manifest
    if (name === '@dsh/testkit' || directory.startsWith(join(ROOT, 'packages/client'))) continue
    for (const [subpath, path] of Object.entries(exports)) {
      // In a package that exports `./typert`, `./remote` is the browser client.
      if (subpath === './remote' && exports['./typert']) continue
      if (existsSync(join(directory, path))) files[posix.join(name, subpath)] = join(directory, path)
      else console.error(`${name} exports ${path}, which does not exist`)
    }
    if (!dsh?.bundle) continue
    bundles[name] = (await readBundle(directory)).map((patch) => ({
      ...patch,
      file: `${name}/${relative(directory, patch.file)}`,
    }))
  }
  return { version: readManifest(ROOT).version!, files, bundles }
}
