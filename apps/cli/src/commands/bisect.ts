import { EXIT, ExitError, parseNumberOption, parseOptions } from '@dsh/boot'
import { countUnrestoredPaths, describeFiles } from '@dsh/rewind'
import { bisectSession, describeBisect, describeRun } from '@dsh/rewind/bisect'
import { escapeControls } from '@dsh/util'
import { createUsageError, printJson, requireService, type Invocation } from './command.ts'

const OPTIONS = { timeout: { type: 'string' }, revert: { type: 'boolean' }, json: { type: 'boolean' } } as const

const createError = (message: string): ExitError => createUsageError('sessions', message)

/** `dsh sessions bisect`. `args` excludes the subcommand. Exits 1 unless it finds a step. */
export async function runBisect({ start, signal }: Invocation, args: string[]): Promise<number> {
  const { id, command, timeoutMs, revert, json } = parseRequest(args)
  const ctx = await start()
  const rewind = requireService(ctx, 'rewind')
  const result = await bisectSession(ctx, id, {
    command,
    timeoutMs,
    signal,
    onRun: (run) => void process.stderr.write(`${describeRun(run)}\n`),
  })
  const reverted = revert && result.step ? await rewind.revertStep(id, result.step.step) : undefined
  if (json) printJson({ ...result, reverted })
  else {
    const lines = describeBisect(result)
    if (reverted) lines.push('', ...describeFiles(reverted))
    if (reverted?.files.length) lines.push(`Undo with: dsh sessions rewind ${id} --undo`)
    if (result.step && !revert) lines.push('', 'To revert only this step, add --revert.')
    process.stdout.write(escapeControls(`${lines.join('\n')}\n`))
  }
  const hasUnrestored = reverted && countUnrestoredPaths(reverted) > 0
  return result.step && !hasUnrestored ? EXIT.completed : EXIT.failed
}

function parseRequest(args: string[]): {
  id: string
  command: string
  timeoutMs?: number
  revert?: boolean
  json?: boolean
} {
  const separatorIndex = args.indexOf('--')
  const words = separatorIndex < 0 ? [] : args.slice(separatorIndex + 1)
  if (!words.join('').trim()) throw createError('"bisect" takes a command after "--".')
  const { values, positionals } = parseOptions(args.slice(0, separatorIndex), OPTIONS, createError)
  if (positionals.length !== 1) throw createError('"bisect" takes the id of one session.')
  const timeoutSeconds = parseNumberOption(values, 'timeout', createError)
  // One argument is a shell command line. Several are a program and its arguments.
  const command = words.length === 1 ? words[0]! : words.map(quoteWord).join(' ')
  return { ...values, id: positionals[0]!, command, timeoutMs: timeoutSeconds && timeoutSeconds * 1000 }
}

const quoteWord = (word: string): string =>
  /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`
