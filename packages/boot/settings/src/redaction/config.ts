import { isAbsolute } from 'node:path'
import type { LoaderEntry } from '@dsh/boot'
import { isRecord, type Json } from '@dsh/util'
import type { Context } from 'cordis'
import { type JsonSchema, toFormSchema } from '../json-schema.ts'
import { findSecretPatterns, isSecretName } from './patterns.ts'
import { findPlaceholders, Redactor } from './redactor.ts'
import { findOccurrences, mergeSpans, replaceSpans } from './spans.ts'

/** Displayed instead of a secret in configuration. Unlike a placeholder, it is never restored. */
export const SECRET_MASK = '••••••••'

/** A shorter value is masked only in its own field, because it could occur in ordinary text. */
const MIN_SECRET_LENGTH = 7
/** YAML parses a password of digits as a number, whereas `maxTokens` and `authTimeoutMs` are counts. */
const NUMERIC_SECRET_NAME = /(pass(word|wd)?|pwd|pin|secret|key|token)$/i
/** A variable name in brackets is matched first, so that it is not treated as a value. */
const STRING_LITERAL = /env\[['"`]\w+['"`]\]|(['"`])((?:\\.|(?!\1)[^\\])*)\1/gs
const VARIABLE_REFERENCE = /\benv(?:\??\.|\[['"`])(\w+)/g

/** Applies a `Redactor` to configuration, where field names, schemas and patterns also identify secrets. */
export class ConfigRedactor {
  private readonly redactor: Redactor

  constructor(parent?: Redactor) {
    this.redactor = new Redactor({ getParent: () => parent })
  }

  readonly redact = (text: string): string => {
    const placeholders = findPlaceholders(text).flatMap((placeholder) => findOccurrences(text, placeholder))
    const spans = mergeSpans([...this.redactor.findSpans(text), ...findSecretPatterns(text), ...placeholders])
    return replaceSpans(text, spans, () => SECRET_MASK)
  }

  /** Returns a masked JSON copy of `value`. */
  redactConfig(value: unknown, schema?: JsonSchema): Json {
    return mapLeaves(value, [schema], false, (leaf, isSecret) => {
      if (typeof leaf !== 'object') return isSecret && leaf !== '' ? SECRET_MASK : this.redact(String(leaf))
      // An expression usually references a secret, so only its literals are masked.
      const source = leaf['!!js']
      return { '!!js': this.redact(isSecret || hasSecretIdentifier(source) ? maskLiterals(source) : source) }
    })
  }

  /** Adds the secrets in `config`, and the values of the variables that its expressions read. */
  addConfig(config: unknown, schema?: JsonSchema): void {
    mapLeaves(config, [schema], false, (leaf, isSecret) => {
      if (typeof leaf === 'object') this.addExpression(leaf['!!js'], isSecret)
      else if (isSecret) this.addSecret(String(leaf))
      return null
    })
  }

  /** A path is not added, because masking `HOME` would mask the prefix of most other paths. */
  addVariable(name: string): void {
    const value = process.env[name]?.trim() ?? ''
    if (!isAbsolute(value) || findSecretPatterns(value).length) this.addSecret(value)
  }

  private addExpression(source: string, isSecret: boolean): void {
    if (isSecret || hasSecretIdentifier(source))
      for (const [, , literal = ''] of source.matchAll(STRING_LITERAL)) this.addSecret(literal)
    for (const [, name] of source.matchAll(VARIABLE_REFERENCE)) this.addVariable(name!)
  }

  private addSecret(secret: string): void {
    if (secret.length >= MIN_SECRET_LENGTH) this.redactor.add(secret)
  }
}

/** A redactor with the secrets of the credentials, the rows, the environment and the user's settings. */
export async function createConfigRedactor(ctx: Context): Promise<ConfigRedactor> {
  const { credentials } = ctx
  await credentials.loadSecrets()
  const redactor = new ConfigRedactor(credentials.redactor)
  for (const entry of ctx.get('loader')?.rows ?? []) redactor.addConfig(entry.row.fields.config, getConfigSchema(entry))
  for (const name of Object.keys(process.env)) if (isSecretName(name)) redactor.addVariable(name)
  for (const { user, schema } of ctx.get('settings')?.describe() ?? []) redactor.addConfig(user, toFormSchema(schema))
  // In configuration, a key that is an ordinary word is masked everywhere too.
  const refs = await credentials.list().catch(() => [])
  await Promise.allSettled(
    refs.map(async (ref) => redactor.addConfig({ key: (await credentials.resolve(ref))?.value })),
  )
  return redactor
}

const maskLiterals = (source: string): string =>
  source.replace(STRING_LITERAL, (literal, quote: string, text?: string) =>
    text ? quote + SECRET_MASK + quote : literal,
  )

/** Whether an expression names a secret, as `process.env.MY_TOKEN || '…'` does. */
const hasSecretIdentifier = (source: string): boolean =>
  (source.replaceAll('process.env', '').match(/[\w-]+/g) ?? []).some(isSecretName)

/** The schema that marks the secrets in a row's config. */
export function getConfigSchema({ row, plugin }: LoaderEntry): JsonSchema | undefined {
  try {
    return row.fields.config && plugin?.Config ? toFormSchema(plugin.Config) : undefined
  } catch {
    // Converting a schema runs its defaults, which may throw. Then any part may be a secret.
    return { writeOnly: true }
  }
}

type Visit = (leaf: string | number | { '!!js': string }, isSecret: boolean) => Json

/** Copies `value`, replacing each string, expression and secret number with the result of `visit`. */
function mapLeaves(value: unknown, candidates: (JsonSchema | undefined)[], isUnderSecret: boolean, visit: Visit): Json {
  const schemas = candidates.flatMap(flattenUnion)
  const isSecret = isUnderSecret || schemas.some(({ writeOnly }) => writeOnly)
  if (typeof value === 'string')
    return schemas.some((schema) => schema.enum?.includes(value)) ? value : visit(value, isSecret)
  if (Array.isArray(value)) {
    const items = schemas.map((schema) => schema.items)
    return value.map((item, index) => mapLeaves(item, items, isSecret || isSecretFlag(value[index - 1]), visit))
  }
  if (!isRecord(value)) return typeof value === 'boolean' || Number.isFinite(value) ? (value as Json) : null
  if (typeof value['!!js'] === 'string') return visit({ '!!js': value['!!js'] }, isSecret)
  const entries = Object.entries(value).filter(([, item]) => item !== undefined)
  return Object.fromEntries(
    entries.map(([name, item]) => {
      if (typeof item === 'number' && isSecretName(name) && NUMERIC_SECRET_NAME.test(name))
        return [name, visit(item, true)]
      // As in `{ name: 'Authorization', value: … }`.
      const label = name === 'value' && typeof value.name === 'string' ? value.name : name
      const fieldSchemas = schemas.map((schema) => schema.properties?.[name] ?? schema.additionalProperties)
      return [name, mapLeaves(item, fieldSchemas, isSecret || isSecretName(label), visit)]
    }),
  )
}

/** Any member of a union may be the one that applies. */
const flattenUnion = (schema: JsonSchema | undefined): JsonSchema[] =>
  schema ? [schema, ...(schema.anyOf ?? []).flatMap(flattenUnion)] : []

const isSecretFlag = (word: unknown): boolean =>
  typeof word === 'string' && /^-[\w-]+$/.test(word) && (word === '-H' || isSecretName(word))
