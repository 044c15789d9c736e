import { hash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expandHome, readManifest } from '@dsh/boot'
import { isAlwaysBuiltin } from '@dsh/compat'
import { CodedError } from '@dsh/util'
import { printNotice } from '../../output.ts'
import { isTarball, getLinkTarget, writeManifest } from './manifest.ts'
import { runNpm } from './npm.ts'
import { CLI } from './sdk.ts'
import type { Stage } from './stage.ts'

const PACKAGE_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/

/** Installs the package that `specifier` identifies into `stage`, and returns its name. */
export async function installPackage(stage: Stage, specifier: string, allowScripts: boolean): Promise<string> {
  const optionalBundle = findOptionalBundle(specifier)
  if (optionalBundle) return installCopy(stage, optionalBundle, allowScripts)
  const path = resolveLocalPath(specifier)
  if (path === undefined) return fetchPackage(stage, specifier, allowScripts)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw new CodedError('NOT_FOUND', `there is no file or directory ${path}.`)
  if (stats.isDirectory()) return linkDirectory(stage, path, allowScripts)
  if (isTarball(path)) return fetchPackage(stage, storeTarball(stage, path), allowScripts)
  throw new CodedError(
    'NOT_A_PACKAGE',
    `${path} is not a package. Specify its directory, or a tarball from "npm pack".`,
  )
}

/** Deletes the stored tarballs that no dependency references. */
export function deleteUnusedTarballs({ dir, manifest }: Stage): void {
  const directory = join(dir, 'tarballs')
  const used = new Set(Object.values(manifest.dependencies).map((spec) => basename(spec)))
  for (const name of existsSync(directory) ? readdirSync(directory) : [])
    if (!used.has(name)) rmSync(join(directory, name))
}

/** Returns the directory of the bundle `name`, if dsh ships it without its dependencies. */
function findOptionalBundle(name: string): string | undefined {
  const directory = join(CLI, 'dist/bundles', basename(name))
  return readManifest(directory)?.name === name ? directory : undefined
}

/** Installs `directory` as a tarball. A link would put its dependencies in dsh's installation, which may be read-only. */
async function installCopy(stage: Stage, directory: string, allowScripts: boolean): Promise<string> {
  const tempDirectory = mkdtempSync(join(stage.dir, 'pack-'))
  await runNpm(tempDirectory, 'pack', [directory], { signal: stage.target.signal })
  const storedPath = storeTarball(stage, join(tempDirectory, readdirSync(tempDirectory).find(isTarball)!))
  rmSync(tempDirectory, { recursive: true })
  return fetchPackage(stage, storedPath, allowScripts)
}

function resolveLocalPath(specifier: string): string | undefined {
  if (specifier.startsWith('file://')) return fileURLToPath(specifier)
  const path = expandHome(specifier.replace(/^(file|link):/, ''))
  if (path !== specifier || path.startsWith('.') || isAbsolute(path)) return resolve(path)
  if (isTarball(specifier) && !specifier.includes(':')) return resolve(specifier)
  if (!existsSync(join(specifier, 'package.json'))) return undefined
  if (specifier.includes('/') && !specifier.startsWith('@')) return resolve(specifier)
  // Guessing could run a registry package instead of the local one, or the reverse.
  const fix = `Write ./${specifier} for the directory, or ${specifier}@latest for the registry.`
  throw new CodedError('AMBIGUOUS', `"${specifier}" is both a local directory and a package name. ${fix}`)
}

async function fetchPackage(stage: Stage, spec: string, allowScripts: boolean): Promise<string> {
  const before = stage.manifest.dependencies
  await stage.runNpm('install', [spec], allowScripts)
  // Only a registry spec contains the name. For other specs, it is read from the manifest that npm updated.
  const after = Object.entries(stage.manifest.dependencies).filter(([, saved]) => !getLinkTarget(saved))
  const match =
    after.find(([name, saved]) => spec === name || spec.startsWith(`${name}@`) || spec === saved) ??
    after.find(([name, saved]) => before[name] !== saved)
  if (match) return match[0]
  throw new CodedError('ALREADY_ADDED', `${spec} is already installed. "dsh plugin update" fetches it again.`)
}

/** Copies the tarball into the profile, because npm rereads it later, when `path` may be deleted or rebuilt. */
function storeTarball({ dir }: Stage, path: string): string {
  const digest = hash('sha256', readFileSync(path)).slice(0, 12)
  const storedPath = `tarballs/${digest}-${basename(path).replaceAll(/[^\w.-]/g, '_')}`
  mkdirSync(join(dir, 'tarballs'), { recursive: true })
  cpSync(path, join(dir, storedPath), { dereference: true })
  return `file:${storedPath}`
}

async function linkDirectory(stage: Stage, directory: string, allowScripts: boolean): Promise<string> {
  const manifest = readManifest(directory)
  if (!manifest) throw new CodedError('NOT_A_PACKAGE', `${directory} is not a package: it has no package.json.`)
  const { name } = manifest
  if (typeof name !== 'string' || !PACKAGE_NAME.test(name)) {
    throw new CodedError('NOT_A_PACKAGE', `${join(directory, 'package.json')} needs a "name", such as "dsh-my-bundle".`)
  }
  const installed = stage.manifest.dependencies[name]
  if (installed && !getLinkTarget(installed)) await stage.runNpm('uninstall', [name])
  const required = Object.entries(manifest.dependencies ?? {}).filter(([dependency]) => !isAlwaysBuiltin(dependency))
  await installDependencies(stage, directory, Object.fromEntries(required), allowScripts)
  stage.linkPackage(name, directory)
  return name
}

/** Installs missing `dependencies` in `directory`: Node resolves a linked package's imports from its real path. */
async function installDependencies(
  stage: Stage,
  directory: string,
  dependencies: Record<string, string>,
  allowScripts: boolean,
) {
  const resolver = createRequire(join(directory, 'package.json')).resolve
  const missing = Object.keys(dependencies).filter(
    (name) => !resolver.paths(name)?.some((path) => existsSync(join(path, name))),
  )
  if (!missing.length) return
  const modules = join(directory, 'node_modules')
  if (existsSync(modules) || Object.values(dependencies).some((spec) => /^(file|link|workspace):/.test(spec))) {
    throw new CodedError('NOT_INSTALLED', `${directory} lacks ${missing.join(', ')}. Install its dependencies first.`)
  }
  printNotice(`installing ${missing.join(', ')} in ${modules}`)
  // In `directory` itself, npm would also resolve the development dependencies and write a lockfile.
  const tempDirectory = mkdtempSync(join(stage.dir, 'dependencies-'))
  writeManifest(tempDirectory, { dependencies })
  await runNpm(tempDirectory, 'install', [], { scripts: allowScripts, signal: stage.target.signal })
  cpSync(join(tempDirectory, 'node_modules'), modules, { recursive: true, verbatimSymlinks: true })
}
