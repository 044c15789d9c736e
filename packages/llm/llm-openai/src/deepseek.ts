import { resolveAddress, type Dialect, getKeyRef, LlmError, mergeModels, ROUTE_FIELDS, RouteAdapter } from '@dsh/llm'
import type { Context } from 'cordis'
import * as z from 'zod'
import { EFFORT_ALIASES, EFFORTS, MODELS, getPriceFactor } from './deepseek-models.ts'
import { ChatCompletions } from './protocol.ts'

export const name = 'llm-deepseek'
export const inject = ['llm', 'credentials']

const ACCESS = {
  id: 'deepseek',
  name: 'DeepSeek',
  origin: 'the row llm-deepseek',
  defaultURL: 'https://api.deepseek.com',
  keyHelp:
    'Get one at https://platform.deepseek.com. To watch a scripted run without a key, add --model replay/example.',
}

export const Config = z
  .strictObject({
    ...ROUTE_FIELDS,
    apiKey: z.string().optional(),
    reasoningEffort: z.enum([...EFFORTS.map(({ id }) => id), ...EFFORT_ALIASES.keys()]).default('high'),
  })
  .prefault({})

export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const { credentials } = ctx
  const { apiKey, apiKeyEnv, baseURL, idleTimeoutMs, payloadTimeoutMs } = config
  const access = { ...ACCESS, apiKey, apiKeyEnv, baseURL }
  const dialect: Dialect = {
    reasoningField: 'reasoning_content',
    getEffortFields({ reasoningEffort, purpose }) {
      const effort = resolveEffort(reasoningEffort ?? (purpose === 'session-title' ? 'off' : config.reasoningEffort))
      if (effort === 'off') return { thinking: { type: 'disabled' } }
      return { thinking: { type: 'enabled' }, reasoning_effort: effort }
    },
  }
  const adapter = new RouteAdapter(ctx)
  adapter.routes.set('deepseek-official', {
    name: ACCESS.name,
    keyRef: getKeyRef(access),
    loadModels: async () => mergeModels(...MODELS, ...config.models),
    reasoning: { efforts: EFFORTS, defaultEffort: resolveEffort(config.reasoningEffort) },
    idleTimeoutMs,
    payloadTimeoutMs,
    getPriceFactor,
    resolveAddress: () => resolveAddress(access, credentials),
    openProtocol: async () => new ChatCompletions(ACCESS.name, dialect),
  })
  ctx.llm.registerAdapter(['deepseek-official'], adapter)
}

function resolveEffort(requestedEffort: string): string {
  const effort = EFFORT_ALIASES.get(requestedEffort) ?? requestedEffort
  if (EFFORTS.some(({ id }) => id === effort)) return effort
  const supportedEfforts = EFFORTS.map(({ id }) => id).join(', ')
  throw new LlmError(
    `DeepSeek has no effort "${requestedEffort}". Use one of: ${supportedEfforts}.`,
    'UNSUPPORTED_REASONING_EFFORT',
  )
}
