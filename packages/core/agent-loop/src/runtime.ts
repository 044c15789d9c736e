import type { AgentDefaultModel } from '@dsh/agent'
import type { Llm } from '@dsh/llm'
import type { Notify } from '@dsh/boot'
import type { Sessions } from '@dsh/session'
import type { SystemPrompt } from '@dsh/system-prompt'
import type { Tools } from '@dsh/tools'
import type { Context } from 'cordis'

/** The services that the loop uses, looked up once rather than at every step. */
export interface Runtime {
  ctx: Context
  notify: Notify
  agentDefaultModel: AgentDefaultModel
  llm: Llm
  sessions: Sessions
  systemPrompt: SystemPrompt
  tools: Tools
  maxParallelCalls: number
}
