import type {} from '@dsh/llm'
import type { Context } from 'cordis'

export const name = 'llm-anthropic'
export const inject = ['llm']

export function apply(ctx: Context): void {
  ctx.llm.registerProtocol(
    'anthropic',
    async (provider, dialect) => new (await import('./protocol.ts')).AnthropicMessages(provider, dialect),
  )
}
