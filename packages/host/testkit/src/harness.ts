import Agents, { type Agent, type CreateAgentOptions } from '@dsh/agent'
import * as agentLoop from '@dsh/agent-loop'
import * as defaultModel from '@dsh/agent/default-model'
import Llm, { createUserMessage, createTextBlock, getText, type Message } from '@dsh/llm'
import Sessions, { type Session, type SessionEventMap, type SessionEventType, type TurnEndReason } from '@dsh/session'
import SystemPrompt from '@dsh/system-prompt'
import Tools from '@dsh/tools'
import { Context } from 'cordis'
import { onTestFinished } from 'vitest'
import { ScriptedModel } from './scripted-model.ts'

export interface Harness {
  ctx: Context
  model: ScriptedModel
  createAgent: (options?: CreateAgentOptions) => Promise<Agent>
}

/**
 * The real core plugins in a real context, with a scripted model as the default (`scripted/model`).
 * Mount more with `await ctx.plugin(…)`. Everything is disposed when the current test ends.
 */
export async function startHarness(script: ConstructorParameters<typeof ScriptedModel>[0] = []): Promise<Harness> {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  for (const plugin of [Llm, Sessions, SystemPrompt, Tools, Agents]) await ctx.plugin(plugin)
  await ctx.plugin(defaultModel, { provider: 'scripted', model: 'model' })
  await ctx.plugin(agentLoop, { maxParallelCalls: 10 })
  const model = new ScriptedModel(script)
  ctx.llm.registerAdapter(['scripted'], model)
  return { ctx, model, createAgent: async (options) => (await ctx.agents.create(options)).agent }
}

export function createTextMessage(text: string): Message {
  return createUserMessage({ content: [createTextBlock(text)], source: { kind: 'user' } })
}

/** Runs one turn, and resolves to the reason it ended. */
export async function ask(agent: Agent, text = 'Do the task.'): Promise<TurnEndReason | undefined> {
  agent.followup(createTextMessage(text))
  await agent.whenIdle()
  return eventsOf(agent.session, 'turn/end').at(-1)?.reason
}

/** Returns the data of every event of `type`. */
export function eventsOf<T extends SessionEventType>(session: Session, type: T): SessionEventMap[T][] {
  return session.events.filter((event) => event.type === type).map(({ data }) => data as SessionEventMap[T])
}

/** Returns the text of every tool result, as sent to the model. */
export function resultsOf(session: Session): string[] {
  const blocks = eventsOf(session, 'tool/result').flatMap(({ message }) => message.content)
  return blocks.map((block) => (block.type === 'tool-result' ? getText(block.content) : ''))
}
