import type { Agent, FailedRequest, StepPayload } from '@dsh/agent'
import { LlmError, type CallConfig } from '@dsh/llm'
import { position } from '@dsh/session'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createRequestSizeError, getHistoryBudget, MAX_INPUT_RATIO, measureContext } from './budget.ts'
import { compactHistory, type CompactionJob } from './compact.ts'
import { enforceImageLimits, evictOlderImages } from './images.ts'
import type {} from './index.ts'
import { parseOverflow } from './overflow.ts'
import { Retention } from './retention.ts'

export const name = 'compaction'
export const inject = ['llm', 'tokenMeter']

export const Config = z
  .strictObject({
    /** The fraction of the model's window at which the history is compacted. */
    threshold: z.number().min(0.3).max(0.9).default(0.8),
    /** The most images in a request, besides those attached to the user's latest request. */
    maxImages: z.int().positive().default(20),
    /** The most bytes that those images may take, in base64. */
    maxImageBytes: z
      .int()
      .positive()
      .default(8 * 2 ** 20),
  })
  .prefault({})

const MAX_ATTEMPTS = 8
const MIN_GUESSED_WINDOW = 8192
/** The default `maxTokens` for a model that declares none, used after an overflow error states its window. */
const FALLBACK_MAX_TOKENS = 32_000
/** The factor by which an estimate may exceed the server's count. */
const MAX_OVERESTIMATE = 2
/** The fraction of the history that a manual compaction aims to keep. */
const MANUAL_TARGET_RATIO = 0.25

/** A window that a server stated in an overflow error, or that was guessed from one. */
interface LearnedWindow {
  tokens: number
  isStated: boolean
}

