import { readFileSync, statSync } from 'node:fs'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import type { ScalarTag } from 'yaml'
import { ConfigError, toLineKey, type Path, type Source } from './config-error.ts'

const MAX_DEPTH = 64
const DEPTH_ERROR_MESSAGE = `it refers to itself or is nested over ${MAX_DEPTH} deep`
/** The parser searches the whole document for each alias. */
const MAX_ALIASES = 1000
/** A 1 MiB file exceeds this only through alias expansion. */
const MAX_VALUES = 1_000_000

/** `lines` maps each value's `/`-joined path to its line number. `value` is undefined for an empty file. */
export interface YamlFile extends Source {
  value?: unknown
}

/** Reads a YAML file. Resolves to `undefined` if it is missing. Throws a `ConfigError` with the file and line. */
export async function readYaml(file: string, tags: ScalarTag[] = []): Promise<YamlFile | undefined> {
  const text = readText(file)
  if (text === undefined) return undefined
  // Importing the parser takes longer than the rest of the configuration, and most patches contain only comments.
  if (text.split(/[\r\n]/).every((line) => /^\s*(#|$)/.test(line))) return { file }
  return parseYaml(file, text.replaceAll(/\r\n?/g, '\n'), tags)
}

/** Reads a UTF-8 file and strips its byte order mark. Returns `undefined` if `file` does not exist. */
export function readText(file: string, maxMiB = 1): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return undefined
    if (stats.isDirectory()) throw new Error('it is a directory')
    if (stats.size > maxMiB * 2 ** 20) throw new Error(`it is over ${maxMiB} MiB`)
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))
    if (text.includes('\0')) throw new Error('it contains NUL bytes; save it as UTF-8')
    return text
  } catch (cause) {
    const reason =
      getErrorCode(cause) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'save it as UTF-8' : getErrorMessage(cause)
    throw new ConfigError({ location: file, message: `cannot read the file: ${reason}`, cause })
  }
}

/** Parses YAML that came from `file`, and throws as `readYaml` does. */
export async function parseYaml(file: string, text: string, customTags: ScalarTag[] = []): Promise<YamlFile> {
  const { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } = await import('yaml')
  const lineCounter = new LineCounter()
  // The parser's duplicate key check is quadratic, so `recordLines` checks instead.
  const options = { customTags, lineCounter, prettyErrors: false, merge: true, stringKeys: true, uniqueKeys: false }
  const document = parseDocument(text, options)
  const getLineNumber = (offset: number) => lineCounter.linePos(offset).line
  const createYamlError = (location: string, reason: string) =>
    new ConfigError({
      location,
      message: `invalid YAML: ${reason}`,
      fix: getSyntaxHint(text),
    })

  // A warning, such as one for an unknown tag, means that a value would be misread.
  const parseError = document.errors[0] ?? document.warnings[0]
  if (parseError) {
    const reasons: Record<string, string> = {
      MULTIPLE_DOCS: 'it contains several documents; remove the "---"',
      RESOURCE_EXHAUSTION: DEPTH_ERROR_MESSAGE,
    }
    const reason = reasons[parseError.code] ?? parseError.message
    throw createYamlError(`${file}:${getLineNumber(parseError.pos[0])}`, reason)
  }

  // YAML parses such a space as part of the key, which moves the entry to the top level.
  const invalidIndent = /^[\u00A0\u3000]\s*[\w-]+:/m.exec(text)
  if (invalidIndent)
    throw createYamlError(
      `${file}:${getLineNumber(invalidIndent.index)}`,
      'this line is not indented with ordinary spaces',
    )

  const lines: Record<string, number> = {}
  let aliasCount = 0
  const recordLines = (node: unknown, path: Path, start = node): void => {
    if (path.length > MAX_DEPTH) throw createYamlError(file, DEPTH_ERROR_MESSAGE)
    if (isAlias(node) && ++aliasCount > MAX_ALIASES) throw createYamlError(file, `it has over ${MAX_ALIASES} aliases`)
    if (isNode(start) && start.range) lines[toLineKey(path)] = getLineNumber(start.range[0])
    if (isSeq(node)) node.items.forEach((item, index) => recordLines(item, [...path, index]))
    if (!isMap(node)) return
    const seen = new Set<unknown>()
    for (const { key, value } of node.items) {
      if (!isScalar(key)) continue
      if (seen.has(key.value))
        throw createYamlError(`${file}:${getLineNumber(key.range![0])}`, 'Map keys must be unique')
      seen.add(key.value)
      recordLines(value, [...path, String(key.value)], key)
    }
  }
  recordLines(document.contents, [])
  try {
    const value: unknown = document.toJS() ?? undefined
    countValues(value, 0)
    return { file, value, lines }
  } catch (error) {
    throw createYamlError(file, getErrorMessage(error))
  }
}

/** Returns a hint for the copy-and-paste errors that the parser's message does not explain. */
function getSyntaxHint(text: string): string {
  if (/^```/m.test(text)) return 'Remove the Markdown fence (```).'
  if (text.includes('\u00A0')) return 'The file contains no-break spaces (U+00A0). Replace them with ordinary spaces.'
  if (/^[\s-]*[\w-]+\uFF1A/m.test(text)) return 'A key ends in a full-width colon (U+FF1A). Replace it with ": ".'
  return 'Indent with spaces, line up the keys of one entry, and quote a value that starts with @ or contains ": ".'
}

/** Counts the values with aliases expanded. Throws if `MAX_DEPTH` or `MAX_VALUES` is exceeded. */
function countValues(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null) return 1
  if (depth >= MAX_DEPTH) throw new Error(DEPTH_ERROR_MESSAGE)
  let count = 1
  for (const item of Object.values(value)) {
    count += countValues(item, depth + 1)
    if (count > MAX_VALUES) throw new Error('its aliases expand to over a million values')
  }
  return count
}
