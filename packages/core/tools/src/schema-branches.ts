import { isRawInteger, isRecord } from '@dsh/util'

export type JsonSchema = Record<string, unknown>

const toList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
export const getProperties = ({ properties }: JsonSchema): JsonSchema => (isRecord(properties) ? properties : {})
export const isRequired = ({ required }: JsonSchema, key: string): boolean => toList(required).includes(key)

/** Expands `schema` to its alternatives, with `$ref` and `allOf` merged in. An unreadable part allows any value. */
export function getBranches(schema: unknown, root: JsonSchema): JsonSchema[] {
  // Each node is expanded once, which bounds the work for a cyclic or heavily shared `$ref`.
  const visited = new Set<unknown>()
  function expandNode(node: unknown): JsonSchema[] {
    if (!isRecord(node) || visited.has(node)) return [{}]
    visited.add(node)
    const { $ref, allOf, anyOf, oneOf, ...keywords } = node
    const target = typeof $ref === 'string' ? [resolveSchemaPointer($ref, root)] : []
    const parts = [...target, ...toList(allOf)].map(expandNode)
    const base = parts.flatMap((part) => (part.length === 1 ? part : [])).reduce(mergeSchemas, keywords)
    const alternatives = [...parts.filter((part) => part.length > 1), ...toList(anyOf ?? oneOf).map(expandNode)].flat()
    return alternatives.length ? alternatives.map((alternative) => mergeSchemas(base, alternative)) : [base]
  }
  return expandNode(schema)
}

/** Whether `branch` allows some value of the JSON type `type`. `integer` counts as `number`. */
export function allowsType(branch: JsonSchema, type: string): boolean {
  if (type === 'null' && branch.nullable === true) return true
  if (branch.type !== undefined)
    return [branch.type].flat().some((name) => (name === 'integer' ? 'number' : name) === type)
  const values = 'const' in branch ? [branch.const] : branch.enum
  return !Array.isArray(values) || values.some((value) => getJsonType(value) === type)
}

/** Resolves a `$ref` within `root`, such as `#/$defs/Item`. */
export function resolveSchemaPointer(pointer: string, root: JsonSchema): JsonSchema | undefined {
  const [start, ...keys] = pointer.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
  const getChild = (node: unknown, key: string): unknown =>
    typeof node === 'object' && node && Object.hasOwn(node, key) ? (node as JsonSchema)[key] : undefined
  const target = start === '#' ? keys.reduce(getChild, root) : undefined
  return isRecord(target) ? target : undefined
}

function mergeSchemas(first: JsonSchema, second: JsonSchema): JsonSchema {
  const merged: JsonSchema = { ...first, ...second, required: [...toList(first.required), ...toList(second.required)] }
  if (merged.properties) merged.properties = { ...getProperties(first), ...getProperties(second) }
  return merged
}

function getJsonType(value: unknown): string {
  if (value === null) return 'null'
  if (isRawInteger(value)) return 'number'
  return Array.isArray(value) ? 'array' : typeof value
}
