import { mkdirSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Agent } from '@dsh/agent'
import { EXIT, ExitError, rethrowAsUsageError } from '@dsh/boot'
import { createTemporaryDirectory, type TemporaryPath } from '@dsh/files'
import type { Usage } from '@dsh/llm'
import { runTask, SessionController, type SessionOptions } from '@dsh/chat'
import { requireSandbox } from '@dsh/sandbox'
import { addEventUsage, NO_USAGE, type SessionEvent } from '@dsh/session'
import { toJsonLines } from '@dsh/session-query'
import { redactSecrets } from '@dsh/settings'
import type {} from '@dsh/shell'
import { getErrorMessage, takeTail } from '@dsh/util'
import type { Context } from 'cordis'
import { WorkspaceCopy } from './workspace-copy.ts'
import type { Settings } from './config.ts'
import { RateLimiter } from './rate-limiter.ts'
import type { Result, Runner, Task } from './tasks.ts'

const VERIFY_OUTPUT_LENGTH = 4000

/** Creates a result with reason `error`, which is also the initial value of a task's result. */
export function createErrorResult({ id, verify }: Pick<Task, 'id' | 'verify'>, errorMessage?: string): Result {
  return {
    id,
    reason: 'error',
    passed: verify ? false : null,
    answer: '',
    diff: '',
    usage: NO_USAGE,
    problem: errorMessage,
  }
}

/** Runs tasks in this process, under this process's keys and permissions. */
export class LocalRunner implements Runner {
  readonly rateLimiter: RateLimiter
  private readonly controller: SessionController
  private root: TemporaryPath | undefined

  constructor(
    private readonly ctx: Context,
    private readonly settings: Settings,
    private readonly session: SessionOptions,
  ) {
    this.rateLimiter = new RateLimiter(ctx)
    this.controller = new SessionController(ctx)
  }

  /** Throws if the tasks' permission mode cannot be enforced. */
  async checkSandbox(): Promise<void> {
    if (this.ctx.get('sandbox')?.isExpectedToWork?.()) return
    const chat = await this.controller.open(this.session).catch(rethrowAsUsageError)
    await requireSandbox(this.ctx, chat.agent.session).finally(() => chat.close())
  }

  async validateTasks(tasks: Task[]): Promise<void> {
    for (const model of new Set(tasks.map((task) => task.model))) {
      await this.checkModel(model).catch((error: unknown) => {
        const { id } = tasks.find((task) => task.model === model)!
        throw new ExitError(EXIT.usage, `The task ${JSON.stringify(id)} cannot run: ${getErrorMessage(error)}`)
      })
    }
  }

  async run(
    task: Task,
    _key: string,
    onUsage: (usage: Usage) => void,
    signal: AbortSignal,
  ): Promise<Result | undefined> {
    const result = createErrorResult(task)
    const directory = await mkdtemp(join((this.root ??= this.createRootDirectory()).path, 'task-'))
    const onEvent = (event: SessionEvent): void => {
      const usage = addEventUsage(result.usage, event)
      if (usage !== result.usage) onUsage((result.usage = usage))
    }
    try {
      const copy = new WorkspaceCopy(this.ctx, directory, signal)
      await copy.create(task.workspace)
      await this.runInCopy(task, copy, result, { onEvent, signal })
    } catch (error) {
      Object.assign(result, { reason: 'error', problem: getErrorMessage(error) })
    }
    await this.removeDirectory(directory)
    return signal.aborted ? undefined : result
  }

  async close(): Promise<void> {
    if (!this.root) return
    await this.removeDirectory(this.root.path)
    this.root.release()
  }

  /** The temporary session is not stored, because it receives no message. */
  private async checkModel(model: string | undefined): Promise<void> {
    const { ctx } = this
    const chat = await this.controller.open({ ...this.session, model })
    const { provider } = chat.settings
    await chat.close()
    if (ctx.llm.listProviders().some(({ id, keyRef }) => id === provider && keyRef))
      await ctx.llm.resolveAddress(provider)
  }

  /** Mutates `result` incrementally, so that a later failure keeps the answer and the log. */
  private async runInCopy(
    task: Task,
    copy: WorkspaceCopy,
    result: Result,
    runOptions: { onEvent: (event: SessionEvent) => void; signal: AbortSignal },
  ): Promise<void> {
    const { ctx, session: options } = this
    const chat = await this.controller.open({ ...options, cwd: copy.cwd, model: task.model ?? options.model })
    const { agent } = chat
    const { session } = agent
    try {
      const outcome = await runTask(ctx, chat, { prompt: task.prompt, limits: task.limits, ...runOptions })
      Object.assign(result, { reason: outcome.reason, answer: outcome.text, problem: outcome.errorMessage })
      Object.assign(result, {
        session: session.id,
        log: [...toJsonLines({ meta: session.header, events: session.events })].join(''),
      })
      result.diff = redactSecrets(this.ctx, await copy.diffTracker.createDiff())
      if (!task.verify || outcome.reason === 'error') return
      result.verify = await this.runVerifyCommand(task.verify, agent, runOptions.signal)
      result.passed = result.verify.exitCode === 0
    } finally {
      await chat.close()
    }
  }

  /** `command` runs code that the task wrote, so it uses the task's sandbox policy. */
  private async runVerifyCommand(
    command: string,
    { session }: Agent,
    signal: AbortSignal,
  ): Promise<NonNullable<Result['verify']>> {
    const { shell, sandboxPolicy } = this.ctx
    const request = { command, workdir: session.header.cwd, signal, sandboxPolicy: sandboxPolicy.of(session) }
    const spec = { ...shell.resolve(request), timeoutMs: this.settings.verifyTimeoutMs }
    const { exitCode, timedOut, stdout, stderr } = await shell.run(spec)
    return {
      exitCode,
      timedOut,
      output: takeTail(redactSecrets(this.ctx, stdout.text + stderr.text), VERIFY_OUTPUT_LENGTH),
    }
  }

  private createRootDirectory(): TemporaryPath {
    const parent = resolve(this.settings.workDir ?? (process.platform === 'win32' ? tmpdir() : '/var/tmp'))
    mkdirSync(parent, { recursive: true })
    return createTemporaryDirectory(parent, 'batch')
  }

  private removeDirectory(directory: string): Promise<void> {
    const logFailure = (error: unknown): void =>
      this.ctx.logger.warn('Could not remove a workspace copy: %s', getErrorMessage(error))
    return rm(directory, { recursive: true, force: true, maxRetries: 3 }).catch(logFailure)
  }
}
