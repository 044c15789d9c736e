import { CodedError, getErrorMessage, freezeJson } from '@dsh/util'

/** The part of a Zod issue that is read here. */
interface Issue {
  code?: string
  path: readonly PropertyKey[]
  message: string
  expected?: string
  keys?: readonly string[]
  values?: readonly unknown[]
  /** The issues of each member of a union. */
  errors?: readonly (readonly Issue[])[]
}

/** A Zod schema, from any copy of Zod. */
export interface Schema {
  safeParse(value: unknown): { success: true; data: unknown } | { success: false; error: { issues: readonly Issue[] } }
}

/** A hand-written validator, which keeps Zod out of a client bundle. `parse` throws on an invalid value. */
interface Parser {
  parse(value: unknown): unknown
}

/** `strict` validates a value against its declared type. `src-json` has no type and requires only JSON. */
export type Codec = { mode: 'strict'; schema: Schema | Parser } | { mode: 'src-json' }

const ANY_JSON: Parser = {
  parse(value) {
    if (value !== undefined) freezeJson(value)
    return value
  },
}

/** Returns the validated `value`, or throws an error with `code` that names the invalid path, rooted at `name`. */
export function decodeValue(codec: Codec, value: unknown, name: string, code: string): unknown {
  const schema = codec.mode === 'src-json' ? ANY_JSON : codec.schema
  if (!('safeParse' in schema)) {
    try {
      return schema.parse(value)
    } catch (cause) {
      throw new CodedError(code, `${name}: ${getErrorMessage(cause)}`)
    }
  }
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const issue = findDeepestIssue(parsed.error.issues[0]!)
  const errorMessage = value === undefined ? 'is missing' : formatIssue(issue)
  throw new CodedError(code, `${[name, ...issue.path].map(String).join('.')} ${errorMessage}`)
}

/** The union member whose issue has the longest `path` is most likely the intended one. */
function findDeepestIssue(issue: Issue): Issue {
  const members = (issue.errors ?? []).flatMap(([first]) => (first ? findDeepestIssue(first) : []))
  const [best] = members.sort((a, b) => b.path.length - a.path.length)
  return best?.path.length ? { ...best, path: [...issue.path, ...best.path] } : issue
}

/** Formats an issue, because `zod/mini` includes no messages. */
function formatIssue({ code, expected, keys, values, message }: Issue): string {
  if (keys) return `has the undeclared field ${JSON.stringify(keys[0])}`
  if (values) return `must be ${values.map((value) => JSON.stringify(value)).join(' or ')}`
  if (expected) return expected === 'nonoptional' ? 'is missing' : `must be of type ${expected}`
  if (code === 'invalid_union') return 'matches no member of its union'
  if (code === 'too_big' || code === 'too_small') return `is ${code.replace('_', ' ')}`
  return `is not valid: ${message}`
}
