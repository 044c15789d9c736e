import type { StepPayload } from '@dsh/agent'
import type { CallConfig } from '@dsh/llm'
import type { Context } from 'cordis'
import { MAX_INPUT_RATIO, type ContextSize } from './budget.ts'
import { estimateContentTokens } from './estimate.ts'
import type {} from './index.ts'
import { listNodes, findRecentStartIndex, sumTokens, type Node } from './nodes.ts'
import { planPruning } from './prune.ts'
import type { Retention } from './retention.ts'
import { summariseNodes } from './summary.ts'

/** Fractions of the history budget: for recent steps, for retained items, and for the summary. */
const RECENT_RATIO = 0.25
const RETAINED_RATIO = 0.4
const SUMMARY_RATIO = 0.25
/** Pruning avoids a summary only if it leaves less than this fraction of the target. */
const PRUNED_RATIO = 0.6
const OLD_RESULT_TOKENS = 200
const MIN_SUMMARY_TOKENS = 500
const MAX_SUMMARY_TOKENS = 16_000

export interface CompactionJob {
  ctx: Context
  stepContext: StepPayload
  config: CallConfig
  contextWindow: number
  retention: Retention
  size: ContextSize
  /** See `getHistoryBudget`. */
  historyBudget: number
  /** The tokens, besides `size.fixedTokens`, to get below. */
  historyTarget: number
}

/** Frees context in the least lossy way that reaches the target: pruning or a summary, then pruning of recent steps. */
export async function compactHistory(job: CompactionJob): Promise<void> {
  const { session } = job.stepContext.agent
  session.append('compaction/start', { tokens: job.size.totalTokens, contextWindow: job.contextWindow })
  try {
    await compactOldNodes(job)
    pruneRecentNodes(job)
  } finally {
    session.append('compaction/end', { tokens: job.ctx.tokenMeter.measure(session) })
  }
}

async function compactOldNodes(job: CompactionJob): Promise<void> {
  const { ctx, stepContext, config, contextWindow, retention, size, historyBudget, historyTarget } = job
  const { session } = stepContext.agent
  const nodes = listNodes(session)
  const oldNodes = nodes.slice(0, findRecentStartIndex(nodes, historyTarget * RECENT_RATIO))

  // Pruning invalidates the cached prefix that a summary request would reuse, so only one of the two is applied.
  const prunable = oldNodes.filter((node) => !retention.isSource(node))
  const pruning = planPruning(prunable, OLD_RESULT_TOKENS)
  if (size.totalTokens - size.fixedTokens - pruning.savedTokens <= historyTarget * PRUNED_RATIO)
    return pruning.apply(session)

  const maxItemTokens = (historyBudget * RETAINED_RATIO) / Math.max(1, size.scale)
  const retainedBlocks = retention.createBlocks(nodes.slice(oldNodes.length), maxItemTokens)
  const standingMessages = retention.listStandingMessages(oldNodes)
  const summaryBudget = Math.min(MAX_SUMMARY_TOKENS, contextWindow * 0.1, historyBudget * SUMMARY_RATIO)
  const maxTokens = Math.min(Math.floor(Math.max(MIN_SUMMARY_TOKENS, summaryBudget)), config.maxTokens ?? Infinity)

  // An earlier summary alone is worth replacing only if it retains something that is no longer required.
  const repeatedTokens = estimateContentTokens([
    ...retainedBlocks,
    ...standingMessages.flatMap(({ content }) => content),
  ])
  const isConversation = (node: Node): boolean => node.message.source.kind !== 'plugin' && !retention.isRequired(node)
  if (!oldNodes.some(isConversation) && sumTokens(oldNodes) - repeatedTokens <= maxTokens) return

  const notice = 'The session is near its limit of %d tokens, so its earlier part is being summarised.'
  if (size.totalTokens > size.fixedTokens + historyBudget) ctx.logger.warn(notice, contextWindow)
  const overhead = size.totalTokens - sumTokens(nodes)
  await summariseNodes(
    { ctx, stepContext, config, contextWindow, overhead, maxTokens, retainedBlocks, standingMessages },
    oldNodes,
  )
}

function pruneRecentNodes({ ctx, stepContext, contextWindow, retention, size, historyTarget }: CompactionJob): void {
  const { session } = stepContext.agent
  const measureTokens = (): number => ctx.tokenMeter.measure(session)
  if (measureTokens() <= size.fixedTokens + historyTarget) return
  const prunable = listNodes(session).filter((node) => node.event.type !== 'user/message' && !retention.isSource(node))
  planPruning(prunable, Math.max(OLD_RESULT_TOKENS, (historyTarget * RECENT_RATIO) / prunable.length)).apply(session)
  // The model may not have seen these yet, so they are omitted only if the request could not be sent otherwise.
  retention.omitSourcesWhile(() => measureTokens() > contextWindow * MAX_INPUT_RATIO)
}
