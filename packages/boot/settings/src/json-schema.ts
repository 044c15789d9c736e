import { isRecord } from '@dsh/util'
import * as z from 'zod'
import { isSecretName } from './redaction/patterns.ts'

/** The part of JSON Schema that a form uses. It has no `default`, which could be a secret. */
export interface JsonSchema {
  type?: string
  title?: string
  description?: string
  enum?: (string | number | boolean)[]
  minimum?: number
  maximum?: number
  /** Marks a secret, which can be replaced but not read. */
  writeOnly?: boolean
  properties?: Record<string, JsonSchema>
  additionalProperties?: JsonSchema
  items?: JsonSchema
  /** Alternative schemas of the value, used to locate its secrets. */
  anyOf?: JsonSchema[]
}

/** A schemastery schema is a function with these fields. */
interface Schemastery {
  type?: string
  meta?: {
    description?: string | Record<string, string>
    role?: string
    min?: number
    max?: number
    default?: unknown
    required?: boolean
  }
  dict?: Record<string, Schemastery>
  list?: Schemastery[]
  inner?: Schemastery
  value?: unknown
}

/** Bounds the conversion of recursive schemas. */
const MAX_DEPTH = 8

/** Returns `{}`, which is edited as JSON, for a schema of an unknown library. */
export function toFormSchema(schema: object): JsonSchema {
  return pruneSchema(toJsonSchema(schema))
}

/** Converts the input type of a zod or schemastery schema to JSON Schema, including defaults. */
export function toJsonSchema(schema: object): z.core.JSONSchema.JSONSchema {
  if (!('_zod' in schema)) return convertSchemastery(schema, 0) as z.core.JSONSchema.JSONSchema
  return z.toJSONSchema(schema as z.ZodType, { io: 'input', unrepresentable: 'any' })
}

function convertSchemastery({ type, meta = {}, dict, list = [], inner, value }: Schemastery, depth: number): object {
  if (depth > MAX_DEPTH) return {}
  const { description, role, min: minimum, max: maximum } = meta
  const convertChild = (child: Schemastery): object => convertSchemastery(child, depth + 1)
  const common = {
    description: isRecord(description) ? description.en : description,
    writeOnly: role === 'secret',
    default: meta.default,
  }
  if (type === 'union' && list.every((member) => member.type === 'const'))
    return { ...common, enum: list.map((member) => member.value) }
  if (type === 'union') return { ...common, anyOf: list.map(convertChild) }
  if (type === 'transform' && inner) return { ...common, anyOf: [convertChild(inner)] }
  if (type === 'tuple') return { ...common, type: 'array', items: { anyOf: list.map(convertChild) } }
  if (type === 'const') return { ...common, const: value }
  if (type === 'array') return { ...common, type, items: inner && convertChild(inner) }
  if (type === 'dict') return { ...common, type: 'object', additionalProperties: inner && convertChild(inner) }
  if (type === 'string' || type === 'number' || type === 'boolean') return { ...common, type, minimum, maximum }
  if (type !== 'object' && type !== 'intersect') return common
  const fields = [dict, ...list.map((member) => member.dict)].flatMap((memberFields) =>
    Object.entries(memberFields ?? {}),
  )
  const others = list.filter((member) => !member.dict)
  return {
    ...common,
    ...(others.length && { anyOf: others.map(convertChild) }),
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, field]) => [name, convertChild(field)])),
    required: fields.flatMap(([name, field]) => (field.meta?.required ? name : [])),
  }
}

function pruneSchema(schema: unknown, name = ''): JsonSchema {
  if (!isRecord(schema)) return {}
  const toOptionalString = (value: unknown) => (typeof value === 'string' ? value : undefined)
  const toSafeBound = (value: unknown) =>
    Math.abs(Number(value)) < Number.MAX_SAFE_INTEGER ? Number(value) : undefined
  const { properties, additionalProperties, items, prefixItems } = schema
  const members = [schema.anyOf, schema.oneOf, schema.allOf, prefixItems && { items: { anyOf: prefixItems } }]
    .flat()
    .filter(isRecord)
  const options = Array.isArray(schema.enum) ? schema.enum.filter((option) => typeof option !== 'object') : undefined
  return {
    type: toOptionalString(schema.type),
    title: toOptionalString(schema.title),
    description: toOptionalString(schema.description),
    enum: options as JsonSchema['enum'],
    minimum: toSafeBound(schema.minimum),
    maximum: toSafeBound(schema.maximum),
    writeOnly: schema.writeOnly === true || schema.role === 'secret' || isSecretName(name) || undefined,
    properties: isRecord(properties)
      ? Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, pruneSchema(field, key)]))
      : undefined,
    additionalProperties: isRecord(additionalProperties) ? pruneSchema(additionalProperties) : undefined,
    items: isRecord(items) ? pruneSchema(items) : undefined,
    anyOf: members.length ? members.map((member) => pruneSchema(member)) : undefined,
  }
}
