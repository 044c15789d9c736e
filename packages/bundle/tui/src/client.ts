import type { Agent } from '@dsh/agent'
import { rethrowAsUsageError, EXIT, ExitError } from '@dsh/boot'
import {
  FileSearch,
  SessionController,
  type ChatSession,
  type OpenOptions,
  type Prompt,
  type SessionOptions,
} from '@dsh/chat'
import type {} from '@dsh/subprocess'
import { successor } from '@dsh/session'
import { getErrorMessage, escapeControls, waitWithTimeout } from '@dsh/util'
import type { Context } from 'cordis'
import { registerRequestHandlers } from './requests.ts'
import type { ClientContext } from './client-context.ts'
import { isCommand, listCommands, runCommand } from './commands.ts'
import { Composer } from './composer.ts'
import { Conversation } from './conversation.ts'
import { renderResumeHint, renderHeading, renderKeyHint } from './banners.ts'
import { handleKey } from './keys.ts'
import { Menus } from './menus.ts'
import { renderFailure } from './notices.ts'
import { Terminal } from './terminal.ts'
import { wrapText, yellow } from './text.ts'
import { View } from './view.ts'

const HISTORY_LENGTH = 100
/** How long a line waits for the previous command, so that a fast one applies first and a slow one cannot block. */
const COMMAND_TIMEOUT_MS = 500

/** Runs until the user quits or `signal` is aborted. */
export async function runClient(
  ctx: Context,
  flags: SessionOptions,
  initialMessage: string,
  signal: AbortSignal,
): Promise<void> {
  const client = new Client(ctx, flags)
  await client.open({ ...flags, confirmMove }).catch(rethrowAsUsageError)
  await client.run(initialMessage, signal)
}

/** Runs before the client takes over the terminal. */
async function confirmMove(missingDirectory: string, cwd: string): Promise<boolean> {
  const { createInterface } = await import('node:readline/promises')
  using prompt = createInterface({ input: process.stdin, output: process.stdout })
  const question = `This session worked in ${missingDirectory}, which no longer exists.\nMove it to ${cwd}? [y/N] `
  // Ctrl+C and Ctrl+D reject.
  return /^y(es)?$/i.test((await prompt.question(escapeControls(question)).catch(() => '')).trim())
}

/** Connects the terminal to the open session. */
class Client implements ClientContext {
  readonly terminal = new Terminal()
  readonly menus = new Menus(() => this.terminal.scheduleImmediateDraw())
  readonly composer: Composer
  conversation!: Conversation
  chat!: ChatSession
  isExitPending = false
  quit = (): void => {}

  private readonly controller: SessionController
  /** Work that shows the spinner. */
  private readonly tasks = new Set<AbortController>()
  /** A submission waits for the previous submission and for a session that is being opened. */
  private lastSubmission: Promise<unknown> | undefined
  private opening: Promise<unknown> | undefined

  constructor(
    readonly ctx: Context,
    private readonly flags: SessionOptions,
  ) {
    this.controller = new SessionController(ctx)
    const search = new FileSearch()
    const searchFiles = (query: string): Promise<string[]> => search.find(ctx, this.chat.cwd, query).catch(() => [])
    const sources = { commands: () => listCommands(this), files: searchFiles }
    this.composer = new Composer(this.terminal, sources, (text) => this.submit(text, 'steer'))
    registerRequestHandlers(this)
  }

  get agent(): Agent {
    return this.chat.agent
  }

  get width(): number {
    return this.terminal.screen.width
  }

  get isBusy(): boolean {
    return this.chat.isBusy || this.tasks.size > 0
  }

  async run(initialMessage: string, signal: AbortSignal): Promise<void> {
    const { ctx, terminal } = this
    const exitRequested = new Promise<void>((resolve) => (this.quit = resolve))
    signal.addEventListener('abort', this.quit)
    const view = new View(this)
    const redraw = (): void => terminal.scheduleDraw()
    for (const event of ['session/event', 'agent/status', 'jobs/change'] as const)
      ctx.on(event, redraw, { global: true })
    try {
      terminal.open({
        renderView: () => view.render(),
        onKey: (data) => this.reportErrors(() => handleKey(this, data)),
        onOutput: (text) => this.print(wrapText(text, this.width, yellow)),
        onClose: this.quit,
      })
      this.submit(initialMessage.trim(), 'steer')
      if (!signal.aborted) await exitRequested
      this.cancel()
      await this.agent.whenIdle()
      this.conversation.printChanges()
      await ctx.sessions.flush(this.agent.session).catch((error: unknown) => {
        throw new ExitError(EXIT.failed, getErrorMessage(error))
      })
      if (this.hasMessages) this.print(renderResumeHint(ctx, this.agent, this.width))
    } finally {
      terminal.close()
    }
  }

