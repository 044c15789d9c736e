import { isDeepStrictEqual } from 'node:util'
import { ConfigError, readText, readYaml, type YamlFile } from '@dsh/boot'
import { replaceFile } from '@dsh/files'
import { isRecord } from '@dsh/util'
import type { Document } from 'yaml'
import type { Section, SettingsOp } from './definition.ts'
import { applyOp } from './section.ts'

export interface Mapping extends YamlFile {
  value: Section
}

/** Reads a YAML mapping. A missing or empty file is an empty mapping. */
export async function readMapping(file: string): Promise<Mapping> {
  const { value = {}, lines } = (await readYaml(file).catch(rethrowRedacted)) ?? {}
  if (isRecord(value)) return { file, value, lines }
  throw new ConfigError({
    location: file,
    message: 'it must contain "name: value" entries, with a space after each colon',
  })
}

/** The parser's message quotes a value that starts with `*` or `!`, which may be a secret. */
function rethrowRedacted(error: unknown): never {
  if (!(error instanceof ConfigError)) throw error
  const redacted = error.diagnostics.map(({ location, message, fix }) => ({
    location,
    message: message.replace(
      /(Unresolved (?:alias|tag)|Could not resolve tag).*/,
      'a value that starts with * or ! needs quotes',
    ),
    fix,
  }))
  throw new ConfigError(...redacted)
}

/** Applies `ops` to a YAML file, preserving comments and order. The caller must hold the lock of `file`. */
export async function editMapping(file: string, ops: readonly SettingsOp[]): Promise<void> {
  const { isCollection, isNode, isSeq, parseDocument } = await import('yaml')
  const document = parseDocument(readText(file) ?? '', { merge: true })
  if (!isCollection(document.contents)) document.contents = document.createNode({}) as never
  const expected = ops.reduce((value: unknown, op) => applyOp(value, op), document.toJS())
  for (const op of ops) {
    // An empty entry such as `name:` is a scalar, which `setIn` cannot traverse.
    const scalarDepth = op.path.findIndex(
      (_, depth) => depth > 0 && !isCollection(document.getIn(op.path.slice(0, depth))),
    )
    if (op.op === 'unset') {
      if (scalarDepth < 0) document.deleteIn(op.path)
      continue
    }
    if (scalarDepth > 0) document.setIn(op.path.slice(0, scalarDepth), document.createNode({}))
    const previous = document.getIn(op.path)
    if (isSeq(previous) && Array.isArray(op.value)) {
      // Reuse the nodes of unchanged items to preserve their comments.
      const unused = previous.items.filter(isNode)
      previous.items = op.value.map((item: unknown) => {
        const index = unused.findIndex((node) => isDeepStrictEqual(node.toJS(document), item))
        return index < 0 ? document.createNode(item) : unused.splice(index, 1)[0]
      })
    } else document.setIn(op.path, op.value)
  }
  if (!hasExpectedValue(document, expected)) {
    const message = 'this entry shares values with another through & or *, so change it in the file'
    throw new ConfigError({ location: file, message })
  }
  replaceFile(file, document.toString({ lineWidth: 0, collectionStyle: 'block' }))
}

/** An edit through an alias would drop the aliased values, and an edit of an anchor would change other entries. */
function hasExpectedValue(document: Document, expected: unknown): boolean {
  try {
    return isDeepStrictEqual(document.toJS(), expected)
  } catch {
    // The edit removed the anchor of an alias.
    return false
  }
}
