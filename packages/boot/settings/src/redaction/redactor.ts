import { isRawInteger, isRecord } from '@dsh/util'
import { FragmentIndex } from './fragments.ts'
import { findOccurrences, findSpansIgnoringNul, mergeSpans, replaceSpans, type Span } from './spans.ts'
import { extractSecrets, isPasswordName, isWeakSecret } from './variables.ts'

const ID_LENGTH = 8
/** The second form is in stored sessions, from which a resumed model may copy it. */
const PLACEHOLDER = /\[redacted:[\da-f]{8}\]|\[key hidden by dsh\]/g
/** How much text before a weak secret is examined. */
export const CONTEXT_LENGTH = 200
const ASSIGNMENT_PREFIX = /(?<![\w-])([\w-]+)["']?[ \t]*[=:][ \t]*["'`]?$/
const DECLARATION_PREFIX = /\b(const|let|var|val) \w+ = $/
const EXPRESSION_SUFFIX = /^(,\s|\)| [?}])/
const URL_USER_PREFIX = /:\/\/[^\s/:@]*:$/

export interface RedactorOptions {
  /** The parent's secrets are redacted too, and the parent creates the placeholders. */
  getParent?: () => Redactor | undefined
  /** The HMAC key of placeholder ids, which prevents guessing a value from its id. Default: a random key. */
  getKey?: () => string
}

/** Replaces known secrets with placeholders. The placeholder depends only on the value and on the HMAC key. */
export class Redactor {
  private readonly secrets = new Set<string>()
  /** Values that may be ordinary words, each with the names of the variables that hold it. */
  private readonly weakSecrets = new Map<string, Set<string>>()
  private readonly fragments = new FragmentIndex()
  private readonly options: RedactorOptions
  private key: string | undefined

  constructor(options: RedactorOptions = {}) {
    this.options = options
  }

