// Generates the API catalog that `ctx.cordisInspect` serves, from the SDK's type declarations.
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { type ESTree, parseSync } from 'rolldown/utils'
import type { Catalog, CatalogDeclaration } from '../packages/feature/extensions/src/catalog.ts'
import { listSources } from './docs/modules.ts'
import { findCaptures, type Source, getSource } from './docs/source.ts'

/** The standard exports of every plugin, which are not API for other plugins. */
const PLUGIN_EXPORTS = new Set(['apply', 'name', 'inject', 'Config'])

export function writeCatalog(sdk: string, file: string): void {
  const root = join(sdk, 'types')
  const all = listSources(root)
  const host = all.filter((source) => !/^client\b|\btestkit\b|\bsrc.client\b/.test(relative(root, source.file)))
  const exporters = findExporters(sdk)
  const catalog: Catalog = {
    services: host.flatMap(({ keys }) => keys.map(normalizeDeclaration)),
    events: host.flatMap(({ events }) => events.map(normalizeDeclaration)),
    slots: all.flatMap(({ slots }) => slots.map(normalizeDeclaration)),
    types: host.flatMap((source) =>
      extractTypes(source).flatMap(({ name, text, isValue }) => {
        const module = exporters.get(source.file)?.(name)
        return isValue && !module ? [] : { name, text, module }
      }),
    ),
  }
  const tempPath = `${file}.${process.pid}.tmp`
  writeFileSync(tempPath, JSON.stringify(catalog))
  renameSync(tempPath, file)
}

const normalizeDeclaration = ({ name, signature, doc }: CatalogDeclaration): CatalogDeclaration => ({
  name,
  signature: signature.replace(/;$/, ''),
  doc: doc.replace(/@(core|seam)\b/, '').trim(),
})

/** Maps each file to a function that returns the package whose root entry exports a given name from that file. */
function findExporters(sdk: string): Map<string, (name: string) => string | undefined> {
  const { paths } = JSON.parse(readFileSync(join(sdk, 'tsconfig.host.json'), 'utf8')).compilerOptions as {
    paths: Record<string, [string]>
  }
  const exporters = new Map<string, (name: string) => string | undefined>()
  for (const [specifier, [path]] of Object.entries(paths).filter(([name]) => name.split('/').length === 2)) {
    const entry = join(sdk, path)
    exporters.set(entry, () => specifier)
    for (const [, list, from] of getSource(entry).text.matchAll(/^export (?:type )?(\*|\{.*\}) from '(\..*)\.ts'/gm)) {
      const file = resolve(dirname(entry), `${from}.d.ts`)
      const earlier = exporters.get(file)
      const exportsName = (name: string) => list === '*' || findCaptures(list!, /(\w+)/g).includes(name)
      exporters.set(file, (name) => (exportsName(name) ? specifier : earlier?.(name)))
    }
  }
  return exporters
}

function extractTypes({ file, text }: Source): { name: string; text: string; isValue: boolean }[] {
  const { body } = parseSync(file, text).program
  return body.flatMap((statement, index) => {
    const node = 'declaration' in statement ? statement.declaration : statement
    const name = node && getDeclarationName(node)
    if (!name || PLUGIN_EXPORTS.has(name)) return []
    // Start at the end of the previous statement, to include the doc comment.
    const fullText = text.slice(body[index - 1]?.end ?? 0, statement.end)
    const isValue = node.type === 'TSDeclareFunction' || node.type === 'VariableDeclaration'
    return { name, isValue, text: simplifyDeclaration(fullText) }
  })
}

function getDeclarationName(node: ESTree.Node): string | undefined {
  if (node.type === 'TSModuleDeclaration') return undefined
  const named = node.type === 'VariableDeclaration' ? node.declarations[0]! : node
  return 'id' in named && named.id?.type === 'Identifier' ? named.id.name : undefined
}

const simplifyDeclaration = (text: string): string =>
  text
    .replaceAll(/^(?: +\/\*\*(?:(?!\*\/)[^])*\*\/\n)? +private .*\n/gm, '')
    .replaceAll(/^(export )?(default )?(declare )?/gm, '')
    .replaceAll('    ', '  ')
    .trim()
