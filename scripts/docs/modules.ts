import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Schema } from '../../apps/cli/src/schema-fields.ts'
import {
  composeLayers,
  walkRows,
  type Layer,
  type Row,
  normalizeInject,
  type YamlFile,
} from '../../packages/boot/boot/src/index.ts'
import { toJsonSchema } from '../../packages/boot/settings/src/index.ts'
import { findCaptures, findReachableSources, type Source, getSource } from './source.ts'

export interface BuiltinPlugin {
  name?: string
  inject?: string[]
  Config?: object
  apply?: unknown
}

/** A built-in module, or a part of the web client. */
export interface Unit {
  name: string
  /** The unit's source files. Files reachable from its package's root export belong to the root module. */
  sources: Source[]
  provides: string[]
  /** Required services. */
  injects: string[]
  /** Optional services. */
  uses: string[]
}

export interface Module extends Unit {
  /** Undefined for a module that exports no plugin. */
  plugin?: BuiltinPlugin
  config?: Schema
  /** The rows that mount the module, as their bundle defines them. */
  rows: Row[]
}

export const getLayers = (bundles: Record<string, YamlFile[]>, names: string[]): Layer[] =>
  [...new Set(names)].flatMap((name) => bundles[name]!.map((patch) => ({ name, kind: 'bundle' as const, patch })))

export const listSources = (directory: string): Source[] =>
  readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .sort()
    .map((file) => getSource(join(directory, file)))

/** Imports every built-in module and parses its source files. */
export async function readModules(
  files: Record<string, string>,
  bundles: Record<string, YamlFile[]>,
): Promise<Module[]> {
  const entries = Object.entries(files).filter(([, file]) => file.endsWith('.ts'))
  const roots = new Set(entries.map(([, file]) => file))
  const rows = Object.keys(bundles).flatMap((bundle) =>
    [...walkRows(composeLayers(getLayers(bundles, ['@dsh/base', bundle])).rows)].filter(
      ({ layers }) => layers[0] === bundle,
    ),
  )
  const classes = entries.flatMap(([, file]) => findReachableSources(file, roots)).flatMap((source) => source.classes)

  const modules = entries
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(async ([name, file]): Promise<Module> => {
      const exports = (await import(pathToFileURL(file).href)) as BuiltinPlugin & { default?: BuiltinPlugin }
      const plugin = exports.default ?? (exports.apply ? exports : undefined)
      const root = files[name.split('/', 2).join('/')]
      const shared = root && root !== file ? findReachableSources(root, roots).map((source) => source.file) : []
      const sources = findReachableSources(file, new Set([...roots, ...shared]))
      const unit = createUnit(name, sources, classes, typeof plugin === 'function' ? [(plugin as () => void).name] : [])
      const moduleRows = rows.filter(({ fields }) => fields.name === name)
      const injects = [plugin, ...moduleRows.map(({ fields }) => fields)].flatMap((from) =>
        Object.keys(normalizeInject(from?.inject)),
      )
      const config = plugin?.Config && addDescriptions(toJsonSchema(plugin.Config), sources)
      return {
        ...unit,
        provides: plugin ? unit.provides : [],
        injects: [...new Set(injects)],
        plugin,
        config,
        rows: moduleRows,
      }
    })
  return Promise.all(modules)
}

/** A unit provides the services of the classes in `mounted`, and of those that its code instantiates or mounts. */
export function createUnit(name: string, sources: Source[], classes: Source['classes'], mounted: string[]): Unit {
  const text = sources.map((source) => source.text).join('\n')
  const allClasses = [...sources.flatMap((source) => source.classes), ...classes]
  const getServiceKeys = (className: string | undefined): string[] => {
    const match = allClasses.find((candidate) => candidate.name === className)
    return match?.key ? [match.key] : match ? getServiceKeys(match.parent) : []
  }
  const findListedNames = (pattern: RegExp) =>
    findCaptures(text, pattern).flatMap((list) => findCaptures(list, /'(\w+)'/g))
  const instantiated = [...mounted, ...findCaptures(text, /(?:\bnew |\.plugin\()([A-Z]\w*)/g)]
  return {
    name,
    sources,
    provides: [...new Set([...findCaptures(text, /\.provide\('(\w+)'/g), ...instantiated.flatMap(getServiceKeys)])],
    injects: findListedNames(/\binject(?: =|:) \[([^\]]*)\]/g),
    uses: [...findCaptures(text, /[cC]tx\.get\('(\w+)'/g), ...findListedNames(/\.inject\(\[([^\]]*)\]/g)],
  }
}

/** Sets each property's `description` from its doc comment in `sources`. */
function addDescriptions(schema: Schema, sources: Source[]): Schema {
  return JSON.parse(JSON.stringify(schema), (key, value: Record<string, Schema>) => {
    if (key === '$schema') return undefined
    if (key !== 'properties') return value
    for (const [name, field] of Object.entries(value)) {
      field.description ??= sources.find(({ keyDocs }) => keyDocs.has(name))?.keyDocs.get(name)
    }
    return value
  }) as Schema
}
