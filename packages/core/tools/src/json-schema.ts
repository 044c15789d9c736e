import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '@dsh/util'

/** The JSON Schema subset supported in `output.schema` of a tool that does not use zod. */
interface Schema {
  type?: string
  oneOf?: Schema[]
  properties?: Record<string, Schema>
  required?: string[]
  additionalProperties?: boolean
  items?: Schema
  enum?: unknown[]
  const?: unknown
}

const TYPE_PREDICATES: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  null: (value) => value === null,
  array: Array.isArray,
  object: isRecord,
}

const VALIDATION_KEYWORDS = [
  'type',
  'oneOf',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'enum',
  'const',
]
const ANNOTATIONS = ['description', 'title', 'default', 'examples']

/** Describes the first feature of `schema` that `findSchemaMismatch` would not enforce. */
export function findUnsupportedFeature(schema: unknown): string | undefined {
  if (!isRecord(schema)) return 'a schema that is not an object'
  const keyword = Object.keys(schema).find((key) => !VALIDATION_KEYWORDS.includes(key) && !ANNOTATIONS.includes(key))
  if (keyword) return `the keyword "${keyword}"`
  const { type, oneOf = [], properties = {}, items, additionalProperties = true } = schema as Schema
  if (type !== undefined && !(typeof type === 'string' && Object.hasOwn(TYPE_PREDICATES, type)))
    return `the type ${JSON.stringify(type)}`
  if (typeof additionalProperties !== 'boolean') return 'a schema in additionalProperties'
  return [...oneOf, ...Object.values(properties), ...(items ? [items] : [])].map(findUnsupportedFeature).find(Boolean)
}

/** Describes the first violation of `schema` in `value`, if any. */
export function findSchemaMismatch(schema: Schema, value: unknown, path = 'value'): string | undefined {
  const allowed = 'const' in schema ? [schema.const] : schema.enum
  if (schema.type && !TYPE_PREDICATES[schema.type]!(value)) return `${path} must be of type ${schema.type}`
  if (allowed && !allowed.some((item) => isDeepStrictEqual(item, value)))
    return `${path} must be one of ${JSON.stringify(allowed)}`
  if (schema.oneOf && schema.oneOf.filter((branch) => !findSchemaMismatch(branch, value)).length !== 1) {
    return `${path} must match exactly one oneOf branch`
  }
  if (Array.isArray(value)) {
    return value.map((item, index) => findSchemaMismatch(schema.items ?? {}, item, `${path}[${index}]`)).find(Boolean)
  }
  return isRecord(value) ? findObjectMismatch(schema, value, path) : undefined
}

function findObjectMismatch(schema: Schema, value: Record<string, unknown>, path: string): string | undefined {
  const { properties = {}, required = [], additionalProperties = true } = schema
  const missing = required.find((key) => !Object.hasOwn(value, key))
  if (missing !== undefined) return `${path}.${missing} is required`
  return Object.entries(value)
    .map(([key, item]) => {
      if (Object.hasOwn(properties, key)) return findSchemaMismatch(properties[key]!, item, `${path}.${key}`)
      return additionalProperties ? undefined : `${path}.${key} is not allowed`
    })
    .find(Boolean)
}
