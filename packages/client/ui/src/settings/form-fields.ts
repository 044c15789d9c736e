import type { Json } from '@dsh/api'
import type { JsonSchema, SettingsChange } from '@dsh/api/remote'
import { isRecord } from '@dsh/util'

export type FieldKind = 'group' | 'enum' | 'switch' | 'number' | 'secret' | 'text' | 'json'

/** One setting, or a group of settings in `children`. */
export interface FormField {
  path: string[]
  /** `path` joined with dots, as in the server's diagnostics. */
  id: string
  kind: FieldKind
  schema: JsonSchema
  children: FormField[]
}

export function createFormField(schema: JsonSchema, path: string[] = []): FormField {
  const children = Object.entries(schema.properties ?? {}).map(([name, child]) =>
    createFormField(child, [...path, name]),
  )
  return { path, id: path.join('.'), kind: children.length ? 'group' : getFieldKind(schema), schema, children }
}

function getFieldKind({ type, enum: options, writeOnly }: JsonSchema): FieldKind {
  if (options) return 'enum'
  if (type === 'string') return writeOnly ? 'secret' : 'text'
  if (type === 'number' || type === 'integer') return 'number'
  return type === 'boolean' ? 'switch' : 'json'
}

export const getLeafFields = (field: FormField): FormField[] =>
  field.kind === 'group' ? field.children.flatMap(getLeafFields) : [field]

export function getValueAtPath(root: Json, path: string[]): Json | undefined {
  const value = path.reduce<Json | undefined>(
    (parent, name) => (isRecord(parent) && Object.hasOwn(parent, name) ? (parent[name] as Json) : undefined),
    root,
  )
  return value ?? undefined
}

/** Formats `value` as the control's text. All kinds except `text` and `secret` use JSON. */
export function formatFieldValue({ kind }: FormField, value: Json | undefined): string {
  if (value === undefined || kind === 'secret') return ''
  return kind === 'text' && typeof value === 'string' ? value : JSON.stringify(value, null, 2)
}

/** Null or blank `text` resets the field to its default. Returns undefined if `text` cannot be parsed. */
export function parseFieldChange({ kind, path }: FormField, text: string | null): SettingsChange | undefined {
  if (!text?.trim()) return { op: 'unset', path }
  if (kind === 'text' || kind === 'secret') return { op: 'set', path, value: text }
  if (kind === 'number') return Number.isFinite(Number(text)) ? { op: 'set', path, value: Number(text) } : undefined
  try {
    return { op: 'set', path, value: JSON.parse(text) as Json }
  } catch {
    return undefined
  }
}
