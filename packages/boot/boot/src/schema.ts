import {
  ConfigError,
  getChildLocation,
  formatLocation,
  type Diagnostic,
  type SourceLocation,
  suggestName,
} from './config-error.ts'

interface Issue {
  message: string
  path?: readonly (PropertyKey | { key: PropertyKey })[]
  /** Zod's additions. */
  code?: string
  keys?: string[]
}

/** A Standard Schema, such as one of zod or schemastery. */
export interface StandardSchema<T = unknown> {
  '~standard': { validate(value: unknown): ValidationResult<T> | Promise<ValidationResult<T>> }
}

type ValidationResult<T> = { value: T; issues?: undefined } | { issues: readonly Issue[] }

/** Returns the validated `config`, or throws a `ConfigError` that locates each invalid key. */
export function checkConfig(
  schema: StandardSchema | undefined,
  config: unknown,
  location: SourceLocation,
  row: string,
): unknown {
  const fix = 'A patch replaces the whole config, so it must state every key that the row needs.'
  // An empty `config:` parses as null, and means no config.
  return schema ? checkValue(schema, config ?? undefined, location, { name: 'config', row, fix }) : config
}

/** Returns the schema's output, or throws a `ConfigError` that locates each invalid key. `name` labels `value`. */
export function checkValue<T>(
  schema: StandardSchema<T>,
  value: unknown,
  location: SourceLocation,
  { name, row, fix }: { name: string; row?: string; fix?: string },
): T {
  const result = runValidation(schema, value)
  if ('then' in result) throw new TypeError(`the schema of its ${name} must validate synchronously`)
  if (!result.issues) return result.value

  const unknownKeys: Diagnostic[] = []
  const invalidValues: Diagnostic[] = []
  for (const issue of result.issues) {
    const path = (issue.path ?? []).map((segment) => String(typeof segment === 'object' ? segment.key : segment))
    if (issue.code !== 'unrecognized_keys') {
      const message = `${[name, ...path].join('.')}: ${issue.message}`
      invalidValues.push({ location: formatLocation(getChildLocation(location, ...path)), row, message, fix })
      continue
    }
    const schemaKeys = listSchemaKeys(schema, path)
    for (const key of issue.keys ?? []) {
      const hint =
        suggestName(key, schemaKeys) ?? (schemaKeys.length ? `The keys are ${schemaKeys.join(', ')}.` : 'Remove it.')
      const message = `unknown ${name} key "${[...path, key].join('.')}"`
      unknownKeys.push({ location: formatLocation(getChildLocation(location, ...path, key)), row, message, fix: hint })
    }
  }
  // A misspelled key is also reported as missing, so unknown keys take precedence.
  throw new ConfigError(...(unknownKeys.length ? unknownKeys : invalidValues))
}

// Disable zod's JIT: compiling a parser for each schema adds several milliseconds to startup, and it runs once.
function runValidation<T>(
  schema: StandardSchema<T>,
  value: unknown,
): ValidationResult<T> | Promise<ValidationResult<T>> {
  const { _zod, safeParse } = schema as { _zod?: object; safeParse?: ZodParse<T> }
  if (!_zod || !safeParse) return schema['~standard'].validate(value)
  const { data, error } = safeParse.call(schema, value, { jitless: true })
  return error ? { issues: error.issues } : { value: data }
}

type ZodParse<T> = (value: unknown, options: object) => { data: T; error?: { issues: Issue[] } }

interface ZodDefinition {
  shape?: Record<string, object>
  innerType?: object
  element?: object
  valueType?: object
}

/** Lists the keys of the zod object at `path`, unwrapping defaults. */
export function listSchemaKeys(schema: object | undefined, path: readonly string[]): string[] {
  const { shape, innerType, element, valueType } = (schema as { def?: ZodDefinition } | undefined)?.def ?? {}
  if (innerType) return listSchemaKeys(innerType, path)
  const [segment, ...rest] = path
  return segment === undefined
    ? Object.keys(shape ?? {})
    : listSchemaKeys(shape?.[segment] ?? element ?? valueType, rest)
}
