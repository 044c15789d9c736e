import { statSync } from 'node:fs'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { readText } from '@dsh/boot'
import { readMapping } from '../document.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { extractEnvFileSecrets } from '../redaction/variables.ts'

export const API_KEY = /_API_KEY$/

/**
 * Adds to `redactor` the secrets of the environment, of the files in `home`, and of `workspaceEnvFile`.
 * Resolves to the user's own keys, as `[ref, key]`. An unreadable file is skipped: it is reported when a key is resolved.
 */
export async function addKnownSecrets(
  redactor: Redactor,
  home: string,
  workspaceEnvFile?: string,
): Promise<[ref: string, key: string][]> {
  const { value: stored } = await readMapping(join(home, '.credentials.yaml')).catch(() => ({ value: {} }))
  const [homeEnv, workspaceEnv] = [readOptionalText(join(home, '.env')), readOptionalText(workspaceEnvFile)]
  for (const text of [homeEnv, workspaceEnv])
    for (const [name, secret] of extractEnvFileSecrets('.env', text)) redactor.addNamed(name, secret)
  for (const [name, value = ''] of Object.entries(process.env)) redactor.addVariable(name, value)

  const keys = [stored, process.env, parseEnv(homeEnv)]
    .flatMap((source) => Object.entries(source))
    .filter((entry): entry is [string, string] => typeof entry[1] === 'string')
    .filter(([ref]) => API_KEY.test(ref) || Object.hasOwn(stored, ref))
  for (const [ref, key] of keys) redactor.addNamed(ref, key.trim())
  return keys
}

function readOptionalText(file: string | undefined): string {
  try {
    return (file && statSync(file, { throwIfNoEntry: false })?.isFile() && readText(file)) || ''
  } catch {
    return ''
  }
}