  /** Redacts `secret` wherever it occurs, also when it is JSON-escaped or URL-encoded. */
  add(secret: string): this {
    if (!secret || this.secrets.has(secret)) return this
    const formEncoded = new URLSearchParams({ '': secret }).toString().slice(1)
    const encodings = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed()), formEncoded]
    for (const form of [secret, ...encodings]) this.secrets.add(form)
    this.fragments.add(secret)
    return this
  }

  /** Like `add`, but a weak `secret` is redacted only as the value of `name` or of a password, or in a URL. */
  addNamed(name: string, secret: string): void {
    if (!isWeakSecret(secret)) this.add(secret)
    else if (secret) this.weakSecrets.getOrInsert(secret, new Set()).add(name)
  }

  /** Adds the secret parts of an environment variable, if it has any. */
  addVariable(name: string, value: string): void {
    for (const secret of extractSecrets(name, value)) this.addNamed(name, secret)
  }

  redact(text: string): string {
    return replaceSpans(text, this.findSpans(text), (secret) => this.createPlaceholder(secret))
  }

  /** Redacts each string in a JSON value. Returns `value` itself if it has no secret. */
  redactJson<T>(value: T): T {
    const strings: string[] = []
    mapStrings(value, (text) => (strings.push(text), text))
    // Secrets are rare, and one search of all strings is cheaper than one search for each.
    if (!this.findSpans(strings.join('\n')).length) return value
    return mapStrings(value, (text) => this.redact(text)) as T
  }

  /** Redacts output that is still growing. A trailing prefix of a secret is omitted. */
  redactIncomplete(text: string): string {
    return this.redact(text.slice(0, this.findIncompleteOffset(text)))
  }

  /**
   * Replaces the placeholders in `text` with the secrets that they denote in `source`, the unredacted text from which
   * they were copied. `unresolved` lists those that neither denote a secret of `source` nor occur literally in it.
   */
  restore(text: string, source: string): { text: string; unresolved: string[] } {
    const secrets = this.findSpans(source).map((span) => source.slice(...span))
    const values = new Map(secrets.map((secret) => [this.createPlaceholder(secret), secret]))
    return {
      text: text.replace(PLACEHOLDER, (placeholder) => values.get(placeholder) ?? placeholder),
      unresolved: findPlaceholders(text).filter((match) => !values.has(match) && !source.includes(match)),
    }
  }

  /** The sorted, disjoint ranges of `text` that are secret. */
  findSpans(text: string): Span[] {
    const spans = [this.options.getParent?.()?.findSpans(text) ?? [], this.fragments.findSpans(text)]
    for (const secret of this.secrets) spans.push(findOccurrences(text, secret))
    for (const [secret, names] of this.weakSecrets)
      spans.push(findOccurrences(text, secret).filter((span) => isInSecretContext(text, span, names)))
    // UTF-16 that was decoded as UTF-8, as in the output of `cat`, has a NUL next to each ASCII character.
    if (text.includes('\0')) spans.push(findSpansIgnoringNul(text, (stripped) => this.findSpans(stripped)))
    return mergeSpans(spans.flat())
  }

  /** The offset from which `text` could become a secret if more were appended, or else `text.length`. */
  findIncompleteOffset(text: string): number {
    let offset = this.options.getParent?.()?.findIncompleteOffset(text) ?? text.length
    for (const secret of this.secrets) offset = Math.min(offset, findTrailingPrefix(text, secret, secret.length - 1))
    // A complete weak secret is undecided too, because its context includes the next character.
    for (const secret of this.weakSecrets.keys())
      offset = Math.min(offset, findTrailingPrefix(text, secret, secret.length))
    if (offset === text.length) return offset
    return this.findSpans(text).find(([start, end]) => start < offset && offset < end)?.[0] ?? offset
  }

  createPlaceholder(secret: string): string {
    const parent = this.options.getParent?.()
    if (parent) return parent.createPlaceholder(secret)
    // Loaded on first use, because most runs redact nothing.
    const { createHmac, randomUUID } = process.getBuiltinModule('node:crypto')
    this.key ??= this.options.getKey?.() ?? randomUUID()
    return `[redacted:${createHmac('sha256', this.key).update(secret).digest('hex').slice(0, ID_LENGTH)}]`
  }
}

export function findPlaceholders(text: string): string[] {
  return text.match(PLACEHOLDER) ?? []
}

function mapStrings(value: unknown, transform: (text: string) => string): unknown {
  if (typeof value === 'string') return transform(value)
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, transform))
  if (!isRecord(value) || isRawInteger(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [transform(key), mapStrings(item, transform)]))
}

/** Whether the span is a URL's password, or the complete value assigned to one of `names` or to a password. */
function isInSecretContext(text: string, [start, end]: Span, names: Set<string>): boolean {
  if (/^(\w|[-.]\w|\(|:\/)/.test(text.slice(end, end + 2))) return false
  const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start)
  if (text[end] === '@' && URL_USER_PREFIX.test(before)) return true
  const name = ASSIGNMENT_PREFIX.exec(before)?.[1]
  if (name === undefined) return false
  if (names.has(name)) return true
  // In `password: password`, `const token = admin` and `{ token: admin }`, the value is an identifier.
  const isIdentifier =
    isPasswordName(text.slice(start, end)) ||
    DECLARATION_PREFIX.test(before) ||
    EXPRESSION_SUFFIX.test(text.slice(end, end + 2))
  return isPasswordName(name) && !isIdentifier
}

/** The offset of the longest prefix of `secret`, up to `maxLength`, that ends `text`, or else `text.length`. */
function findTrailingPrefix(text: string, secret: string, maxLength: number): number {
  let index = text.indexOf(secret[0]!, text.length - maxLength)
  while (index >= 0 && !secret.startsWith(text.slice(index))) index = text.indexOf(secret[0]!, index + 1)
  return index < 0 ? text.length : index
}
