import { readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { type ESTree, parseSync, Visitor } from 'rolldown/utils'

/** A member of `Context`, `Events` or `SlotMap`. */
export interface Declaration {
  name: string
  file: string
  /** A key's type, or an event's parameters and result. */
  signature: string
  doc: string
}

/** The result of statically analysing one source file. */
export interface Source {
  file: string
  text: string
  /** The files that it imports values from, by a relative path. */
  imports: string[]
  keys: Declaration[]
  events: Declaration[]
  slots: Declaration[]
  /** `key` is the service that its constructor publishes. */
  classes: { name: string; parent?: string; key?: string }[]
  /** The doc comment of each key of a zod object, by the key's name. */
  keyDocs: Map<string, string>
  /** The tools whose name is a literal. */
  tools: { name: string; description?: string }[]
}

const cache = new Map<string, Source>()

export function getSource(file: string): Source {
  if (!cache.has(file)) cache.set(file, parseSource(file))
  return cache.get(file)!
}

/** Returns `entry` and its transitive relative imports, stopping at the files in `excluded`. */
export function findReachableSources(entry: string, excluded: ReadonlySet<string>): Source[] {
  const files = new Set([entry])
  for (const file of files) for (const next of getSource(file).imports) if (!excluded.has(next)) files.add(next)
  return [...files].map(getSource)
}

/** The first group of each match. */
export const findCaptures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, group]) => group!)

function parseSource(file: string): Source {
  const text = readFileSync(file, 'utf8')
  const { program, comments } = parseSync(file, text)
  const source: Source = {
    file,
    text,
    imports: [],
    keys: [],
    events: [],
    slots: [],
    classes: [],
    keyDocs: new Map(),
    tools: [],
  }
  const getText = ({ start, end }: ESTree.Span) => text.slice(start, end)
  const getName = (key: ESTree.Span) => getText(key).replaceAll("'", '')
  const getDocComment = ({ start }: ESTree.Span): string => {
    const comment = comments.findLast(({ end }) => end <= start)
    const isAdjacent = comment?.value.startsWith('*') && !text.slice(comment.end, start).trim()
    return isAdjacent
      ? comment!.value
          .replaceAll(/^\s*\*/gm, '')
          .replaceAll(/\s+/g, ' ')
          .trim()
      : ''
  }
  const getMembers = ({ body }: ESTree.TSInterfaceDeclaration): Declaration[] =>
    body.body.flatMap((member) => {
      if (!('key' in member)) return []
      const signature = collapseWhitespace(text.slice(member.key.end, member.end).replace(/^\??:/, ''))
      return { name: getName(member.key), file, signature, doc: getDocComment(member) }
    })
  const recordImport = (from: ESTree.Expression | null, kind?: string) => {
    const path = from?.type === 'Literal' ? String(from.value) : ''
    if (kind !== 'type' && /^\..*\.tsx?$/.test(path)) source.imports.push(resolve(dirname(file), path))
  }

  new Visitor({
    ImportDeclaration: (node) => recordImport(node.source, node.importKind),
    ImportExpression: (node) => recordImport(node.source),
    ExportAllDeclaration: (node) => recordImport(node.source, node.exportKind),
    ExportNamedDeclaration: (node) => recordImport(node.source, node.exportKind),
    TSModuleDeclaration({ id, body }) {
      if (getName(id) !== 'cordis') return
      for (const node of body?.body ?? []) {
        if (node.type !== 'TSInterfaceDeclaration') continue
        const list = { Context: source.keys, Events: source.events }[node.id.name]
        list?.push(...getMembers(node))
      }
    },
    TSInterfaceDeclaration(node) {
      if (node.id.name === 'SlotMap') source.slots.push(...getMembers(node))
    },
    ClassDeclaration(node) {
      const [key] = findCaptures(getText(node), /\bsuper\(\w+, '([\w.]+)'/g)
      if (node.id)
        source.classes.push({ name: node.id.name, parent: node.superClass ? getText(node.superClass) : undefined, key })
    },
    CallExpression({ callee, arguments: [first] }) {
      if (first?.type !== 'ObjectExpression') return
      const properties = first.properties.filter((property) => property.type === 'Property')
      const getLiteralProperty = (name: string) => {
        const value = properties.find(({ key }) => getName(key) === name)?.value
        return value?.type === 'Literal' ? String(value.value) : undefined
      }
      const name = getLiteralProperty('name')
      if (name && /(create|define)Tool$|tools\.register$/.test(getText(callee)))
        source.tools.push({ name, description: getLiteralProperty('description') })
      if (!/(\.(strictO|looseO|o)bject|\.extend)$/.test(getText(callee))) return
      for (const property of properties)
        if (getDocComment(property)) source.keyDocs.set(getName(property.key), getDocComment(property))
    },
  }).visit(program)
  return source
}

const collapseWhitespace = (code: string): string =>
  code
    .replaceAll(/\/\*.*?\*\//gs, '')
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/(?<=\() |, (?=\))/g, '')
    .trim()
