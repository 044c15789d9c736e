import { isDeepStrictEqual } from 'node:util'
import { isRawInteger, isRecord, MAX_JSON_DEPTH, toSingleLine, parseExactNumber, type RawInteger } from '@dsh/util'
import type { ArgumentAlias } from './aliases.ts'
import { allowsType, getBranches, getProperties, isRequired, type JsonSchema } from './schema-branches.ts'

/** The part of a tool definition that determines how arguments are normalised. */
export interface ArgumentSpec {
  parameters: JsonSchema
  /** Alternative names of top-level parameters. They are not sent to the model. */
  aliases?: Record<string, ArgumentAlias>
  /** Removes undeclared arguments instead of passing them to the tool. `createTool` sets it. */
  stripsUnknownArguments?: boolean
  /** Passes an integer that a `number` would round as a `JSON.rawJSON` value. Otherwise the call is rejected. */
  acceptsRawIntegers?: boolean
  /** For a tool that forwards `args[key]` to another tool: the `spec` that normalises that value. */
  getForwardedSpec?(args: Record<string, unknown>): { key: string; spec: ArgumentSpec } | undefined
}

export interface NormalizedArguments {
  args: unknown
  /** For the model: names each argument that was not applied as it was sent. */
  notices: string[]
  /** Each of these rejects the call. */
  errors: string[]
}

type Entries = Map<string, unknown>

const DECIMAL = /^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i
const BOOLEAN = /^(?:true|false)$/i
const MAX_NOTICE_LENGTH = 500

/** Applies aliases, converts values to their declared types and removes `null` placeholders. It is idempotent. */
export function normalizeArguments(spec: ArgumentSpec | undefined, input: unknown): NormalizedArguments {
  if (!spec || !isRecord(input) || isRawInteger(input)) return { args: input, notices: [], errors: [] }
  const result = new ArgumentNormalizer(spec).normalize(input)
  const forwarded = spec.getForwardedSpec?.(result.args)
  if (!forwarded) return result
  const inner = normalizeArguments(forwarded.spec, result.args[forwarded.key] ?? {})
  return {
    args: { ...result.args, [forwarded.key]: inner.args },
    notices: [...result.notices, ...inner.notices],
    errors: [...result.errors, ...inner.errors],
  }
}

class ArgumentNormalizer {
  private readonly spec: ArgumentSpec
  private readonly unknownPaths = new Set<string>()
  private readonly notices: string[] = []
  private readonly errors: string[] = []

  constructor(spec: ArgumentSpec) {
    this.spec = spec
  }

  normalize(input: Record<string, unknown>): NormalizedArguments & { args: Record<string, unknown> } {
    const { parameters, stripsUnknownArguments } = this.spec
    const branches = getBranches(parameters, parameters)
    const args = this.normalizeObject(input, branches, [])
    if (this.unknownPaths.size) {
      const label = stripsUnknownArguments ? 'Unknown arguments ignored' : 'Unknown arguments, which may have no effect'
      const paths = toSingleLine([...this.unknownPaths].join(', '), MAX_NOTICE_LENGTH)
      const names = toSingleLine(listDeclaredKeys(branches).join(', '), MAX_NOTICE_LENGTH) || 'none'
      this.notices.push(`${label}: ${paths}. Parameters: ${names}.`)
    }
    return { args, notices: this.notices, errors: this.errors }
  }

  private normalizeValue(input: unknown, branches: JsonSchema[], path: string[]): unknown {
    // `freezeJson` rejects such a value afterwards.
    if (path.length > MAX_JSON_DEPTH) return input
    const value = coerceString(input, branches)
    if (isRawInteger(value)) return this.normalizeRawInteger(value, branches, path)
    if (Array.isArray(value)) {
      const arrays = branches.filter((branch) => allowsType(branch, 'array'))
      return value.map((item, index) => {
        const itemBranches = this.expandSchemas(arrays.map((branch) => getItemSchema(branch, index)))
        return this.normalizeValue(item, itemBranches, [...path, '[]'])
      })
    }
    return isPlainObject(value) ? this.normalizeObject(value, branches, path) : value
  }

  private normalizeRawInteger(value: RawInteger, branches: JsonSchema[], path: string[]): unknown {
    const allowsNumber = branches.some((branch) => allowsType(branch, 'number'))
    if (allowsNumber && this.spec.acceptsRawIntegers) return value
    if (branches.some(({ type }) => [type].flat().includes('string'))) return value.rawJSON
    if (!this.spec.acceptsRawIntegers)
      this.errors.push(`${formatPath(path)}: the integer ${value.rawJSON} exceeds 2^53 and would be rounded`)
    return value
  }

