import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, isAbsolute, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { getErrorCode, isRecord, getErrorMessage } from '@dsh/util'
import { ConfigError, formatLocation, suggestName } from './config-error.ts'
import type { Fields, Row } from './row.ts'
import type { StandardSchema } from './schema.ts'

/** Importers of the built-in modules, by specifier. */
export type BuiltinModules = Readonly<Record<string, () => Promise<unknown>>>

const DSH_NAME = /^@(deepseek-ai|dsh)\//
export const COMPATIBILITY_HINT =
  "dsh's docs/compatibility.md lists what it offers. Update or remove the bundle, or disable the row."

/** The normalized form of a function, class or object plugin. */
export interface PluginParts {
  name?: string
  inject?: Fields['inject']
  Config?: StandardSchema
  apply: (...args: never[]) => unknown
}

/** The built-in module that lets external plugins import dsh's modules. It loads only for external plugins. */
interface Compat {
  exposeModules(): void
  getBuiltinPlugin(name: string): string | undefined
}

const loadCompat = async (builtinModules: BuiltinModules) =>
  (await builtinModules['@dsh/compat']?.()) as Compat | undefined

/** Imports a row's plugin: a built-in module, a file, or a package resolved from the profile in `dir` or the patch. */
export async function importPlugin(row: Row, builtinModules: BuiltinModules, dir: string): Promise<PluginParts> {
  const name = row.fields.name!
  const createRowError = (message: string, fix: string, cause?: unknown) =>
    new ConfigError({ location: formatLocation(row.fieldLocations.name!), row: row.fields.id, message, fix, cause })

  let module: unknown
  try {
    module = await (Object.hasOwn(builtinModules, name)
      ? builtinModules[name]!()
      : importExternalPlugin(row, builtinModules, dir))
  } catch (cause) {
    const missingImport = describeMissingImport(getErrorMessage(cause))
    if (missingImport)
      throw createRowError(`${describeOwner(row) ?? `"${name}"`} imports ${missingImport}`, COMPATIBILITY_HINT, cause)
    throw createRowError(
      `cannot load "${name}": ${getErrorMessage(cause)}`,
      'Fix the plugin, or disable the row.',
      cause,
    )
  }
  if (!module) {
    const fix = `Install the package in ${dir}, or give a file's path from the patch, starting with "./".`
    if (DSH_NAME.test(name) && describeOwner(row))
      throw createRowError(`${describeOwner(row)} mounts "${name}", which dsh lacks`, COMPATIBILITY_HINT)
    throw createRowError(`cannot find the module "${name}"`, suggestName(name, Object.keys(builtinModules)) ?? fix)
  }

  const plugin = ((module as { default?: unknown }).default ?? module) as PluginParts
  const apply: unknown = typeof plugin === 'function' ? plugin : plugin.apply
  if (typeof apply !== 'function') {
    throw createRowError(
      `"${name}" is not a plugin`,
      'Export apply(ctx, config), or a function or class as the default.',
    )
  }
  return { name: plugin.name, inject: plugin.inject, Config: plugin.Config, apply: apply as PluginParts['apply'] }
}

async function importExternalPlugin(row: Row, builtinModules: BuiltinModules, dir: string): Promise<unknown> {
  const name = row.fields.name!
  const compat = await loadCompat(builtinModules)
  const builtinName = compat?.getBuiltinPlugin(name)
  if (builtinName) return builtinModules[builtinName]!()
  const url = await findModule(name, [join(dir, 'package.json'), row.location.source.file])
  if (!url) return undefined
  compat?.exposeModules()
  return import(/* @vite-ignore */ url)
}

/** Creates a `require` for the profile directory `dir` that also resolves the built-in modules. */
export async function createProfileRequire(builtinModules: BuiltinModules, dir: string): Promise<NodeJS.Require> {
  const compat = await loadCompat(builtinModules)
  compat?.exposeModules()
  return createRequire(join(dir, 'package.json'))
}

/** Describes the missing dsh module or export, given the `message` of Node's import error. */
function describeMissingImport(message: string): string | undefined {
  const [, module = '', name] = /module '(.+?)' does not provide an export named '(.+?)'/.exec(message) ?? []
  if (DSH_NAME.test(module)) return `"${name}" from "${module}", which does not export it`
  const missing = /^Cannot find (?:package|module) '(.+?)'/.exec(message)?.[1] ?? ''
  return DSH_NAME.test(missing) ? `"${missing}" or a file of it, which dsh lacks and is not installed` : undefined
}

/** Describes the installed bundle that inserted the row, if any. */
export function describeOwner({ layers: [origin], location }: Row): string | undefined {
  return isAbsolute(location.source.file) && !isAbsolute(origin!) ? `the bundle "${origin}"` : undefined
}

/** Imports the export `./<subpath>` of the package that contains a row's plugin, if the package declares it. */
export async function importSubpath(
  row: Row,
  subpath: string,
  builtinModules: BuiltinModules,
  dir: string,
): Promise<unknown> {
  const name = row.fields.name!
  if (Object.hasOwn(builtinModules, name)) return builtinModules[`${/^(@[^/]+\/)?[^/]+/.exec(name)![0]}/${subpath}`]?.()
  const installed = await findPackage(row, builtinModules, dir)
  const target = installed && resolveExport(installed, subpath)
  if (!target) return undefined
  const moduleUrl = await findModule(join(installed.dir, target), [])
  if (!moduleUrl) throw new Error(`${join(installed.dir, 'package.json')} exports ./${subpath}, which does not exist`)
  return import(/* @vite-ignore */ moduleUrl)
}

export interface InstalledPackage {
  name: string
  dir: string
  manifest: { name?: string; exports?: Record<string, unknown>; dsh?: { client?: unknown } }
}

/** Finds the package of a row's plugin. Resolves to `undefined` for a built-in module or a file outside any package. */
export async function findPackage(
  row: Row,
  builtinModules: BuiltinModules,
  dir: string,
): Promise<InstalledPackage | undefined> {
  const name = row.fields.name!
  if (Object.hasOwn(builtinModules, name)) return undefined
  const url = await findModule(name, [join(dir, 'package.json'), row.location.source.file])
  if (!url) return undefined
  for (let path = fileURLToPath(url); path !== dirname(path); path = dirname(path)) {
    const file = join(dirname(path), 'package.json')
    if (!existsSync(file)) continue
    const manifest = JSON.parse(new TextDecoder().decode(readFileSync(file))) as InstalledPackage['manifest']
    if (manifest.name) return { name: manifest.name, dir: dirname(file), manifest }
  }
  return undefined
}

/** Returns the file that a package exports as `./<subpath>`, relative to the package directory. */
export function resolveExport({ manifest }: InstalledPackage, subpath: string): string | undefined {
  let target = manifest.exports?.[`./${subpath}`]
  while (isRecord(target)) target = target.import ?? target.default
  return typeof target === 'string' ? target : undefined
}

async function findModule(name: string, parents: string[]): Promise<string | undefined> {
  if (isAbsolute(name)) return existsSync(name) ? pathToFileURL(name).href : undefined
  // Node can resolve an import only from the importing file, and `require.resolve` misses ESM-only packages.
  const { moduleResolve } = await import('import-meta-resolve')
  for (const parent of parents.filter((path) => isAbsolute(path))) {
    try {
      return moduleResolve(name, pathToFileURL(parent), new Set(['node', 'import'])).href
    } catch (error) {
      if (getErrorCode(error) !== 'ERR_MODULE_NOT_FOUND') throw error
    }
  }
  return undefined
}
