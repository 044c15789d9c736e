import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { parseModelName, selectModel } from '@dsh/agent'
import { EXIT, ExitError, parseOptions } from '@dsh/boot'
import { openSqlite, SQLITE_FIX } from '@dsh/files'
import type {} from '@dsh/llm'
import { getSandboxRemedy } from '@dsh/sandbox'
import { getErrorMessage, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import { SOURCES } from './auth.ts'
import { createUsageError, requireService, printTable, type Invocation } from './command.ts'
import type { CheckResult } from './doctor-diagnosis.ts'

export const help = `Usage: dsh doctor [--profile <name>] [--model [provider/]id]

Checks Node, the home, the profile, the default model's key, the sandbox and SQLite, and prints a fix for each failure.
It makes no network requests.

With --model, it tests that model instead, with two small requests that the provider bills: key, connection, model id,
streaming, tool call, tool result, usage, window and price. No workspace content is sent, and no session is stored.
`

const MIN_FREE_BYTES = 2 ** 20

export async function executeCommand(invocation: Invocation): Promise<void> {
  const createError = (message: string): Error => createUsageError('doctor', message)
  const {
    values: { model },
    positionals,
  } = parseOptions(invocation.launch.args, { model: { type: 'string' } }, createError)
  if (positionals.length) throw createError('It takes no arguments.')
  if (model === '') throw createError('--model needs a value.')

  const results = await (model ? runModelChecks(invocation, model) : runLocalChecks(invocation))
  printTable(results.flatMap(formatRows))
  const failureCount = results.filter(({ status }) => status === 'FAIL').length
  if (failureCount)
    throw new ExitError(EXIT.failed, `${failureCount} ${failureCount === 1 ? 'check' : 'checks'} failed`)
}

function formatRows({ status, name, detail, fix }: CheckResult): string[][] {
  if (!fix) return [[status, name, detail]]
  return [
    [status, name, toSingleLine(detail.replace(fix, ''), 600)],
    ['', '', `Fix: ${fix}`],
  ]
}

async function runModelChecks({ start, signal }: Invocation, modelName: string): Promise<CheckResult[]> {
  const [ctx, { checkModel }] = await Promise.all([start(), import('./doctor-model.ts')])
  const llm = requireService(ctx, 'llm')
  const providers = llm.listProviders().map(({ id }) => id)
  const config = selectModel(requireService(ctx, 'agentDefaultModel'), undefined, parseModelName(modelName, providers))
  return Array.fromAsync(checkModel(llm, config, signal))
}

async function runLocalChecks({ launch, start }: Invocation): Promise<CheckResult[]> {
  const results: CheckResult[] = []
  /** `probe` returns a description of the result, or throws on failure. */
  async function runCheck(name: string, fix: string, probe: () => string | Promise<string>): Promise<void> {
    try {
      results.push({ status: 'ok', name, detail: await probe() })
    } catch (error) {
      results.push({ status: 'FAIL', name, detail: getErrorMessage(error), fix })
    }
  }

  let ctx: Context | undefined
  results.push({ status: 'ok', name: 'Node', detail: `${process.version} on ${process.platform}` })
  await runCheck('Home', 'Set DSH_HOME to a writable directory with free space, or delete sessions.', () =>
    checkWritable(launch.home),
  )
  await runCheck('Profile', 'Correct that file. --safe-mode starts without your patches and bundles.', async () => {
    ctx = await start()
    return `${launch.profile}, which starts`
  })
  if (ctx) {
    await runCheck('Key', 'Run "dsh auth set <provider>", or choose another model in settings.yaml.', () =>
      checkKey(ctx!),
    )
    await runCheck('Sandbox', getSandboxRemedy(), () => checkSandbox(ctx!))
  }
  await runCheck('SQLite', SQLITE_FIX, getSqliteVersion)
  return results
}

function checkWritable(home: string): string {
  let nearest = home
  while (!existsSync(nearest)) nearest = dirname(nearest)
  if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a directory`)
  accessSync(nearest, constants.W_OK)
  const { bavail, blocks, bsize } = statfsSync(nearest)
  if (blocks && bavail * bsize < MIN_FREE_BYTES)
    throw new Error(`the disk of ${home} is full: ${bavail * bsize} bytes are free`)
  return home
}

async function checkKey(ctx: Context): Promise<string> {
  const { provider, model } = requireService(ctx, 'agentDefaultModel').currentSelection()
  await requireService(ctx, 'llm').resolveModelInfo(provider, model)
  const ref = requireService(ctx, 'llm')
    .listProviders()
    .find(({ id }) => id === provider)?.keyRef
  if (!ref) return `${provider}/${model} needs no stored key`
  const { source } = await requireService(ctx, 'credentials').describe(ref)
  if (!source) throw new Error(`${provider}/${model} needs ${ref}, which is not set`)
  return `${ref} for ${provider}/${model}, from ${SOURCES[source]}`
}

async function checkSandbox(ctx: Context): Promise<string> {
  const policy = requireService(ctx, 'sandboxPolicy').of(undefined)
  if (policy.mode === 'danger-full-access') return 'off, because the mode is danger-full-access'
  const backend = await requireService(ctx, 'sandbox').getBackend(policy)
  const limitation = backend === 'landlock' ? '. It is more limited than user namespaces: see docs/safety.md' : ''
  return `${backend}, in the mode ${policy.mode}${limitation}`
}

async function getSqliteVersion(): Promise<string> {
  const database = await openSqlite(':memory:')
  try {
    return String(database.prepare('SELECT sqlite_version()').pluck().get())
  } finally {
    database.close()
  }
}