  private normalizeObject(input: JsonSchema, allBranches: JsonSchema[], path: string[]): Record<string, unknown> {
    const branches = allBranches.filter((branch) => allowsType(branch, 'object'))
    const entries: Entries = new Map()
    for (const [key, value] of this.renameKeys(input, branches, path)) {
      const schemas = listPropertySchemas(branches, key)
      if (branches.length && !schemas.length) {
        if (value !== null) this.unknownPaths.add(formatPath([...path, key]))
        if (this.spec.stripsUnknownArguments && !branches.every(isClosed)) continue
      }
      const valueBranches = this.expandSchemas(schemas)
      const rejectsNull = value === null && !valueBranches.some((branch) => allowsType(branch, 'null'))
      if (rejectsNull && !branches.every((branch) => isRequired(branch, key))) continue
      entries.set(key, this.normalizeValue(value, valueBranches, [...path, key]))
    }
    return Object.fromEntries(entries)
  }

  private renameKeys(input: JsonSchema, branches: JsonSchema[], path: string[]): Entries {
    const entries: Entries = new Map(Object.entries(input).filter(([, value]) => value !== undefined))
    for (const [key, sentValue] of Object.entries(input)) {
      const alias = this.findAlias(key, branches, path)
      if (!alias) continue
      entries.delete(key)
      if (sentValue === null || sentValue === undefined) continue
      const name = typeof alias === 'string' ? alias : alias.name
      const coerced = coerceString(sentValue, this.expandSchemas(listPropertySchemas(branches, name)))
      const value = typeof alias === 'string' ? coerced : alias.convert(coerced, input)
      const existing = entries.get(name) ?? value
      const label = formatPath([...path, key])
      if (value === undefined) this.notices.push(`Argument ${label} ignored: its value is not supported.`)
      else if (!isDeepStrictEqual(existing, value)) this.notices.push(`Argument ${label} ignored: ${name} is also set.`)
      else {
        entries.set(name, value)
        if (typeof value === 'number' && value !== coerced) this.notices.push(`${label} applied as ${name}: ${value}.`)
      }
    }
    return entries
  }

  /** Finds a declared alias, or a name that differs from `key` only in case style (`filePath`, `file_path`). */
  private findAlias(key: string, branches: JsonSchema[], path: string[]): ArgumentAlias | undefined {
    if (branches.some((branch) => Object.hasOwn(getProperties(branch), key))) return undefined
    const aliases = (path.length ? undefined : this.spec.aliases) ?? {}
    if (Object.hasOwn(aliases, key)) return aliases[key]
    // A tool that receives undeclared arguments may read this one under the name that was sent.
    const isPassedThrough = this.spec.stripsUnknownArguments ? branches.some(isOpen) : !branches.every(isClosed)
    if (isPassedThrough) return undefined
    const candidates = [...listDeclaredKeys(branches).map((name) => [name, name] as const), ...Object.entries(aliases)]
    return candidates.find(([name]) => foldCaseStyle(name) === foldCaseStyle(key))?.[1]
  }

  private expandSchemas(schemas: unknown[]): JsonSchema[] {
    return getBranches({ anyOf: [...new Set(schemas)] }, this.spec.parameters)
  }
}

/** Converts a string only if no branch allows one and all of it is a literal of an allowed type. */
function coerceString(value: unknown, branches: JsonSchema[]): unknown {
  const isAllowed = (type: string): boolean => branches.some((branch) => allowsType(branch, type))
  if (typeof value !== 'string' || isAllowed('string')) return value
  const literal = value.trim()
  if (isAllowed('boolean') && BOOLEAN.test(literal)) return literal.toLowerCase() === 'true'
  const isNumber = isAllowed('number') && DECIMAL.test(literal) && Number.isFinite(Number(literal))
  return isNumber ? parseExactNumber(literal) : value
}

/** The schemas that describe `key`. The list is empty if `key` is unknown. */
function listPropertySchemas(branches: JsonSchema[], key: string): unknown[] {
  return branches.flatMap((branch) => {
    const properties = getProperties(branch)
    if (Object.hasOwn(properties, key)) return [properties[key]]
    if (!isOpen(branch)) return []
    return [branch.patternProperties ? {} : branch.additionalProperties]
  })
}

/** Whether `branch` explicitly takes undeclared keys, or declares none at all. */
function isOpen({ properties, additionalProperties, patternProperties }: JsonSchema): boolean {
  return Boolean(patternProperties ?? additionalProperties ?? !properties)
}

function getItemSchema({ prefixItems, items }: JsonSchema, index: number): unknown {
  const tuple = prefixItems ?? items
  return Array.isArray(tuple) && index < tuple.length ? tuple[index] : items
}

/** Class instances are left unchanged, for `freezeJson` to reject. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype)
}

const isClosed = (branch: JsonSchema): boolean => branch.additionalProperties === false && !isOpen(branch)
/** Flags such as `-c` and `-C` are case-sensitive. */
const foldCaseStyle = (name: string): string =>
  name.startsWith('-') ? name : name.replaceAll(/[_-]/g, '').toLowerCase()
const formatPath = (path: string[]): string => path.join('.').replaceAll('.[]', '[]')
const listDeclaredKeys = (branches: JsonSchema[]): string[] => [
  ...new Set(branches.flatMap((branch) => Object.keys(getProperties(branch)))),
]
