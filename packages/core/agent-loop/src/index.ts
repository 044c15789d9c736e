import {
  selectModel,
  type Agent,
  type AgentFactory,
  type AgentHandle,
  type CreateAgentOptions,
  type ResumeAgentOptions,
  type StartOptions,
} from '@dsh/agent'
import { createNotifier } from '@dsh/boot'
import type { Session, Sessions } from '@dsh/session'
import type { Context } from 'cordis'
import * as z from 'zod'
import { LoopAgent } from './agent.ts'
import type { Runtime } from './runtime.ts'

declare module 'cordis' {
  interface Context {
    agentLoop: AgentFactory
  }
}

export const name = 'agent-loop'
export const inject = ['agents', 'agentDefaultModel', 'llm', 'sessions', 'systemPrompt', 'tools']

export const Config = z.strictObject({ maxParallelCalls: z.int().positive().default(10) }).prefault({})

export function apply(ctx: Context, { maxParallelCalls }: z.output<typeof Config>): void {
  const { agentDefaultModel, llm, sessions, systemPrompt, tools } = ctx
  const notify = createNotifier(ctx)
  const runtime: Runtime = { ctx, notify, agentDefaultModel, llm, sessions, systemPrompt, tools, maxParallelCalls }
  const selectAgentModel = ({ session, options }: Agent) => selectModel(agentDefaultModel, session, options)

  async function startAgent(
    options: StartOptions,
    openSession: (agentSessions: Sessions) => Session | Promise<Session>,
  ): Promise<AgentHandle> {
    const agent = new LoopAgent(runtime, { ...options.agentOptions })
    try {
      agent.attach(await openSession(agent.ctx.sessions))
      // Plugins read `provider` and `model` from `agent.options` to make auxiliary requests.
      const { provider, model } = selectAgentModel(agent)
      Object.assign(agent.options, { provider, model })
    } catch (error) {
      await agent.dispose()
      throw error
    }
    return { agent, dispose: () => agent.dispose() }
  }

  const factory: AgentFactory = {
    create: (options: CreateAgentOptions) =>
      startAgent(options, (agentSessions) => agentSessions.create(options.sessionId, options)),
    resume: (options: ResumeAgentOptions) =>
      startAgent(options, (agentSessions) => agentSessions.resume(options.resumeSessionId)),
  }
  ctx.provide('agentLoop', factory)
  ctx.agents.setFactory(factory)

  systemPrompt.variable('provider', ({ agent }) => agent && selectAgentModel(agent).provider)
  systemPrompt.variable('model', ({ agent }) => agent && selectAgentModel(agent).model)
  systemPrompt.variable('cwd', ({ agent }) => agent?.session.header.cwd)
}
