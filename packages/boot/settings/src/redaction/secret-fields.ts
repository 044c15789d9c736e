import { isRecord } from '@dsh/util'
import type { Section, SettingsDescription } from '../definition.ts'
import { applyOp, getValueAtPath } from '../section.ts'

/** The part of a schemastery schema that locates its secret fields. */
interface Node {
  meta?: { role?: string }
  dict?: Record<string, Node>
  inner?: Node
  list?: Node[]
  type?: string
}

/** The description without the values of its secret fields. */
export function omitSecrets(description: SettingsDescription): SettingsDescription {
  const { value, base, user } = description
  const schema = description.schema as Node
  const stripSecrets = (layer: unknown): unknown => findSecretPaths(schema, layer).reduce(removePath, layer)
  const paths = new Map(findSecretPaths(schema, value).map((path) => [JSON.stringify(path), path]))
  return {
    ...description,
    value: stripSecrets(value),
    base: stripSecrets(base) as object | undefined,
    user: stripSecrets(user) as Section | undefined,
    secrets: [...paths.values()].map((path) => ({ path, set: Boolean(getValueAtPath(value, path)) })),
  }
}

function findSecretPaths(node: Node, value: unknown, path: string[] = []): string[][] {
  const { meta, dict = {}, inner, list = [], type } = node
  if (meta?.role === 'secret') return [path]
  // A schema may be recursive, so the depth of `value` bounds the search.
  if (value === undefined || value === null) return []
  const findChildPaths = (child: Node, key: string): string[][] =>
    findSecretPaths(child, getValueAtPath(value, [key]), [...path, key])
  if (type === 'tuple') return list.flatMap((child, index) => findChildPaths(child, String(index)))
  if (inner && (type === 'array' || type === 'dict'))
    return Object.keys(value).flatMap((key) => findChildPaths(inner, key))
  // Any member of a union may be the one that applies.
  const members = inner ? [inner] : list
  return [
    ...Object.entries(dict).flatMap(([key, child]) => findChildPaths(child, key)),
    ...members.flatMap((member) => findSecretPaths(member, value, path)),
  ]
}

function removePath(target: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return undefined
  if (Array.isArray(target)) return target.map((item, index) => (String(index) === key ? removePath(item, rest) : item))
  if (!isRecord(target)) return target
  return applyOp(target, { op: 'set', path: [key], value: removePath(getValueAtPath(target, [key]), rest) })
}
