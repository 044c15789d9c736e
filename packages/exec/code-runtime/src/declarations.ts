import { RUN_CODE, type ToolDefinition } from '@dsh/tools'
import { isRecord } from '@dsh/util'

const MAX_DEPTH = 8
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/
const PRIMITIVES = new Set(['string', 'number', 'boolean', 'null'])

/** Declares `tools` in TypeScript. With `hasSchemas`, the model has the parameters, so only return types are added. */
export function declareTools(tools: Iterable<ToolDefinition>, hasSchemas: boolean): string {
  const members = [...tools]
    .filter(({ name }) => name !== RUN_CODE)
    .map(({ name, description, parameters, output }) => {
      const value = `Promise<${formatType(output.schema)}>`
      if (hasSchemas) return `${formatKey(name)}(args): ${value}`
      const comment = description ? `${description.trim().replaceAll(/^/gm, '// ')}\n` : ''
      return `${comment}${formatKey(name)}(args: ${formatType(parameters)}): ${value}`
    })
  return `declare const tools: {\n${members.join('\n')}\n}`
}

/** `schema` may come from any plugin or server, so an unsupported construct becomes `unknown`. */
export function formatType(schema: unknown, root = schema, depth = 0): string {
  if (!isRecord(schema) || depth > MAX_DEPTH) return 'unknown'
  const formatNestedType = (subschema: unknown): string => formatType(subschema, root, depth + 1)
  const { type, $ref, anyOf, oneOf, allOf } = schema
  const enumValues = 'const' in schema ? [schema.const] : schema.enum
  const variants = anyOf ?? oneOf

  // References inside the target are not resolved, because they may be cyclic.
  if (typeof $ref === 'string') return formatType(resolvePointer($ref, root), null, depth + 1)
  if (Array.isArray(enumValues)) return formatUnion(enumValues.map((enumValue) => JSON.stringify(enumValue)))
  if (Array.isArray(variants) && !schema.properties) return formatUnion(variants.map(formatNestedType))
  if (Array.isArray(allOf) && allOf.length)
    return allOf.map((subschema) => `(${formatNestedType(subschema)})`).join(' & ')
  if (Array.isArray(type))
    return formatUnion(type.map((typeName: unknown) => formatNestedType({ ...schema, type: typeName })))
  if (type === 'integer') return 'number'
  if (typeof type === 'string' && PRIMITIVES.has(type)) return type
  if (type === 'array') {
    const item = formatNestedType(schema.items)
    return /[|&]/.test(item) ? `Array<${item}>` : `${item}[]`
  }
  return type === 'object' || schema.properties ? formatObjectType(schema, formatNestedType) : 'unknown'
}

function formatObjectType(schema: Record<string, unknown>, formatNestedType: (subschema: unknown) => string): string {
  const { properties, required, additionalProperties } = schema
  if (!isRecord(properties)) return `Record<string, ${formatNestedType(additionalProperties)}>`
  const fields = Object.entries(properties).map(([key, subschema]) => {
    const optional = Array.isArray(required) && required.includes(key) ? '' : '?'
    return `${formatKey(key)}${optional}: ${formatNestedType(subschema)} ${formatComment(isRecord(subschema) && subschema.description)}`.trimEnd()
  })
  return `{${fields.join(', ')}}`
}

function resolvePointer(pointer: string, root: unknown): unknown {
  const keys = pointer.split('/').slice(1)
  return keys.reduce((subschema, key) => (isRecord(subschema) ? subschema[key] : undefined), root)
}

const formatUnion = (types: string[]): string => [...new Set(types)].join(' | ') || 'never'
const formatKey = (name: string): string => (IDENTIFIER.test(name) ? name : JSON.stringify(name))
const formatComment = (text: unknown): string =>
  text && typeof text === 'string' ? `/* ${text.trim().replaceAll('*/', '*\\/')} */` : ''
