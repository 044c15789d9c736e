import type { toJsonSchema } from '@dsh/settings'

export type Schema = ReturnType<typeof toJsonSchema>

/** One key of a config or of a tool's arguments. */
export interface Field {
  /** Such as `routes.<name>` or `servers[].url`. */
  path: string
  type: string
  required: boolean
  schema: Schema
}

/** Lists the fields of `schema` recursively, in pre-order. */
export function listFields(schema: Schema, path = ''): Field[] {
  const joinPath = (key: string) => (path ? `${path}.${key}` : key)
  const directFields = Object.entries(schema.properties ?? {}).flatMap(([key, value]) => {
    const field = toSchema(value)
    const required = schema.required?.includes(key) ?? false
    return [
      { path: joinPath(key), type: formatType(field), required, schema: field },
      ...listFields(field, joinPath(key)),
    ]
  })
  return [
    ...directFields,
    ...(schema.items ? listFields(toSchema(schema.items), `${path}[]`) : []),
    ...(schema.additionalProperties ? listFields(toSchema(schema.additionalProperties), joinPath('<name>')) : []),
    ...getUnionMembers(schema).flatMap((member) => listFields(member, path)),
  ]
}

export function formatType(schema: Schema): string {
  const { type, items, additionalProperties } = schema
  const values = schema.enum ?? (schema.const === undefined ? [] : [schema.const])
  const alternatives = [...values.map((value) => JSON.stringify(value)), ...getUnionMembers(schema).map(formatType)]
  if (alternatives.length) return [...new Set(alternatives)].join(' | ')
  if (type === 'array') return `list of ${formatType(toSchema(items))}`
  if (additionalProperties && !schema.properties) return `map of ${formatType(toSchema(additionalProperties))}`
  const bounds = [
    ['>', schema.exclusiveMinimum],
    ['≥', schema.minimum],
    ['≤', schema.maximum],
  ].filter(([, bound]) => typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER)
  return [[type ?? 'any'].flat().join(' | '), ...bounds.flat()].join(' ')
}

const getUnionMembers = ({ anyOf, oneOf }: Schema): Schema[] => (anyOf ?? oneOf ?? []).map(toSchema)
const toSchema = (value: unknown): Schema => (typeof value === 'object' && value ? (value as Schema) : {})
