import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { suggestName } from '@dsh/boot'
import { getProviderVariable } from '@dsh/llm'
import type { Credentials, CredentialSource } from '@dsh/settings'
import { createUsageError, requireService, printTable, type Invocation } from './command.ts'

export const help = `Usage: dsh auth list
       dsh auth set <name>
       dsh auth unset <name>

A name is a provider, such as deepseek or openai, or a variable, such as GATEWAY_KEY.
"set" asks for the key without showing it, or reads it from a pipe, and stores it in $DSH_HOME/.credentials.yaml.
`

export const SOURCES: Record<CredentialSource, string> = {
  env: 'the environment',
  file: '.credentials.yaml',
  'user-env': '$DSH_HOME/.env',
  'project-env': "the workspace's .env",
}

export async function executeCommand({ launch, start }: Invocation): Promise<void> {
  const [subcommand = 'list', name, ...extra] = launch.args
  if (subcommand === 'list' && !name) return listKeys(requireService(await start(), 'credentials'))
  // Error messages never echo arguments, because one may be a key.
  if (subcommand !== 'set' && subcommand !== 'unset')
    throw createUsageError('auth', 'The subcommands are list, set and unset.')
  if (extra.length)
    throw createUsageError('auth', "A key on the command line would stay in your shell's history. Give only its name.")
  const ref = toKeyReference(name)
  const ctx = await start()
  const credentials = requireService(ctx, 'credentials')
  const providers = requireService(ctx, 'llm')
    .listProviders()
    .map(({ id }) => id.replace(/-official$/, ''))
  const suggestion =
    subcommand === 'set' &&
    name !== ref &&
    !providers.some((id) => toKeyReference(id) === ref) &&
    suggestName(name!, providers)
  if (suggestion)
    throw createUsageError('auth', `There is no such provider. ${suggestion} To store the key anyway, name it ${ref}.`)
  if (subcommand === 'set') await credentials.set(ref, await readKey(ref))
  else await credentials.unset(ref)
  const { source } = await credentials.describe(ref)
  process.stdout.write(source ? `${ref} now comes from ${SOURCES[source]}.\n` : `${ref} is not set.\n`)
}

async function listKeys(credentials: Credentials): Promise<void> {
  const refs = new Set(['DEEPSEEK_API_KEY', ...(await credentials.list())])
  const formatRow = async (ref: string): Promise<string[]> => {
    const { source } = await credentials.describe(ref)
    return [ref, source ? `set in ${SOURCES[source]}` : 'not set']
  }
  printTable(await Promise.all([...refs].map(formatRow)))
}

function toKeyReference(name = ''): string {
  if (/^[A-Z_][A-Z\d_]*$/.test(name)) return name
  if (!/^(?!sk-)[a-z][a-z\d._-]{0,30}$/.test(name))
    throw createUsageError('auth', 'Name a provider, such as deepseek, or a variable.')
  return getProviderVariable(name.replace(/-official$|_api_key$/, ''), 'API_KEY')
}

async function readKey(ref: string): Promise<string> {
  const key = (process.stdin.isTTY ? await readHiddenLine(`${ref}: `) : await text(process.stdin)).trim()
  if (/[^!-~]/.test(key))
    throw createUsageError(
      'auth',
      'The key contains a space or a character that is not printable ASCII. Enter only the key.',
    )
  return key
}

async function readHiddenLine(prompt: string): Promise<string> {
  // With `terminal: true` and no `output`, readline handles line editing without echo.
  const reader = createInterface({ input: process.stdin, terminal: true })
  reader.on('SIGINT', () => reader.close())
  process.stderr.write(prompt)
  const [line = ''] = (await Promise.race([once(reader, 'line'), once(reader, 'close')])) as string[]
  reader.close()
  process.stderr.write('\n')
  return line
}