/** Compacts before a request would overflow the window, and again if the server still rejects it. */
export function apply(ctx: Context, { threshold, ...imageLimits }: z.output<typeof Config>): void {
  const { llm, tokenMeter } = ctx
  const learnedWindows = new WeakMap<Agent, Map<string, LearnedWindow>>()
  const getLearnedWindow = (agent: Agent, config: CallConfig): LearnedWindow | undefined =>
    learnedWindows.get(agent)?.get(getRouteKey(config))

  function createJob(stepContext: StepPayload, config: CallConfig, contextWindow: number): CompactionJob {
    const { session } = stepContext.agent
    const retention = new Retention(ctx, stepContext.agent)
    const size = measureContext(session, retention, tokenMeter.measure(session))
    const historyBudget = getHistoryBudget(size, contextWindow, threshold)
    return { ctx, stepContext, config, contextWindow, retention, size, historyBudget, historyTarget: historyBudget }
  }

  async function compactIfNeeded(stepContext: StepPayload, config: CallConfig, contextWindow: number): Promise<void> {
    const { session } = stepContext.agent
    if (tokenMeter.measure(session) <= contextWindow * threshold) return
    const job = createJob(stepContext, config, contextWindow)
    const { fixedTokens, totalTokens } = job.size
    const learnedWindow = getLearnedWindow(stepContext.agent, config)
    if (learnedWindow?.isStated !== false && fixedTokens > contextWindow * MAX_INPUT_RATIO) {
      if (fixedTokens > contextWindow * MAX_OVERESTIMATE) throw createRequestSizeError(job.size, contextWindow)
      // The server's count decides, and no history is lost for a request that may be rejected.
      return
    }
    if (totalTokens > fixedTokens + job.historyBudget) await compactHistory(job)
    const tokens = tokenMeter.measure(session)
    if (learnedWindow?.isStated && tokens > contextWindow) {
      const sizes = `about ${tokens} tokens, and the model's window is ${contextWindow}`
      throw new LlmError(
        `The new input does not fit: it takes ${sizes}. Send less at once.`,
        'CONTEXT_WINDOW_EXCEEDED',
        { params: { inputTokens: tokens, contextWindow } },
      )
    }
  }

  /** Compacts if needed, and fits the output budget to the rest of the window. */
  async function fitRequest(stepContext: StepPayload, config: CallConfig): Promise<CallConfig> {
    const { session } = stepContext.agent
    const model = await llm.resolveModelInfo(config.provider, config.model, stepContext.signal)
    const learnedWindow = getLearnedWindow(stepContext.agent, config)
    const statedWindow = learnedWindow?.isStated ? learnedWindow.tokens : undefined
    const contextWindow = learnedWindow?.tokens ?? model.context?.contextWindow
    const maxTokens = config.maxTokens ?? model.defaultMaxTokens ?? (statedWindow && FALLBACK_MAX_TOKENS)
    enforceImageLimits(session, imageLimits)
    if (!contextWindow) return config

    await compactIfNeeded(stepContext, { ...config, maxTokens }, contextWindow).catch((error: unknown) =>
      rethrowWithHint(error, config),
    )
    // A guessed window triggers compaction, but must not truncate replies.
    const outputLimit = getOutputLimit(statedWindow ?? model.context?.contextWindow, tokenMeter.measure(session))
    const isLimited = maxTokens && (statedWindow || maxTokens > outputLimit)
    return isLimited ? { ...config, maxTokens: Math.min(maxTokens, outputLimit) } : config
  }

  /** Learns the window from an overflow error. Throws if no compaction can make the request fit. */
  function recordOverflow({ agent, failure, attempt }: FailedRequest): void {
    const { session } = agent
    const measuredTokens = tokenMeter.measure(session)
    const overflow = parseOverflow(failure.message)
    const contextWindow = overflow.contextWindow ?? Math.max(MIN_GUESSED_WINDOW, Math.floor(measuredTokens * 0.9))
    const size = measureContext(session, new Retention(ctx, agent), overflow.promptTokens ?? measuredTokens)
    if (size.fixedTokens > (overflow.contextWindow ?? size.totalTokens) * MAX_INPUT_RATIO)
      throw createRequestSizeError(size, overflow.contextWindow ?? failure.message)

    // A smaller output budget may be all that is needed. If it was not, the estimate must be too low.
    tokenMeter.correct(
      session,
      overflow.promptTokens ?? (attempt > 1 ? Math.max(measuredTokens, contextWindow) : measuredTokens),
    )
    const learnedWindow = { tokens: contextWindow, isStated: overflow.contextWindow !== undefined }
    const windows = learnedWindows.get(agent) ?? new Map<string, LearnedWindow>()
    learnedWindows.set(agent, windows.set(getRouteKey(session.requestHeader()!.config), learnedWindow))
  }

  /** The window of a self-hosted model is a server setting, so the error names it. */
  async function rethrowWithHint(error: unknown, { provider, model }: CallConfig): Promise<never> {
    if (!(error instanceof LlmError) || error.code !== 'CONTEXT_WINDOW_EXCEEDED') throw error
    const hint = (await llm.resolveModelInfo(provider, model)).context?.hint
    throw hint ? new LlmError(`${error.message}\n${hint}`, error.code) : error
  }

  // Outermost, so that it receives the final model selection of the other listeners.
  ctx.on('agent/request', async (stepContext, next) => fitRequest(stepContext, await next()), { prepend: true })

  // The retry passes through `agent/request` again, with the learned window.
  ctx.on('agent/request-error', async (failedRequest, next) => {
    const { agent, failure, attempt } = failedRequest
    if (failure.code !== 'CONTEXT_WINDOW_EXCEEDED' || attempt > MAX_ATTEMPTS) return next()
    if (failure.status !== 413 || !evictOlderImages(agent.session))
      await Promise.try(recordOverflow, failedRequest).catch((error: unknown) =>
        rethrowWithHint(error, agent.session.requestHeader()!.config),
      )
    return { kind: 'retry' }
  })

  ctx.provide('compaction', {
    async compact(agent, signal) {
      const { session } = agent
      const config = session.requestHeader()?.config
      if (!config) return
      const { context } = await llm.resolveModelInfo(config.provider, config.model, signal)
      const knownWindow = getLearnedWindow(agent, config)?.tokens ?? context?.contextWindow
      const contextWindow = knownWindow ?? Math.max(MIN_GUESSED_WINDOW, tokenMeter.measure(session) * 4)
      const job = createJob({ agent, signal, ...session.fold(position).stepRef }, config, contextWindow)
      const historyTarget = (job.size.totalTokens - job.size.fixedTokens) * MANUAL_TARGET_RATIO
      await compactHistory({ ...job, historyTarget })
    },
  })
}

function getRouteKey({ provider, model }: CallConfig): string {
  return `${provider}/${model}`
}

/** Output tokens that fit, less a margin. It moves in steps, since each change of a request's settings is logged. */
function getOutputLimit(contextWindow: number | undefined, inputTokens: number): number {
  if (!contextWindow) return Infinity
  const step = Math.floor(contextWindow / 20)
  const freeTokens = contextWindow - inputTokens
  if (freeTokens > 0 && freeTokens < step) return freeTokens
  return Math.max(1, Math.floor(freeTokens / step) - 1) * step
}
