import { mkdirSync, mkdtempDisposableSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { createTemporaryDirectory } from '@dsh/files'
import { getDenial, resolveRealPath, type Policy } from '@dsh/sandbox'
import type {} from '@dsh/shell'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import { readSession } from '../conversation.ts'
import { WorkspaceCopy } from './copy.ts'
import { createStepDiff, type BisectResult, type BisectRun } from './report.ts'
import { findFailingStep } from './search.ts'

export { describeBisect, describeRun } from './report.ts'

export interface BisectOptions {
  command: string
  /** For each run. A timeout counts as a failure. */
  timeoutMs?: number
  signal: AbortSignal
  onRun?(run: BisectRun): void
}

const DEFAULT_TIMEOUT_MS = 600_000

/** Finds the step at which `command` began to fail, by running it in sandboxed copies of the workspace. */
export async function bisectSession(ctx: Context, sessionId: string, options: BisectOptions): Promise<BisectResult> {
  const [rewind, policies] = [ctx.get('rewind'), ctx.get('sandboxPolicy')]
  if (!rewind || !policies || !ctx.get('shell'))
    throw new CodedError('BISECT_FAILED', 'Bisect requires the services rewind, sandboxPolicy and shell.')
  const { root, steps } = await rewind.steps(sessionId)
  if (!steps.length)
    throw new CodedError('BISECT_FAILED', 'This session has no snapshots of a step that changed a file.')
  const session = await readSession(ctx, sessionId)
  // In read-only mode, the workspace is protected even if it is in /tmp.
  const policy: Policy = { ...policies.of(session), mode: 'read-only', network: false, folders: [], once: true }
  await ctx.get('permissionRules')?.applyToSandbox(policy)

  using scratch = createScratchDirectory()
  const isHidden = (path: string): boolean => !!getDenial(policy, 'read', path)
  const copy = new WorkspaceCopy({ rewind, sessionId, root, isHidden }, scratch.path)
  const workdir = join(copy.directory, relative(root, resolveRealPath(session.header.cwd!)))
  const runs: BisectRun[] = []
  const result = await findFailingStep(steps.length, async (step) => {
    await copy.checkOut(step)
    using temp = mkdtempDisposableSync(join(scratch.path, 'tmp-'))
    const runPolicy = { ...policy, folders: [copy.directory, temp.path] }
    const run = { step, ...(await runCommand(ctx, runPolicy, { workdir, tempDirectory: temp.path }, options)) }
    runs.push(run)
    options.onRun?.(run)
    return run.exitCode === 0 && !run.timedOut
  })

  const step = result.outcome === 'found' ? steps[result.step - 1] : undefined
  return {
    outcome: result.outcome,
    command: options.command,
    stepCount: steps.length,
    runs,
    step: step && { ...step, diff: createStepDiff(step, (await rewind.changes(sessionId)).read) },
    currentPaths: [...copy.currentPaths],
  }
}

function createScratchDirectory(): Disposable & { path: string } {
  const directory = createTemporaryDirectory(resolveRealPath(tmpdir()), 'bisect')
  const removeDirectory = (): void => {
    process.off('exit', removeDirectory)
    rmSync(directory.path, { recursive: true, force: true })
    directory.release()
  }
  // On a signal, the launcher exits without waiting for a copy to finish.
  process.on('exit', removeDirectory)
  return { path: directory.path, [Symbol.dispose]: removeDirectory }
}

async function runCommand(
  ctx: Context,
  sandboxPolicy: Policy,
  { workdir, tempDirectory }: { workdir: string; tempDirectory: string },
  { command, timeoutMs = DEFAULT_TIMEOUT_MS, signal }: BisectOptions,
): Promise<Omit<BisectRun, 'step'>> {
  const shell = ctx.get('shell')!
  if (resolveRealPath(workdir) === workdir) mkdirSync(workdir, { recursive: true })
  const request = { command, workdir, sandboxPolicy, signal, env: { TMPDIR: tempDirectory } }
  const { exitCode, timedOut, stdout, stderr } = await shell.run({ ...shell.resolve(request), timeoutMs })
  signal.throwIfAborted()
  return { exitCode, timedOut, output: stdout.text + stderr.text }
}
