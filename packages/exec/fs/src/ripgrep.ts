import { resolve } from 'node:path'
import type { Readable } from 'node:stream'
import { getDenial, spawnWithPolicy } from '@dsh/sandbox'
import type { SpawnSpec, Subprocess } from '@dsh/subprocess'
import type { ToolExecution } from '@dsh/tools'
import { getErrorCode } from '@dsh/util'
import type { Context } from 'cordis'
import { getPolicy } from './call.ts'
import { FsError } from './error.ts'
import { getIgnoreArgs } from './ignore.ts'

const COMMON_ARGS = ['--no-config', '--no-messages', '--hidden', '--glob=!.git', '--path-separator=/', '--null']

export const UNREADABLE_NOTE = '[Some files could not be read.]'

export interface RipgrepRun {
  cwd: string
  args: string[]
  /** Reads the output, omits the paths for which `isHidden` is true, and resolves to `false` to stop the search. */
  consumeOutput: (stdout: Readable, isHidden: (path: string) => boolean) => Promise<boolean>
}

export interface RipgrepOutcome {
  hasUnreadableFiles: boolean
  hasNoOutput: boolean
}

/** Runs ripgrep on the directory `run.cwd`. If ignore rules exclude every file in it, they are not applied. */
export async function searchDirectory(ctx: Context, exec: ToolExecution, run: RipgrepRun): Promise<RipgrepOutcome> {
  const { fs } = ctx
  const workspace = fs.processPath(await fs.resolve('.', { cwd: exec.agent?.session.header.cwd }))
  const ignoreArgs = await getIgnoreArgs(fs, run.cwd, workspace)
  const outcome = await runRipgrep(ctx, exec, { ...run, args: [...ignoreArgs, ...run.args] })
  if (!outcome.hasNoOutput) return outcome
  const listing = await runRipgrep(ctx, exec, {
    cwd: run.cwd,
    args: [...ignoreArgs, '--files', '--quiet'],
    consumeOutput: (stdout) => stdout.toArray().then(() => true),
  })
  return listing.hasNoOutput ? runRipgrep(ctx, exec, { ...run, args: ['--no-ignore', ...run.args] }) : outcome
}

export async function runRipgrep(ctx: Context, exec: ToolExecution, run: RipgrepRun): Promise<RipgrepOutcome> {
  const { args, cwd } = run
  const { subprocess } = ctx
  const policy = getPolicy(ctx, exec)
  const spec: SpawnSpec = {
    argv: [await locateRipgrep(subprocess), ...COMMON_ARGS, ...args],
    cwd,
    signal: exec.signal,
    stdio: { stdin: 'ignore', stdout: 'pipe', stderr: { maxBytes: 2000 } },
    graceMs: 200,
  }
  const isRestricted = await ctx.get('permissionRules')?.createReadFilter(exec)
  let isSandboxed = true
  const child = await spawnWithPolicy(ctx, policy, spec).catch((error: unknown) => {
    if (getErrorCode(error) !== 'SANDBOX_UNAVAILABLE') throw error
    // A search modifies nothing, so it may run without the sandbox if hidden files are omitted from its results.
    isSandboxed = false
    return subprocess.spawn(spec)
  })
  const isHidden = (path: string): boolean =>
    isRestricted?.(resolve(cwd, path)) || (!isSandboxed && getDenial(policy!, 'read', resolve(cwd, path)) !== undefined)
  let isComplete = false
  try {
    isComplete = await run.consumeOutput(child.stdout!, isHidden)
  } finally {
    if (!isComplete) child.terminate()
  }
  if (!isComplete) return { hasUnreadableFiles: false, hasNoOutput: false }
  const { exitCode, signal } = await child.done
  exec.signal.throwIfAborted()
  if (exitCode === 0 || exitCode === 1) return { hasUnreadableFiles: false, hasNoOutput: exitCode === 1 }
  // `--no-messages` suppresses errors about unreadable files, so stderr describes a failure of the search itself.
  const errorMessage = signal ?? child.collected.stderr!.readFrom(0).text.trim()
  if (errorMessage) throw new FsError('FS_SEARCH_FAILED', `the search failed: ${errorMessage}`)
  return { hasUnreadableFiles: true, hasNoOutput: false }
}

/** The packaged ripgrep, or the one on PATH where processes run without it. */
export async function locateRipgrep(subprocess: Subprocess): Promise<string> {
  try {
    const { rgPath } = await import('@vscode/ripgrep')
    return await subprocess.resolveExecutable(rgPath)
  } catch {
    return subprocess.resolveExecutable('rg')
  }
}
