// Compatibility with bundles written for the original, whose rows differ slightly from the built-in rows.
import { isAbsolute } from 'node:path'
import { isRecord } from '@dsh/util'
import type { SourceLocation } from './config-error.ts'
import type { Row } from './row.ts'
import { listSchemaKeys, type StandardSchema } from './schema.ts'

/** The source of a built-in patch is a package specifier, not an absolute path. */
export const isBuiltin = (location: SourceLocation): boolean => !isAbsolute(location.source.file)

/** Whether `name` is the row's module name, or an original module name that may correspond to it. */
export function matchesRowName({ fields }: Row, name: string | undefined): boolean {
  return name === fields.name || Boolean(name?.startsWith('@deepseek-ai/dsh-') && fields.name?.startsWith('@dsh/'))
}

/** Removes the keys of a bundle's `config` that `schema` does not declare, and merges it over the replaced config. */
export function adaptConfig(
  schema: StandardSchema,
  config: unknown,
  baseConfig: unknown,
): { config: unknown; dropped: string[] } {
  if (!isRecord(config)) return { config, dropped: [] }
  const schemaKeys = listSchemaKeys(schema, [])
  const retained = Object.entries(config).filter(([key]) => schemaKeys.includes(key))
  return {
    config: { ...(baseConfig as object), ...Object.fromEntries(retained) },
    dropped: Object.keys(config).filter((key) => !schemaKeys.includes(key)),
  }
}
