import type { Agent } from '@dsh/agent'
import { getScopeKey, suggestName } from '@dsh/boot'
import { createUserMessage, createTextBlock, type Message } from '@dsh/llm'
import type { Context } from 'cordis'
import { ExtensionError } from './index.ts'

/** The agent whose preset mounted `ctx`. */
export function getOwnerAgent(ctx: Context): Agent {
  const agent = getScopeKey(ctx) as Agent | undefined
  if (!agent) throw new Error('it serves one agent, so its row belongs in a preset')
  return agent
}

export function createNotice(summary: string, detail: string): Message {
  return createUserMessage({
    content: [createTextBlock(`${summary}. ${detail}`)],
    source: { kind: 'plugin', plugin: 'extensions', form: 'notice', summary },
  })
}

export function createNotFoundError(kind: string, name: string, candidates: string[]): ExtensionError {
  const hint =
    suggestName(name, candidates) ?? (candidates.length <= 20 ? `Available: ${candidates.join(', ') || 'none'}.` : '')
  return new ExtensionError('NOT_FOUND', `there is no ${kind} "${name}". ${hint}`.trim())
}
