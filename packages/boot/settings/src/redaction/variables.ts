// Classification of environment variables, in the process environment and in `.env` files.
import { unescape } from 'node:querystring'
import { parseEnv } from 'node:util'
import { isRandomToken } from './patterns.ts'

const SECRET_WORD =
  /^((API|ACCESS|PRIVATE|SECRET)?KEYS?|PAT|PASS|CREDENTIALS?|AUTHORIZATION|BEARER|.*(TOKEN|SECRETS?|PASS(WORD|WD|PHRASE)))$/
const SECRET_SUFFIX = /_(AUTH|PWD|COOKIES?|DSN)$/i
/** These hold names of settings, and git fails if one that GIT_CONFIG_COUNT declares is missing. */
const GIT_SETTING = /^GIT_CONFIG_KEY_\d+$/
/** Secret, but not by enough of a margin to remove the variable from a command's environment. */
const REDACTED_SUFFIX = /(_(PW|PIN|SALT|PEPPER|PSK|MNEMONIC|SIGNATURE)|(?<!MON|TUR|HOT|HOC)KEY|(DB|SQL)PASS)$/i
/** The variable describes a secret, as `TOKEN_TTL` does, or holds a public identifier. */
const METADATA_SUFFIX =
  /_((?<!ACCESS_KEY_)ID|NAME|USER(NAME)?|HOST(NAME)?|DOMAIN|PORT|REGION|BUCKET|UR[LI]|ENDPOINT|PATH|FILE|DIR|TTL|EXPIR[A-Z]*(_[A-Z]+)?|LIFETIME|TIMEOUT|AGE|SECONDS|MINUTES|HOURS|DAYS|MS|LENGTH|SIZE|LIMIT|COUNT|ROUNDS|TYPE|MODE|ALG(ORITHM)?|PREFIX|HEADER|ISSUER|AUDIENCE|PROVIDER|ENABLED|VERSION|SHA|COMMIT|MODEL|HASHER|ROUTE|SCOPES?|SYMBOL|CLASS|TAG|RELEASE|REVISION|ADDRESS|TENANT|PROJECT)$/i
/** With an `IDENTIFIER_VALUE`, the variable names a column, a cache entry, a cookie or an implementation. */
const IDENTIFIER_NAME =
  /(^|_)((CACHE|STORAGE|PRIMARY|FOREIGN|PARTITION|SORT|ROUTING|PROJECT)_KEY|COOKIE|STORAGE|STRATEGY|BACKEND|DRIVER|METHOD|POLICY|FORMAT)$/i
