import { resolveSchemaPointer } from '@dsh/tools'
import { isRecord, parseExactJson } from '@dsh/util'

type Schema = Record<string, unknown>

const MAX_DEPTH = 32
const MAX_LENGTH = 32_000
/** Anthropic's rule, which is the strictest. */
const PARAMETER_NAME = /^[\w.-]{1,64}$/
const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']
const COMBINATORS = ['anyOf', 'oneOf', 'allOf']

const isString = (value: unknown): value is string => typeof value === 'string'
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0
const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const mapKeywords = (keys: string[], isValid: (value: unknown) => boolean) => keys.map((key) => [key, isValid] as const)

/** Keywords that are copied unchanged if their value passes the validator. */
const KEYWORD_VALIDATORS = new Map([
  ...mapKeywords(['description', 'title', 'format', '$ref'], isString),
  ...mapKeywords(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], Number.isFinite),
  ...mapKeywords(['minLength', 'maxLength', 'minItems', 'maxItems'], isCount),
  ...mapKeywords(['default', 'const'], () => true),
  ...mapKeywords(['enum'], (value) => asArray(value).length > 0),
  ...mapKeywords(['pattern'], isPattern),
])

/**
 * Converts a tool's input schema to one that providers accept, because a rejected schema fails every request. Dropped
 * keywords only loosen the schema, and the server validates the arguments itself. Throws if it cannot be converted.
 */
export function repairSchema(input: unknown): Schema {
  const root = repairNode(input, 0)
  const schema = flattenSchema(root)
  if (![schema.type ?? 'object'].flat().includes('object')) throw new Error('its parameters are not an object')
  const properties = (schema.properties ?? {}) as Schema
  const invalidName = Object.keys(properties).find((name) => !PARAMETER_NAME.test(name))
  if (invalidName !== undefined) throw new Error(`providers reject the parameter name "${invalidName}"`)

  const { enum: _enum, const: _const, ...rest } = schema
  const repaired = { ...rest, type: 'object', properties }
  // Drop an unresolvable `$ref`, so that the subschema accepts any value.
  const text = JSON.stringify(repaired, (key, value: unknown) =>
    key === '$ref' && isString(value) && !resolveSchemaPointer(value, repaired) ? undefined : value,
  )
  if (text.length > MAX_LENGTH) throw new Error(`its schema exceeds ${MAX_LENGTH} characters`)
  return parseExactJson(text) as Schema
}

function repairNode(input: unknown, depth: number): Schema {
  if (depth > MAX_DEPTH) throw new Error(`its schema's nesting depth exceeds ${MAX_DEPTH}`)
  if (!isRecord(input)) return {}
  const repairChild = (part: unknown): Schema => repairNode(part, depth + 1)
  const schema: Schema = {}
  for (const [key, value] of Object.entries(input)) {
    if (KEYWORD_VALIDATORS.get(key)?.(value)) schema[key] = value
    else if (key === 'type')
      Object.assign(schema, normalizeType(input.nullable === true ? [value, 'null'].flat() : value))
    else if (key === 'required' && Array.isArray(value)) schema[key] = [...new Set(value.filter(isString))]
    else if (key === 'additionalProperties')
      schema[key] = value === false && !input.patternProperties ? false : repairChild(value)
    else if (key === 'items') schema[key] = repairChild(Array.isArray(value) ? { anyOf: value } : value)
    else if (COMBINATORS.includes(key) && asArray(value).length) schema[key] = asArray(value).map(repairChild)
    else if (['properties', '$defs', 'definitions'].includes(key) && isRecord(value))
      schema[key] = Object.fromEntries(Object.entries(value).map(([name, part]) => [name, repairChild(part)]))
  }
  if ([schema.type].flat().includes('array')) schema.items ??= repairChild({ anyOf: input.prefixItems })
  return schema
}

function normalizeType(value: unknown): Schema {
  const types = [...new Set([value].flat().map((type) => (isString(type) ? type.toLowerCase() : '')))]
  if (!types.length || !types.every((type) => TYPES.includes(type))) return {}
  return { type: types.length > 1 ? types : types[0] }
}

/** Merges a top-level `$ref`, `allOf`, `anyOf` and `oneOf`, because providers require a plain object schema. */
function flattenSchema(root: Schema): Schema {
  const seen = new Set<unknown>()
  function mergeSchema(schema: Schema): Schema {
    if (seen.has(schema)) return {}
    seen.add(schema)
    const { $ref, allOf, anyOf, oneOf, ...base } = schema
    const target = isString($ref) ? resolveSchemaPointer($ref, root) : undefined
    const conjuncts = [...(target ? [target] : []), ...(asArray(allOf) as Schema[])].map(mergeSchema)
    const alternatives = ([...asArray(anyOf), ...asArray(oneOf)] as Schema[]).map(mergeSchema)
    if (!conjuncts.length && !alternatives.length) return base
    const required = [...new Set([base, ...conjuncts].flatMap((part) => asArray(part.required)))]
    return { ...base, properties: mergeProperties([base, ...conjuncts, ...alternatives]), required }
  }
  return mergeSchema(root)
}

/** A property with different schemas in several `subschemas` becomes their `anyOf`. */
function mergeProperties(subschemas: Schema[]): Schema {
  const variantsByName = new Map<string, Map<string, unknown>>()
  for (const [name, part] of subschemas.flatMap((subschema) => Object.entries(subschema.properties ?? {})))
    variantsByName.set(name, (variantsByName.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(part), part))
  return Object.fromEntries(
    [...variantsByName].map(([name, parts]) => [
      name,
      parts.size > 1 ? { anyOf: [...parts.values()] } : [...parts.values()][0],
    ]),
  )
}

function isPattern(value: unknown): boolean {
  try {
    return isString(value) && Boolean(new RegExp(value, 'u'))
  } catch {
    return false
  }
}
