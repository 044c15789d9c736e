import { randomUUID } from 'node:crypto'
import type { Agent } from '@dsh/agent'
import type { ImageBlock } from '@dsh/llm'
import { createNotifier, ScopedMap } from '@dsh/boot'
import { abandonOnAbort, getErrorMessage, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import type { CommandDefinition, CommandInfo, CommandInvocation, CommandResult, Commands } from './index.ts'

const NAME_PATTERN = /^[a-z][a-z0-9_-]*$/

export default class CommandRegistry extends Service implements Commands {
  private readonly definitions: ScopedMap<CommandDefinition>

  constructor(ctx: Context) {
    super(ctx, 'commands')
    const notify = createNotifier(ctx)
    this.definitions = new ScopedMap('command', () => notify(undefined, 'commands/change'))
  }

  register(definition: CommandDefinition): Disposer {
    const { name } = definition
    if (typeof name !== 'string' || !NAME_PATTERN.test(name))
      throw new TypeError(`The command "${name}" must match ${NAME_PATTERN}.`)
    if (typeof definition.handler !== 'function') throw new TypeError(`The command "${name}" needs a handler.`)
    return this.definitions.add(this.ctx, name, definition)
  }

  list(agent?: Agent): CommandInfo[] {
    return [...this.definitions.getView(agent).values()]
      .map(({ name, description, input }) => ({ name, description, ...(input && { input }) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  find(agent: Agent | undefined, name: string): CommandDefinition | undefined {
    return this.definitions.getView(agent).get(name)
  }

  async execute(
    agent: Agent,
    line: string,
    attachments: readonly ImageBlock[] = [],
    signal: AbortSignal = new AbortController().signal,
  ): ReturnType<Commands['execute']> {
    const [, name = '', rawInput = ''] = /^\/(\S+)(.*)$/s.exec(line) ?? []
    const command = this.find(agent, name)
    if (!command) return undefined
    const commandId = randomUUID()
    agent.session.append('command/run', { commandId, name, args: command.recordInput === false ? undefined : rawInput })
    const result = { commandId, ...(await runCommand(command, { commandId, agent, rawInput, attachments, signal })) }
    agent.session.append('command/done', result)
    return result
  }
}

async function runCommand(command: CommandDefinition, invocation: CommandInvocation): Promise<CommandResult> {
  const { attachments, signal } = invocation
  const createErrorResult = (reason: string): CommandResult => ({ kind: 'error', text: `/${command.name} ${reason}.` })
  if (attachments.length && !command.input?.images) return createErrorResult('takes no images')
  try {
    signal.throwIfAborted()
    // Plugins written in JavaScript may return anything.
    const { kind, text }: Partial<CommandResult> = (await abandonOnAbort(signal, command.handler(invocation))) ?? {}
    if (kind && ['success', 'error'].includes(kind) && typeof text === 'string') return { kind, text }
    return kind === 'success' && text === undefined ? { kind } : createErrorResult('returned an invalid result')
  } catch (error) {
    return signal.aborted ? createErrorResult('was cancelled') : { kind: 'error', text: getErrorMessage(error) }
  }
}
