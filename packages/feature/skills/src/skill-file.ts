import { isUtf8 } from 'node:buffer'
import { parseYaml, suggestName } from '@dsh/boot'
import { isRecord, toSingleLine } from '@dsh/util'
import { isSkillName, type Skill } from './skill.ts'

const FENCE = /^---[^\S\n]*$/
/** Authors write these fields as sentences, which YAML would reject at ": " and truncate at " #". */
const PLAIN_SENTENCE =
  /^(description|when[-_]?to[-_]?use|argument-hint):([ \t]+|[ \t]*\n[ \t]+(?!- ))([^\s"'|>].*(?:\n(?:[ \t]*\n)*[ \t]+\S.*)*)/gim
const FLAGS = ['disable-model-invocation', 'user-invocable']
const MAX_TEXT_LENGTH = 1024
/** A checkout is untrusted, and each start parses the front matter of every skill in it. */
const MAX_FRONT_MATTER_LENGTH = 16_000

/** Tools differ in how they spell a field: `when_to_use`, `whenToUse`. */
const normalizeKey = (key: string): string => key.toLowerCase().replaceAll(/[-_\s]/g, '')

/** Parses a `SKILL.md`. Its front matter is data only: it has no expressions, and executable fields are ignored. */
export async function parseSkillFile(
  path: string,
  directoryName: string,
  bytes: Uint8Array,
): Promise<Omit<Skill, 'source' | 'provider'>> {
  const { frontMatter, content } = splitFrontMatter(decodeText(bytes))
  if (frontMatter.length > MAX_FRONT_MATTER_LENGTH)
    throw new Error('its front matter is over 16,000 characters. Move the details below it')
  const { value } = await parseYaml(path, frontMatter.replaceAll(PLAIN_SENTENCE, quoteSentence))
  if (!isRecord(value)) throw new Error('its front matter needs lines such as "description: …"')
  const fields = new Map(Object.entries(value).map(([key, item]) => [normalizeKey(key), item ?? undefined]))
  // A misspelt flag would allow an invocation that its author meant to disable.
  for (const key of Object.keys(value)) {
    const suggestion = !FLAGS.some((flag) => normalizeKey(flag) === normalizeKey(key)) && suggestName(key, FLAGS)
    if (suggestion) throw new Error(`it has the unknown field "${key}". ${suggestion}`)
  }

  const rawName = getTextField(fields, 'name') ?? directoryName
  const name = rawName.toLowerCase().replaceAll(/[\s_]+/g, '-')
  if (!isSkillName(name)) throw new Error(`its name, "${rawName}", may hold only a to z, digits and hyphens`)
  const description = getTextField(fields, 'description')
  if (!description) throw new Error('it needs a "description", which tells the model when to use it')
  if (!content) throw new Error('it has no instructions below its front matter')
  const whenToUse = getTextField(fields, 'when-to-use')
  const metadata = fields.get('metadata')
  const invocation = {
    modelInvocable: getBooleanField(fields, 'disable-model-invocation') !== true,
    userInvocable: getBooleanField(fields, 'user-invocable') !== false,
  }
  return {
    name,
    description,
    content,
    invocation,
    ...(whenToUse && { whenToUse }),
    ...(isRecord(metadata) && { metadata }),
  }
}

function decodeText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes)
  if (!isUtf8(bytes) || text.includes('\0')) throw new Error('it is not UTF-8 text. Save it as UTF-8')
  return text
}

/** `front` keeps the line numbers of the file. */
function splitFrontMatter(text: string): { frontMatter: string; content: string } {
  const lines = text.split(/\r\n?|\n/)
  const start = lines.findIndex((line) => line.trim())
  if (!FENCE.test(lines[start] ?? '')) throw new Error('it must start with a "---" line, then "description: …"')
  const end = lines.findIndex((line, index) => index > start && FENCE.test(line))
  if (end < 0) throw new Error('its front matter has no closing "---" line')
  const frontMatter = '\n'.repeat(start + 1) + lines.slice(start + 1, end).join('\n')
  return {
    frontMatter,
    content: lines
      .slice(end + 1)
      .join('\n')
      .trim(),
  }
}

function quoteSentence(_match: string, key: string, whitespace: string, sentence: string): string {
  return `${key}:${whitespace}'${sentence.replaceAll("'", "''")}'`
}

function getTextField(fields: Map<string, unknown>, key: string): string | undefined {
  const value = fields.get(normalizeKey(key))
  if (value === undefined) return undefined
  if (typeof value !== 'string' && typeof value !== 'number') throw new Error(`its "${key}" must be text`)
  return toSingleLine(String(value), MAX_TEXT_LENGTH)
}

function getBooleanField(fields: Map<string, unknown>, key: string): boolean | undefined {
  const value = fields.get(normalizeKey(key))
  if (value === undefined) return undefined
  const literal = JSON.stringify(value).replaceAll('"', '').trim()
  if (/^(true|yes|on)$/i.test(literal)) return true
  if (/^(false|no|off)$/i.test(literal)) return false
  throw new Error(`its "${key}" must be true or false, not ${JSON.stringify(value)}`)
}