  open(options: OpenOptions, { keepSettings = false } = {}): Promise<void> {
    const opened = this.switchSession(options, keepSettings)
    this.opening = Promise.allSettled([opened])
    return opened
  }

  submit(text: string, mode: Prompt['mode']): void {
    if (!text) return
    this.composer.addToHistory(text)
    const isForCommand = isCommand(this, text)
    if (this.menus.current && !isForCommand) return this.menus.answer({ typed: text })
    const ready = Promise.resolve(this.lastSubmission).then(() => this.ensureSessionOpen())
    const done = ready.then(() => (isForCommand ? runCommand(this, text) : this.chat.prompt({ text, mode })))
    this.lastSubmission = Promise.allSettled([ready.then(() => waitWithTimeout(COMMAND_TIMEOUT_MS, done))])
    this.reportErrors(() =>
      done.catch((error: unknown) => {
        if (!isForCommand) this.composer.restoreText(text)
        throw error
      }),
    )
  }

  interrupt(): void {
    this.cancel()
    this.reportErrors(() => this.agent.whenIdle().then(() => this.restoreQueuedMessages()))
  }

  async runWithSpinner<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    this.tasks.add(controller)
    this.terminal.scheduleDraw()
    try {
      return await task(controller.signal)
    } finally {
      this.tasks.delete(controller)
    }
  }

  print(lines: string[]): void {
    this.conversation.printChanges()
    if (lines.length) this.terminal.print(['', ...lines])
  }

  private get hasMessages(): boolean {
    return this.chat.transcript.listPrompts().length > 0
  }

  private async switchSession(options: OpenOptions, keepSettings: boolean): Promise<void> {
    const previous: ChatSession | undefined = this.chat
    if (previous && this.isBusy) throw new Error('The agent is still working. Press Esc to interrupt it first.')
    const { model, fallbackModel, effort, preset, permissions } = this.flags
    // A stored session keeps its own model and preset.
    const defaults = options.resume ? { permissions } : { model, effort, preset, permissions }
    const chat = await this.controller.open({
      fallbackModel,
      ...defaults,
      ...options,
      ...(keepSettings && previous.captureSettings()),
    })
    if (previous) this.conversation.printChanges()
    this.chat = chat
    this.conversation = new Conversation(chat.transcript, this.terminal.screen)
    if (chat.id === previous?.id) return
    await this.printSessionStart()
    if (!previous) return
    // Closing a session kills its background jobs, which must outlive a rewind.
    const hasRunningJobs = this.ctx
      .get('jobs')
      ?.list(previous.id)
      .some(({ info }) => info.status === 'running')
    if (!hasRunningJobs || !previous.agent.session.fold(successor)) await this.controller.close(previous.id)
  }

  private async printSessionStart(): Promise<void> {
    this.print(renderHeading(this.ctx, this.agent, this.width))
    this.conversation.printHistory()
    for (const text of this.chat.transcript.listPrompts().slice(-HISTORY_LENGTH)) this.composer.addToHistory(text)
    this.restoreQueuedMessages()
    this.print(await renderKeyHint(this.ctx, this.chat, this.width))
  }

  /** Reloading the agent-loop row disposes its agents, so the session may need to be reopened. */
  private async ensureSessionOpen(): Promise<void> {
    await this.opening
    const { id } = this.agent
    if (!this.ctx.agents.get(id)) await this.open(this.hasMessages ? { resume: id } : {}, { keepSettings: true })
  }

  private cancel(): void {
    this.chat.cancel({ keepQueue: true })
    for (const task of this.tasks) task.abort()
  }

  private restoreQueuedMessages(): void {
    const texts = this.chat.queue.takeTexts()
    if (texts.length) this.composer.restoreText(texts.join('\n'))
  }

  /** Error boundary: prints an error from `action`, and keeps the client running. */
  private reportErrors(action: () => void | Promise<void>): void {
    void (async () => action())()
      .catch((error: unknown) => this.print(renderFailure(getErrorMessage(error), this.width)))
      .finally(() => this.terminal.scheduleImmediateDraw())
  }
}
