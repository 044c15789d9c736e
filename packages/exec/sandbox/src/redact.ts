import { getText } from '@dsh/llm'
import { extractEnvFileSecrets, findPlaceholders, type Redactor } from '@dsh/settings'
import type { ToolExecution, ToolResult } from '@dsh/tools'
import { isRecord } from '@dsh/util'
import type { Context } from 'cordis'
import { EnvFileIndex } from './env-files.ts'

export const name = 'redact-keys'
export const inject = ['credentials', 'tools']

/** Their arguments are only displayed, or sent to an agent whose own calls are checked. */
const MESSAGE_TOOLS = new Set(
  'ask_user_question exit_plan_mode send_message session_search subagent todo_write update_goal'.split(' '),
)
/** They restore or reject the placeholders in their text arguments. */
const RESTORING_TOOLS = new Set(['edit', 'write'])
const ENV_FILE_PATH = /(?<![^\s"'`=<>|;&:])[^\s"'`=<>|;&:]{0,500}\.env[\w.-]*/g
const ASSIGNMENT = /\b[A-Z][A-Z\d_]*=\S+/g

/** Keeps secrets out of tool results, and placeholders out of files and commands. */
export function apply(ctx: Context): void {
  const { credentials } = ctx
  const { redactor } = credentials
  const indexes = new Map<string, EnvFileIndex>()
  const checkedValues = new Set<string>()
  // Loaded on the first call of each task: a run without calls does not need them, and keys may change between tasks.
  let loading: Promise<void> | undefined
  ctx.on('agent/status', () => void (loading = undefined))

  async function loadSecrets(exec: ToolExecution, output = ''): Promise<void> {
    await (loading ??= credentials.loadSecrets())
    const root = exec.agent?.session.header.cwd
    const fs = ctx.get('fs')
    if (!root || !fs) return
    const index = indexes.getOrInsertComputed(root, () => new EnvFileIndex(fs, redactor, root))
    const filePath = getFilePath(exec)
    if (filePath !== undefined) return index.refresh([filePath])

    const argumentPaths = findEnvFilePaths(JSON.stringify(exec.arguments) ?? '')
    await index.refresh([...argumentPaths, ...findEnvFilePaths(output)])
    // After `cd`, or with a glob, the path of a new file cannot be derived from the call.
    if (output && (hasNewSecretAssignment(redactor, output, checkedValues) || argumentPaths.length)) {
      await index.scan()
      await index.refresh([])
    }
  }

  ctx.tools.guard(checkPlaceholders)
  // Before the call for its live output, which file tools do not have, and after it for the files that it changed.
  ctx.on('tools/execute', (exec, next) => (loading && getFilePath(exec) ? next() : loadSecrets(exec).then(next)))
  ctx.on(
    'tools/finalize',
    async (exec, next) => {
      const result = await next()
      await loadSecrets(exec, getText(result.content))
      return redactResult(redactor, result)
    },
    { prepend: true },
  )
}

function checkPlaceholders(exec: ToolExecution): string | undefined {
  if (MESSAGE_TOOLS.has(exec.name)) return undefined
  const text = RESTORING_TOOLS.has(exec.name) ? getFilePath(exec) : JSON.stringify(exec.arguments)
  const [placeholder] = findPlaceholders(text ?? '')
  if (!placeholder) return undefined
  return (
    `the arguments contain ${placeholder}, a redaction placeholder that ${exec.name} would use as literal text instead of the secret. ` +
    'Reference the value without displaying it, for example `set -a; . ./.env; cmd "$NAME"`, `cp .env other` or `grep \'^NAME=\' .env >> other`.'
  )
}

/** `value` is not redacted: it is neither logged nor sent, and a program in code mode needs the real data. */
function redactResult(redactor: Redactor, result: ToolResult): ToolResult {
  const { content, meta, additionalContexts } = result
  const fields = { content, meta, additionalContexts, ...(result.isError && { error: result.error }) }
  const redacted = redactor.redactJson(fields)
  return redacted === fields ? result : { ...result, ...redacted }
}

function getFilePath({ arguments: args }: ToolExecution): string | undefined {
  return isRecord(args) && typeof args.file_path === 'string' ? args.file_path : undefined
}

function findEnvFilePaths(text: string): string[] {
  if (!text.includes('.env')) return []
  return (text.match(ENV_FILE_PATH) ?? []).filter((path) => !/(process|meta)\.env/.test(path))
}

/** Whether `output` assigns a secret that is neither redacted nor in `checkedValues`, to which it is then added. */
function hasNewSecretAssignment(redactor: Redactor, output: string, checkedValues: Set<string>): boolean {
  const previousSize = checkedValues.size
  for (const [name, secret] of extractEnvFileSecrets('.env', output.match(ASSIGNMENT)?.join('\n') ?? ''))
    if (!redactor.findSpans(`${name}=${secret}`).length) checkedValues.add(secret)
  return checkedValues.size > previousSize
}
