import { readFileSync } from 'node:fs'
import { isSecretName } from '@dsh/settings'

/** Files that contain both settings and secrets, relative to the home directory. */
const MIXED_FILES = [
  '.npmrc',
  '.config/pnpm/rc',
  '.yarnrc',
  '.yarnrc.yml',
  '.bunfig.toml',
  '.pip/pip.conf',
  '.config/pip/pip.conf',
  '.config/uv/uv.toml',
  '.condarc',
  '.m2/settings.xml',
  '.gradle/gradle.properties',
  '.cargo/config',
  '.cargo/config.toml',
  '.bundle/config',
]

/** The variables that relocate such a file, each with the path to append to its value. */
const RELOCATIONS = [
  ['NPM_CONFIG_USERCONFIG', ''],
  ['npm_config_userconfig', ''],
  ['PIP_CONFIG_FILE', ''],
  ['XDG_CONFIG_HOME', '/pip/pip.conf'],
  ['XDG_CONFIG_HOME', '/pnpm/rc'],
  ['XDG_CONFIG_HOME', '/uv/uv.toml'],
  ['GRADLE_USER_HOME', '/gradle.properties'],
  ['CARGO_HOME', '/config.toml'],
] as const

const URL_CREDENTIALS = /(?<=:\/\/)[^\s/"'<]+@|(?<=:\/\/)[^\s/:@"'<]+:(?!\d+\/)[^\s"'<@]*@/g
const XML_SECRET = /<([\w.-]*(?:password|passphrase|token|secret|apikey)|httpHeaders)(?:\s[^>]*)?>.*?<\/\1>/gis
/** The optional prefix is the registry or scope of an npm key, as in `//host/:_authToken`. */
const ASSIGNMENT = /^[\s#;]*["']?(?:(?:\/\/\S*|@[\w.-]+):(?=[a-z_]))?([\w.@-]+)["']?(?:\[\])?\s*[=:\s]\s*(.*)$/i
/** An entry of an inline table, or a JVM system property. */
const INLINE_ASSIGNMENT = /((?:[{,]\s*|(?<=[\s="'])-D)["']?([\w.-]+)["']?\s*[=:]\s*)("[^"]*"|'[^']*'|[^\s,}]+)/g

export function listMixedFiles(env: NodeJS.ProcessEnv): string[] {
  const relocated = RELOCATIONS.flatMap(([name, suffix]) => (env[name] ? env[name] + suffix : []))
  return [...MIXED_FILES, ...relocated.filter((path) => !path.startsWith('/dev/'))]
}

/** Removes the secrets from an XML, INI, properties, TOML or YAML file, and preserves its other settings. */
export function removeSecrets(text: string): string {
  const withoutUrlCredentials = text.replaceAll(URL_CREDENTIALS, '')
  if (text.trimStart().startsWith('<')) return withoutUrlCredentials.replaceAll(XML_SECRET, '')
  const lines = withoutUrlCredentials.split('\n')
  const retainedLines: string[] = []
  for (let index = 0; index < lines.length; index++) {
    if (isSecretAssignment(lines[index]!) && !isMappingKey(lines, index)) index = findValueEnd(lines, index)
    else retainedLines.push(lines[index]!.replaceAll(INLINE_ASSIGNMENT, clearInlineSecret))
  }
  return retainedLines.join('\n')
}

/** The file's text without its secrets, or `undefined` if it cannot be read. */
export function readWithoutSecrets(path: string): { text: string; hasSecrets: boolean } | undefined {
  try {
    const original = readFileSync(path, 'utf8')
    const text = removeSecrets(original)
    return { text, hasSecrets: text !== original }
  } catch {
    return undefined
  }
}

function clearInlineSecret(match: string, prefix: string, name: string): string {
  return isSecretName(name) ? `${prefix}""` : match
}

/** In YAML, the key of a nested mapping may be any name, such as the scope `auth`. */
function isMappingKey(lines: string[], index: number): boolean {
  return /:\s*$/.test(lines[index]!) && /^\s+\S+:(\s|$)/.test(lines[index + 1] ?? '')
}

function isSecretAssignment(line: string): boolean {
  const [, name, value = ''] = ASSIGNMENT.exec(line.trimEnd()) ?? []
  if (!name || /^(true|false)$/.test(value) || /providers?$/.test(name)) return false
  // Bundler names a credential after its host.
  return isSecretName(name) || /^BUNDLE_\w+__(COM|ORG|NET|IO|DEV)$/.test(name)
}

/** The index of the last line of the value that starts at `startIndex`. */
function findValueEnd(lines: string[], startIndex: number): number {
  const firstLine = lines[startIndex]!.trimEnd()
  const [, opener] = /=\s*("""|'''|\[)/.exec(firstLine) ?? []
  const closer = opener === '[' ? ']' : opener
  if (closer && !firstLine.slice(firstLine.indexOf(opener!) + 1).includes(closer)) {
    const closerIndex = lines.findIndex((line, index) => index > startIndex && line.includes(closer))
    return closerIndex < 0 ? lines.length : closerIndex
  }
  const isContinued = (index: number): boolean =>
    lines[index]!.trimEnd().endsWith('\\') || lines[index + 1]!.search(/\S/) > firstLine.search(/\S/)
  let endIndex = startIndex
  while (endIndex + 1 < lines.length && isContinued(endIndex)) endIndex++
  return endIndex
}
