import type {} from '@dsh/llm'
import type { Context } from 'cordis'

export const name = 'llm-openai'
export const inject = ['llm']

export function apply(ctx: Context): void {
  ctx.llm.registerProtocol(
    'openai',
    async (provider, dialect) => new (await import('./protocol.ts')).ChatCompletions(provider, dialect),
  )
  ctx.llm.registerProtocol(
    'openai-responses',
    async (provider, dialect) => new (await import('./responses/protocol.ts')).Responses(provider, dialect),
  )
}
