import { statSync } from 'node:fs'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { ConfigError } from './config-error.ts'
import { readText } from './yaml.ts'

/** Variables that configure dsh. Any other `.env` variable may be a secret, which child processes must not inherit. */
const SETTING = /^DSH_(?!HOME$)|_BASE_URL$|^(https?|all|no)_proxy$/i

/** Parses a `.env` file. Returns `{}` if `file` is a directory, such as a Python virtual environment. */
export function readEnvFile(file: string): NodeJS.Dict<string> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {}
  // `parseEnv` drops a lone CR, which would join two lines into one value.
  return parseEnv(readText(file)?.replaceAll(/\r\n?/g, '\n') ?? '')
}

/** Copies dsh's settings from `$DSH_HOME/.env` to `process.env` unless already set. Returns the copied variables. */
export function loadHomeEnvironment(home: string): Record<string, string> {
  const file = join(home, '.env')
  const variables = readEnvFile(file)
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) checkLines(file, variables)
  const applied: Record<string, string> = {}
  for (const [name, value] of Object.entries(variables)) {
    if (SETTING.test(name) && value) process.env[name] ??= applied[name] = value
  }
  return applied
}

/** `parseEnv` silently skips an invalid line, which may have been intended to restrict the sandbox. */
function checkLines(file: string, variables: NodeJS.Dict<string>): void {
  for (const [index, line] of readText(file)!
    .split(/\r\n?|\n/)
    .entries()) {
    const [, name, rest = ''] = /^\s*(?:export\s+|setx?\s+"?|\$env:)?(\w+)(.*)/i.exec(line) ?? []
    if (!name || !(SETTING.test(name) || name.endsWith('_API_KEY'))) continue
    const errorMessage = validateAssignment(name, rest, variables[name])
    // Omit the value, which may be a secret.
    if (errorMessage) throw new ConfigError({ location: `${file}:${index + 1}`, message: `${name} ${errorMessage}` })
  }
}

function validateAssignment(name: string, rest: string, value: string | undefined): string | undefined {
  if (value === undefined) return `cannot be read. Write ${name}=value.`
  if (/^["'“”‘’]/.test(value)) return 'has a curly or unclosed quote. Use a pair of straight ones, or none.'
  if (/^\s*=\s*[^\s"'`#]+#/.test(rest)) return 'would be truncated at "#". Put the value in quotes.'
  if (/^\$[A-Za-z_(]|\$\{/.test(value))
    return 'refers to a variable or a command, which is not expanded. Write the value.'
  if (SETTING.test(name) && /^dsh_/i.test(name) && name !== name.toUpperCase()) return 'must be uppercase.'
  return undefined
}
