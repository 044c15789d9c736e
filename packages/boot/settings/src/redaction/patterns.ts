// Heuristics for secrets that are not known by value.
import type { Span } from './spans.ts'

const SECRET_WORD =
  /^(\w*(secret|password|passwd|passphrase|credential|authorization|cookie|apikey)s?|pass|pwd|pat|pin|auth|bearer|dsn|salt|signature)$/
const SECRET_SUFFIX = /(key|token|header)s?$|(key|token)value$|^env(ironment|vars)?$/
/** Keyboard and list keys, which a plugin's page must be able to read. */
const NON_SECRET_KEY = /(hot|shortcut|toggle|trigger|modifier|sort|group)keys?$/

/** Whether a config field, flag or header holds a secret. `apiKeyEnv` and `passwordFile` only reference one. */
export function isSecretName(name: string): boolean {
  const words = name
    .replaceAll(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
  if (words.length > 1 && /^(env|file|path|ref)$/.test(words.at(-1)!)) return false
  const joined = words.join('')
  return (SECRET_SUFFIX.test(joined) && !NON_SECRET_KEY.test(joined)) || words.some((word) => SECRET_WORD.test(word))
}

/** Up to the last `@`, because passwords often contain an unescaped `/` or `@`. */
const URL_USER = /(?<=:\/\/)(?:[^\s/@:]*:(?!\d+\/)[^\s'"`]*|[^\s/]+)(?=@)/g
const QUERY_VALUE = /(?<=[?&][\w.%-]{1,100}=)[^\s&#$'"`]+/g
const AFTER_SCHEME = /(?<=\b(?:[Bb]earer|Basic) )[^\s$'"`]+/g
/** As in a flag, a header, a connection string or JSON. */
const ASSIGNMENT = /(?<![\w-])([\w-]+)(["']?(?:=|: ?)| (?<=--[\w-]+ ))(?=("[^"]*"|'[^']*'|[^\s&;,$'"`]+))/g
const WORD = /[\w+-]{20,}/g

/** Whether `word` contains a UUID, or a run of 16 or more characters that mixes letters and digits. */
export const isRandomToken = (word: string): boolean =>
  /[\da-f]{8}(-[\da-f]{4}){3}-/i.test(word) ||
  word.split(/[_-]/).some((part) => part.length >= 16 && /\d/.test(part) && /[a-z]/i.test(part))

/** The ranges of a config value or command line that look like secrets. They may overlap. */
export function findSecretPatterns(text: string): Span[] {
  const toSpan = (start: number, match: string): Span => [start, start + match.length]
  const plain = [URL_USER, QUERY_VALUE, AFTER_SCHEME].flatMap((pattern) => [...text.matchAll(pattern)])
  const random = [...text.matchAll(WORD)].filter(([word]) => isRandomToken(word))
  const assigned = [...text.matchAll(ASSIGNMENT)].filter(([, name]) => isSecretName(name!))
  return [
    ...[...plain, ...random].map((match) => toSpan(match.index, match[0])),
    ...assigned.map((match) => toSpan(match.index + match[0].length, match[3]!)),
  ]
}
