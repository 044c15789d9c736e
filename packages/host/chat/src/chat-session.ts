import type { Agent } from '@dsh/agent'
import type { CommandResult } from '@dsh/interaction'
import type { ImageBlock } from '@dsh/llm'
import type {} from '@dsh/planning'
import type { SessionEvent } from '@dsh/session'
import { assertWorkspaceExists } from '@dsh/session-persistence'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { Choices, Prompt } from './items.ts'
import { readPrompt, toMessage, type PromptContent, type PromptInput } from './prompt.ts'
import { MessageQueue } from './queue.ts'
import { applySettings, captureSettings, getAgentSettings, type SettingsSnapshot } from './settings.ts'
import { Transcript } from './transcript.ts'

/** Everything that a user can do to one open session. Apps get it from a `SessionController`. */
export class ChatSession {
  readonly queue: MessageQueue
  private readonly runningCommands = new Set<AbortController>()
  /** Prompts whose attachments are being stored. */
  private pendingPromptCount = 0
  private cachedTranscript: Transcript | undefined

  /** `dispose` is absent for an agent that a plugin started. */
  constructor(
    private readonly ctx: Context,
    readonly agent: Agent,
    private readonly dispose?: () => Promise<void>,
  ) {
    this.queue = new MessageQueue(agent)
    agent.ctx.effect(() => () => this.abortCommands())
  }

  get id(): string {
    return this.agent.id
  }

  get cwd(): string {
    return this.agent.session.header.cwd ?? this.ctx.launch.cwd
  }

  /** Whether `close` disposes the agent. */
  get isOwned(): boolean {
    return this.dispose !== undefined
  }

  /** Whether a turn or a command is running, or a prompt is about to be queued. */
  get isBusy(): boolean {
    return this.agent.status === 'running' || this.runningCommands.size > 0 || this.pendingPromptCount > 0
  }

  /** Created on first use, since it reads the whole log. */
  get transcript(): Transcript {
    return (this.cachedTranscript ??= this.createTranscript())
  }

  /** The settings of the next step. */
  get settings(): Choices {
    return getAgentSettings(this.ctx, this.agent)
  }

  /** `undefined` if the profile has no plan mode. */
  get isPlanMode(): boolean | undefined {
    return this.ctx.get('planMode')?.isActive(this.agent.session)
  }

  /** Applies from the next step or tool call. */
  updateSettings(change: Partial<Choices>): void {
    applySettings(this.ctx, this.agent, { ...this.settings, ...change })
  }

  setPlanMode(isActive: boolean): void {
    this.ctx.get('planMode')?.set(this.agent, isActive)
  }

  /** Options for `SessionController.open`, so that another session continues with these settings and grants. */
  captureSettings(): SettingsSnapshot {
    return captureSettings(this.ctx, this.agent)
  }

  /** Sends a message. Resolves when it is queued, not when it is answered. */
  async prompt(input: PromptInput, signal?: AbortSignal): Promise<void> {
    this.enqueue(await this.readPrompt(input), input.mode, signal)
  }

  /** Runs a slash command. Resolves to `undefined` if `line` names none. `cancel` aborts it. */
  async runCommand(line: string, images: ImageBlock[] = [], signal?: AbortSignal): Promise<CommandResult | undefined> {
    const controller = new AbortController()
    this.runningCommands.add(controller)
    try {
      const anySignal = signal ? AbortSignal.any([controller.signal, signal]) : controller.signal
      return await this.ctx.get('commands')?.execute(this.agent, line, images, anySignal)
    } finally {
      this.runningCommands.delete(controller)
    }
  }

  /** Runs the command that `input` names. Any other text, such as a line that starts with a path, is sent as a message. */
  async submit(input: PromptInput, signal?: AbortSignal): Promise<void> {
    const content = await this.readPrompt(input)
    if (signal?.aborted) return
    const files = content.attachments.filter((block) => block.type === 'text')
    const images = content.attachments.filter((block) => block.type === 'image')
    const line = [content.text, ...files.map(({ text }) => text)].join('\n\n')
    if (!(await this.runCommand(line, images, signal))) this.enqueue(content, input.mode, signal)
  }

  /** Calls `start`, waits until the agent is idle, and returns the new events. Aborting `signal` cancels the session. */
  async runUntilIdle(start: () => void | Promise<void>, signal: AbortSignal): Promise<readonly SessionEvent[]> {
    const { session } = this.agent
    const firstSeq = session.seq
    const cancel = (): void => this.cancel()
    signal.addEventListener('abort', cancel)
    try {
      if (!signal.aborted) await start()
      await this.agent.whenIdle()
    } finally {
      signal.removeEventListener('abort', cancel)
    }
    return session.snapshotEvents(firstSeq)
  }

  /** Aborts the turn and any command. Queued messages are dropped unless `keepQueue` is set. */
  cancel({ keepQueue = false } = {}): void {
    this.agent.cancel({ kind: 'user' }, { keepInbox: keepQueue })
    this.abortCommands()
  }

  async close(): Promise<void> {
    await this.dispose?.()
  }

  private async readPrompt(input: PromptInput): Promise<PromptContent> {
    this.pendingPromptCount++
    try {
      return await readPrompt(this.ctx, input)
    } finally {
      this.pendingPromptCount--
    }
  }

  private enqueue(content: PromptContent, mode: Prompt['mode'], signal: AbortSignal | undefined): void {
    if (signal?.aborted) return
    const { agent } = this
    if (this.ctx.agents.get(agent.id) !== agent)
      throw new CodedError('SESSION_CLOSED', `Session ${agent.id} was closed before the message was queued.`)
    assertWorkspaceExists(agent.session.header)
    if (mode === 'steer' && agent.status === 'running') agent.steer(toMessage(content))
    else agent.followup(toMessage(content))
  }

  private abortCommands(): void {
    for (const controller of this.runningCommands) controller.abort()
  }

  private createTranscript(): Transcript {
    const { agent } = this
    const { tools } = this.ctx
    const transcript = new Transcript(agent.session, (name) => tools.get(name, agent))
    agent.ctx.on('tools/progress', (exec, output) => {
      if (exec.agent === agent) transcript.showProgress(exec.callId, output)
    })
    return transcript
  }
}
