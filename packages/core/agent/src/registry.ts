import { createEventFilter, createNotifier, getScopeKey, type Notify } from '@dsh/boot'
import type { CreateSessionOptions } from '@dsh/session'
import { CodedError, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import type { Agent, AgentOptions } from './agent.ts'

declare module 'cordis' {
  interface Context {
    agents: Agents
  }
}

export interface StartOptions {
  agentOptions?: AgentOptions
  /** Awaited before the agent is registered. If it throws, the creation is rolled back. */
  setup?: (agentCtx: Context) => unknown
  signal?: AbortSignal
}

export interface CreateAgentOptions extends StartOptions, CreateSessionOptions {
  sessionId?: string
}

export interface ResumeAgentOptions extends StartOptions {
  resumeSessionId: string
}

export interface AgentHandle {
  agent: Agent
  /** Cancels the turn, flushes the session and disposes every registration made through `agent.ctx`. */
  dispose: () => Promise<void>
}

/** Implemented by a driver. The registry runs `setup` and then emits `agent/created`. */
export interface AgentFactory {
  create(options: CreateAgentOptions): Promise<AgentHandle>
  resume(options: ResumeAgentOptions): Promise<AgentHandle>
}

/** The registry of active agents. An agent is disposed with the plugin or agent that created it. */
export class Agents extends Service {
  private readonly activeAgents = new Map<string, { agent: Agent; owned: boolean }>()
  private readonly notify: Notify
  private factory: AgentFactory | undefined

  constructor(ctx: Context) {
    super(ctx, 'agents')
    this.notify = createNotifier(ctx)
  }

  /** Makes `factory` the driver of every new agent. */
  setFactory(factory: AgentFactory): Disposer {
    if (this.factory) throw new Error('There is already an agent driver. Disable the agent-loop row to use another.')
    return this.ctx.effect(() => {
      this.factory = factory
      return () => void (this.factory = undefined)
    })
  }

  get(id: string): Agent | undefined {
    return this.activeAgents.get(id)?.agent
  }

  list(): Agent[] {
    return [...this.activeAgents.values()].map(({ agent }) => agent)
  }

  /** The agents that no other agent owns. */
  roots(): Agent[] {
    return [...this.activeAgents.values()].filter(({ owned }) => !owned).map(({ agent }) => agent)
  }

  async create(options: CreateAgentOptions = {}): Promise<AgentHandle> {
    return this.startAgent(await this.getFactory().create(options), options, 'startup')
  }

  async resume(options: ResumeAgentOptions): Promise<AgentHandle> {
    return this.startAgent(await this.getFactory().resume(options), options, 'resume')
  }

  private getFactory(): AgentFactory {
    if (this.factory) return this.factory
    throw new CodedError(
      'NO_DRIVER',
      'This profile has no agent driver. Enable the agent-loop row, or add another driver.',
    )
  }

  private async startAgent(
    handle: AgentHandle,
    options: StartOptions,
    source: 'startup' | 'resume',
  ): Promise<AgentHandle> {
    const { agent } = handle
    try {
      await options.setup?.(agent.ctx)
      options.signal?.throwIfAborted()
      this.registerAgent(agent)
      const release = this.ctx.effect(() => () => handle.dispose())
      this.notify(agent, 'agent/session-start', { agent, source })
      return { agent, dispose: () => Promise.all([release(), handle.dispose()]).then(() => {}) }
    } catch (error) {
      await handle.dispose()
      throw error
    }
  }

  private registerAgent(agent: Agent): void {
    const { activeAgents, notify } = this
    const owned = this.list().some((other) => other === getScopeKey(this.ctx))
    agent.ctx.effect(() => {
      activeAgents.set(agent.id, { agent, owned })
      return () => {
        activeAgents.delete(agent.id)
        notify(agent, 'agent/disposed', { agent })
      }
    })
    this.ctx.emit(createEventFilter(agent), 'agent/created', { agent })
  }
}
