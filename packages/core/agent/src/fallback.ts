import { LlmError, type CallConfig, type LlmFailure } from '@dsh/llm'
import { subscribeToSection } from '@dsh/settings'
import { getErrorMessage, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Agent, RequestErrorDecision } from './agent.ts'
import { formatModelName, parseModelName, type ModelSelection } from './model.ts'
import type { FailedRequest } from './request-error.ts'

export const name = 'llm-fallback'
export const inject = ['llm']

export const Config = z
  .strictObject({
    /** Defaults to the prefix of `model`, or to the provider of the selected model. */
    provider: z.string().min(1).optional(),
    /** The model that completes a turn when the selected model is unavailable, as `[provider/]id`. */
    model: z.string().min(1).optional(),
    /** Defaults to the fallback model's default effort. */
    reasoningEffort: z.string().optional(),
  })
  .prefault({})
type Config = z.output<typeof Config>

/** Failures of the service. A rejected key or request is excluded, because the user must correct it. */
const UNAVAILABLE_CODES = new Set(['CONNECTION_REFUSED', 'QUOTA', 'RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT'])

interface ActiveFallback {
  turn: number
  selection: ModelSelection
  maxOutputTokens: number | undefined
}

/** Redirects the rest of a turn to the fallback model. The session's selection is not modified. */
export function apply(ctx: Context, rowConfig: Config): void {
  const getConfig = subscribeToConfig(ctx, rowConfig)
  const activeFallbacks = new WeakMap<Agent, ActiveFallback>()

  function getActiveFallback(agent: Agent, turn: number): ActiveFallback | undefined {
    const fallback = activeFallbacks.get(agent)
    return fallback?.turn === turn ? fallback : undefined
  }

  async function activateFallback(request: FailedRequest, selection: ModelSelection): Promise<RequestErrorDecision> {
    const { agent, turn, step, failure, signal } = request
    const { defaultMaxTokens } = await ctx.llm
      .resolveModelInfo(selection.provider, selection.model, signal)
      .catch((error: unknown) => {
        const message = `${failure.message}\nThe fallback model is invalid: ${getErrorMessage(error)}`
        throw new LlmError(message, failure.code, { ...failure, params: undefined })
      })
    const fallback = { turn, selection, maxOutputTokens: defaultMaxTokens }
    activeFallbacks.set(agent, fallback)
    const [from, to] = [formatModelName(request), formatModelName(selection)]
    agent.session.append('llm/fallback', { turn, step, from, to, failure })
    ctx.logger.warn('Using %s for this turn, because %s failed: %s', to, from, toSingleLine(failure.message, 300))
    return createRetryDecision(fallback)
  }

  ctx.on('agent/request', async ({ agent, turn }, next) => {
    const config = await next()
    const fallback = getActiveFallback(agent, turn)
    return fallback ? redirectCall(config, fallback) : config
  })

  // Outermost, so that the other listeners exhaust their retries first.
  ctx.on(
    'agent/request-error',
    async (request, next) => {
      const { agent, turn, failure, attempt } = request
      const active = getActiveFallback(agent, turn)
      const selection = active?.selection ?? resolveSelection(ctx, request, getConfig())
      if (!selection || !isUnavailable(failure) || formatModelName(selection) === formatModelName(request))
        return next()
      // This request was prepared before the compaction that activated the fallback.
      if (active) return attempt === 1 ? createRetryDecision(active) : next()

      const decision = await next().catch((error: unknown) => {
        // The retry plugin throws if the provider's delay exceeds `maxRetryAfterMs`.
        if (!(error instanceof LlmError) || !isUnavailable(error.failure)) throw error
      })
      return decision ?? activateFallback(request, selection)
    },
    { prepend: true },
  )
}

const isUnavailable = ({ code, status }: LlmFailure): boolean => UNAVAILABLE_CODES.has(code) || status === 404

const createRetryDecision = (fallback: ActiveFallback): RequestErrorDecision => ({
  kind: 'retry',
  redirect: (config) => redirectCall(config, fallback),
})

function redirectCall(config: CallConfig, { selection, maxOutputTokens = Infinity }: ActiveFallback): CallConfig {
  return { ...config, ...selection, maxTokens: config.maxTokens && Math.min(config.maxTokens, maxOutputTokens) }
}

/** The agent's `fallbackModel` option takes precedence over `config`. */
function resolveSelection(ctx: Context, request: FailedRequest, config: Config): ModelSelection | undefined {
  const { fallbackModel } = request.agent.options
  const { provider, model, reasoningEffort }: Config = fallbackModel ? { model: fallbackModel } : config
  if (!model) return undefined
  if (provider) return { provider, model, reasoningEffort }
  const providers = ctx.llm.listProviders().map(({ id }) => id)
  return { provider: request.provider, ...parseModelName(model, providers), reasoningEffort }
}

/** Returns a getter for `rowConfig` merged with the user's settings. */
function subscribeToConfig(ctx: Context, rowConfig: Config): () => Config {
  let config = rowConfig
  ctx.inject(['settings'], (inner) => {
    inner.effect(() => () => void (config = rowConfig))
    subscribeToSection(inner, (settings) => settings.register(name, Config, { base: rowConfig }), {
      onValue: (value) => (config = value),
      onError(error) {
        config = {}
        ctx.logger.warn('The fallback model is disabled: %s', getErrorMessage(error))
      },
    })
  })
  return () => config
}
