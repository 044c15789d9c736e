import { dirname, resolve } from 'node:path'
import { isRecord } from '@dsh/util'
import { type Expression, isExpression } from './expression.ts'
import { ConfigError, getChildLocation, formatLocation, type SourceLocation, suggestName } from './config-error.ts'

/** The fields of a row in a patch file. */
export interface Fields {
  id: string
  /** A module specifier. A relative path is resolved to an absolute path. */
  name?: string
  group?: boolean
  disabled?: boolean | Expression
  optional?: boolean
  inject?: string[] | Record<string, unknown>
  /** `true` gives the row its own instance of a service; rows with the same label share one. */
  isolate?: Record<string, true | string>
  config?: unknown
}

export interface Row {
  fields: Fields
  /** A group's rows, which replace its `config`. */
  children?: Row[]
  /** Where the row was inserted. */
  location: SourceLocation
  /** Where each field was last written. */
  fieldLocations: Partial<Record<keyof Fields, SourceLocation>>
  /** The layer that inserted it, then those that patched it. */
  layers: string[]
  /** The previous config of a built-in row, if an installed bundle replaced it. */
  replaced?: { config: unknown }
}

const isNonBlankString = (value: unknown) => typeof value === 'string' && value.trim() !== ''
const isBoolean = (value: unknown) => typeof value === 'boolean'
const isMapping = (value: unknown): value is Record<string, unknown> => isRecord(value) && !isExpression(value)

/** In the order of the dump. */
export const FIELDS: Record<keyof Fields, [accepts: (value: unknown) => boolean, expected: string]> = {
  id: [isNonBlankString, 'text'],
  name: [isNonBlankString, 'the name or path of a module'],
  group: [isBoolean, 'true or false'],
  disabled: [(value) => isBoolean(value) || isExpression(value), 'true, false or a !!js expression'],
  optional: [isBoolean, 'true or false'],
  inject: [(value) => (Array.isArray(value) ? value.every(isNonBlankString) : isMapping(value)), 'a list of services'],
  isolate: [
    (value) => isMapping(value) && Object.values(value).every((label) => label === true || isNonBlankString(label)),
    'a mapping from a service to true or a label',
  ],
  config: [() => true, 'anything'],
}

/** Validates a row or a patch. `extraKeys` lists other keys that are valid at this location. */
export function readFields(value: unknown, location: SourceLocation, extraKeys: string[] = []): Fields {
  const fix = 'An entry looks like "- id: tool-bash", with its other fields lined up under "id".'
  if (!isMapping(value))
    throw new ConfigError({ location: formatLocation(location), message: 'this entry is not a mapping', fix })
  const row = typeof value.id === 'string' ? value.id : undefined
  for (const [key, item] of Object.entries(value)) {
    const locationText = formatLocation(getChildLocation(location, key))
    if (!Object.hasOwn(FIELDS, key)) {
      const validKeys = [...Object.keys(FIELDS), ...extraKeys]
      const fix =
        suggestName(key, validKeys) ?? `The fields are ${validKeys.join(', ')}. A plugin's options go under config.`
      throw new ConfigError({ location: locationText, row, message: `unknown field "${key}"`, fix })
    }
    const [isValid, expected] = FIELDS[key as keyof Fields]
    if (!isValid(item)) {
      throw new ConfigError({
        location: locationText,
        row,
        message: `"${key}" must be ${expected}, not ${JSON.stringify(item)}`,
      })
    }
  }
  if (row === undefined)
    throw new ConfigError({ location: formatLocation(location), message: 'this entry has no "id"', fix })

  const fields = { ...value } as unknown as Fields
  if (fields.name && /^\.\.?[/\\]/.test(fields.name)) fields.name = resolve(dirname(location.source.file), fields.name)
  return fields
}

export function* walkRows(rows: readonly Row[]): Generator<Row> {
  for (const row of rows) {
    yield row
    if (row.children) yield* walkRows(row.children)
  }
}
