import { findSchemaMismatch } from '@dsh/tools'
import { isRecord } from '@dsh/util'

/** A node of `defineTool`'s schema language. It comes from plain JavaScript, so every key is checked. */
export type SchemaNode = Record<string, unknown>

type JsonSchema = Record<string, unknown>

const ANNOTATIONS = ['description', 'title', 'default', 'examples']
const SCALAR_KEYS = ['enum', 'const']
const KEYS_BY_TYPE = new Map<unknown, string[]>([
  ['string', SCALAR_KEYS],
  ['number', SCALAR_KEYS],
  ['integer', SCALAR_KEYS],
  ['boolean', SCALAR_KEYS],
  ['null', SCALAR_KEYS],
  ['array', ['items']],
  ['object', ['properties', 'additionalProperties']],
  ['json', []],
  [undefined, ['oneOf']],
])

/** Compiles `node` to JSON Schema. Invalid input throws a `TypeError` whose message starts with `path`. */
export function compileNode(node: unknown, path: string): JsonSchema {
  if (!isRecord(node)) throw new TypeError(`${path} must be an object.`)
  const keys = KEYS_BY_TYPE.get(node.type)
  if (!keys) throw new TypeError(`${path} has the unknown type ${JSON.stringify(node.type)}.`)
  const schema = Object.fromEntries(Object.entries(node).filter(([, value]) => value !== undefined))
  const unknownKey = Object.keys(schema).find((key) => !['type', ...keys, ...ANNOTATIONS].includes(key))
  if (unknownKey) throw new TypeError(`${path} cannot have the key "${unknownKey}".`)

  switch (node.type) {
    case undefined:
      return { ...schema, oneOf: compileBranches(node.oneOf, path) }
    case 'json':
      delete schema.type
      return schema
    case 'array':
      return node.items === undefined ? schema : { ...schema, items: compileNode(node.items, `${path}.items`) }
    case 'object':
      if (typeof node.additionalProperties !== 'boolean')
        throw new TypeError(`${path} must set additionalProperties to true or false.`)
      return node.properties ? { ...schema, ...compileMap(node.properties, `${path}.properties`) } : schema
    default:
      checkLiterals(schema, path)
      return schema
  }
}

/** Compiles `map`, whose nodes may set `required`, to the `properties` and `required` of an object schema. */
export function compileMap(
  map: unknown,
  path: string,
): { properties: Record<string, JsonSchema>; required?: string[] } {
  if (!isRecord(map)) throw new TypeError(`${path} must be an object.`)
  const required: string[] = []
  const entries = Object.entries(map).map(([name, entry]) => {
    if (!isRecord(entry) || entry.required === undefined) return [name, compileNode(entry, `${path}.${name}`)] as const
    if (entry.required !== true) throw new TypeError(`${path}.${name}.required must be true, or be omitted.`)
    required.push(name)
    return [name, compileNode({ ...entry, required: undefined }, `${path}.${name}`)] as const
  })
  return { properties: Object.fromEntries(entries), ...(required.length && { required }) }
}

function compileBranches(branches: unknown, path: string): JsonSchema[] {
  if (!Array.isArray(branches) || branches.length < 2)
    throw new TypeError(`${path} needs a type, or oneOf with two or more nodes.`)
  return branches.map((branch, index) => compileNode(branch, `${path}.oneOf[${index}]`))
}

function checkLiterals(schema: JsonSchema, path: string): void {
  const { type, enum: enumValues = [] } = schema as { type: string; enum?: unknown }
  if (!Array.isArray(enumValues)) throw new TypeError(`${path}.enum must be an array.`)
  const literals: unknown[] = 'const' in schema ? [...enumValues, schema.const] : enumValues
  if (literals.some((literal) => findSchemaMismatch({ type }, literal)))
    throw new TypeError(`${path} allows a value that is not of type ${type}.`)
}