const IDENTIFIER_VALUE = /^[A-Z_]?[a-z]+(([-_.:]|[A-Z])[a-z]+)*([-_.:]v?\d{1,2})?$/
/** Options whose names end like those of secrets. */
const OPTION_NAME = /^((MAX|MIN)_(\w+_)?TOKENS?|CORS_(\w+_)?CREDENTIALS)$/i
const KEYWORD_VALUE = /^(true|false|yes|no|on|off|null|none|undefined|enabled|disabled|[01]?)$/i
const REFERENCE_VALUE = /^\$(\{.*\}|\(.*|[A-Z_][A-Z\d_]*)$/
const REFERENCE_DEFAULT = /^\$\{\w+:?[-=](.+)\}$/
const EXAMPLE_VALUE =
  /^(value|string|todo|<.*>|\.{3}|\*+|([\w-]+[-_])?x{4,}|(\w+[-_])?your[-_ ][a-z_ -]+|[a-z_ -]+[-_ ]here)$/i
const PATH_VALUE = /^(~|\.{0,2}|[A-Z]:)([/\\][\w.@ -]+)+[/\\]?$/
const FILE_VALUE = /^([\w%~.@: /\\-]*[/\\])?[\w-]+\.(json|pem|key|crt|pub|p8|p12|pfx|jks|ya?ml)$/
const URL_VALUE = /^[a-z][\w+.:-]*:\/\//i
/** Up to the last `@`, because passwords often contain an unescaped `/` or `@`. */
const URL_PASSWORD = /:\/\/[^\s/@:]*:(?!\d+[/?,])((?:(?!:\/\/)\S)+)@/g
/** Connection strings without `://`: Go's MySQL driver and Oracle's JDBC driver. */
const DSN_PASSWORD = /^(?:[\w.-]+:(?=\S+@(?:tcp|unix)\()|jdbc:oracle:\w+:\w+\/)(\S+)@/g
/** A query parameter, a field of a connection string, a flag or a JSON property. */
const PARAMETER = /(?<![\w-])([\w-]+)(?:=([^\s&;"']+)|"\s*:\s*"((?:\\.|[^"\\])+)")/g
const SECRET_PARAMETER = /^(pwd|auth|sig(nature)?)$/i
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]*?)(?:-----END|$)/g
/** The last line of a private key may be this short. */
const BASE64_PADDED = /^[\w+/]{2,3}==?$/
const TOKEN = /[\w+/=.~-]{20,}/g
/** One assignment as it is written, also in a comment. The value is quoted, or ends at a trailing comment. */
const ASSIGNMENT_LINE =
  /^[ \t#]*(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|: )[ \t]*(?:(["'`])((?:\\.|(?!\2)[^\\\n])*)\2|([^\s#"'`].*?)(?=[ \t]+#|[ \t]*$))/gm
/** A comment such as `# Token: create one in the dashboard`, which resembles an assignment. */
const PROSE_COMMENT = /^[ \t]*#[ \t#]*[\w.-]+: +[A-Za-z]+,? [a-z]+ .*$/gm
const TEMPLATE_FILE = /[._-](example|sample|template|tpl|dist)\b/i

/** Whether a variable is removed from the environment of commands because of its name. */
export function isSecretVariable(name: string): boolean {
  if (GIT_SETTING.test(name)) return false
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
  return SECRET_SUFFIX.test(name) || words.some((word) => SECRET_WORD.test(word.toUpperCase()))
}

export const isPasswordName = (name: string): boolean =>
  /((?<!by|com)pass|pass(word|wd|phrase)|pwd|secret|token|api_?key)$/i.test(name)

/** Whether `secret` could occur in ordinary text: it is very short, a number, a word or a short identifier. */
export const isWeakSecret = (secret: string): boolean =>
  (secret.length < 6 && !BASE64_PADDED.test(secret)) ||
  /^(\d{1,11}|[A-Z]?[a-z]{1,14}|[A-Z]{1,11})$/.test(secret) ||
  (secret.length < 12 && /^[a-z]+([-_. ][a-z]+)+$/.test(secret))

/** The parts of a variable's value that are secret. Hosts, paths, flags and example values are not. */
export function extractSecrets(name: string, rawValue: string): string[] {
  const value = rawValue.trim().replace(REFERENCE_DEFAULT, '$1')
  if (isOrdinaryValue(value)) return []
  const embedded = extractEmbeddedSecrets(value)
  if (URL_VALUE.test(value)) return [...embedded, ...extractUrlTokens(name, value)]
  if (embedded.length && /^[{[]|-----BEGIN /.test(value)) return embedded
  const isSecret = hasSecretName(name) || (isSecretVariable(name) && isRandomToken(value))
  if (!isSecret || isPath(value) || (IDENTIFIER_NAME.test(name) && IDENTIFIER_VALUE.test(value))) return embedded
  // Tools display a multi-line value with line numbers or other line endings, so each line is a secret.
  const lines = value.split(/\r?\n/).map((line) => line.trim().replace(/^(Bearer|Basic|Token) /i, ''))
  return [...embedded, ...lines.filter((line) => line && !line.startsWith('-----'))]
}

/** The `[name, secret]` pairs of a `.env` file. A template such as `.env.example` has only its random tokens. */
export function extractEnvFileSecrets(fileName: string, content: string): [name: string, secret: string][] {
  // UTF-16 that was decoded as UTF-8 starts with U+FFFD, and has a NUL next to each ASCII character.
  const text = content.replaceAll(/^[\uFEFF\uFFFD]+|\0/g, '').replaceAll(/\r\n?/g, '\n')
  // parseEnv omits comments, overridden duplicates and the text after a bare `#`, all of which tools display.
  const assignments = text.replaceAll(PROSE_COMMENT, '').matchAll(ASSIGNMENT_LINE)
  const written = [...assignments].map((match) => [match[1]!, match[3] ?? match[4]!] as const)
  const pairs = [...Object.entries(parseEnv(text)), ...written].flatMap(([name, value = '']) =>
    [...extractSecrets(name, value), ...extractUnnamedToken(name, value)].map((secret): [string, string] => [
      name,
      secret,
    ]),
  )
  // An unquoted multi-line key is not part of any parsed value.
  for (const line of extractPrivateKeyLines(text)) pairs.push(['', line])
  return TEMPLATE_FILE.test(fileName) ? pairs.filter(([, secret]) => isRandomToken(secret)) : pairs
}

export const isEnvFileName = (name: string): boolean => /^\.env|\.env$/.test(name)

function hasSecretName(name: string): boolean {
  if (METADATA_SUFFIX.test(name) || OPTION_NAME.test(name)) return false
  return isSecretVariable(name) || REDACTED_SUFFIX.test(name)
}

/** A Base64 key may start with a slash too. */
function isPath(value: string): boolean {
  return FILE_VALUE.test(value) || (PATH_VALUE.test(value) && !isRandomToken(value.replaceAll('/', '')))
}

function isOrdinaryValue(value: string): boolean {
  return KEYWORD_VALUE.test(value) || REFERENCE_VALUE.test(value) || EXAMPLE_VALUE.test(value)
}

function extractEmbeddedSecrets(value: string): string[] {
  const passwords = [...value.matchAll(URL_PASSWORD), ...value.matchAll(DSN_PASSWORD)].flatMap(([, password]) => [
    password!,
    unescape(password!),
  ])
  const parameters = [...value.matchAll(PARAMETER)]
    .filter(([, name]) => hasSecretName(name!) || SECRET_PARAMETER.test(name!))
    .map(([, , plain, quoted]) => plain ?? quoted!)
    .filter((secret) => !secret.startsWith('-----') && !PATH_VALUE.test(secret))
  return [...passwords, ...parameters, ...extractPrivateKeyLines(value)].filter((secret) => !isOrdinaryValue(secret))
}

function extractPrivateKeyLines(text: string): string[] {
  return [...text.matchAll(PRIVATE_KEY)].flatMap(([, body]) =>
    body!.split(/\\[rn]|[\s"']/).filter((line) => /^[A-Za-z\d+/]+={0,2}$/.test(line)),
  )
}

/** Tokens in the user, path or query of a URL, as in a webhook or a DSN. The host is not secret. */
function extractUrlTokens(name: string, url: string): string[] {
  const [, user = '', path = ''] = /:\/\/(?:([^/@:]*)\S*@)?[^/?]*(.*)/s.exec(url) ?? []
  const tokens = [user, ...path.split(/[/?&=#]/)].filter(isRandomToken)
  return user && hasSecretName(name) && !url.includes(`//${user}:`) ? [user, ...tokens] : tokens
}

/** A generated key under a name that does not indicate one, such as `STRIPE=sk_live_…`. */
function extractUnnamedToken(name: string, value: string): string[] {
  if (METADATA_SUFFIX.test(name) || PATH_VALUE.test(value) || FILE_VALUE.test(value)) return []
  if (/^[a-z\d.-]+\.[a-z]{2,10}$/.test(value)) return []
  return value.match(TOKEN)?.[0] === value && isRandomToken(value) ? [value] : []
}
