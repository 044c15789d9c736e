import { countPromptTokens } from '@dsh/llm'
import { deriveEventMessage, isSurfaceEvent, type Fold, type SessionEvent } from '@dsh/session'
import type { Context } from 'cordis'
import { estimateHeaderTokens, estimateMessageTokens } from './estimate.ts'
import type {} from './index.ts'

export const name = 'token-meter'

/** An incremental estimate, anchored to the server's latest count so that errors do not accumulate. */
class TokenEstimator {
  private readonly nodes: { seq: number; tokens: number }[] = []
  private historyTokens = 0
  private headerTokens = 0
  private anchor = { counted: 0, estimated: 0 }

  get tokens(): number {
    const { counted, estimated } = this.anchor
    const currentEstimate = this.headerTokens + this.historyTokens
    return Math.round(
      currentEstimate >= estimated ? counted + currentEstimate - estimated : (counted * currentEstimate) / estimated,
    )
  }

  correct(counted: number): void {
    this.anchor = { counted, estimated: this.headerTokens + this.historyTokens }
  }

  add(event: SessionEvent): void {
    if (event.type === 'request/header') this.headerTokens = estimateHeaderTokens(event.data.header)
    if (!isSurfaceEvent(event)) return
    const usage = event.type === 'assistant/message' ? event.data.usage : undefined
    if (usage && countPromptTokens(usage)) this.correct(countPromptTokens(usage))

    const node = { seq: event.seq, tokens: estimateMessageTokens(deriveEventMessage(event)) }
    this.historyTokens += node.tokens
    const { surfaceOp } = event
    if (typeof surfaceOp !== 'object') return void this.nodes.push(node)
    const startIndex = this.nodes.findIndex(({ seq }) => seq === surfaceOp.start)
    const endIndex = this.nodes.findIndex(({ seq }) => seq === surfaceOp.end)
    for (const { tokens } of this.nodes.splice(startIndex, endIndex - startIndex + 1, node))
      this.historyTokens -= tokens
  }
}

export function apply(ctx: Context): void {
  const estimatorFold: Fold<TokenEstimator> = {
    init: () => new TokenEstimator(),
    apply(state, event) {
      state.add(event)
      return state
    },
  }
  ctx.provide('tokenMeter', {
    measure: (session) => session.fold(estimatorFold).tokens,
    correct: (session, tokens) => session.fold(estimatorFold).correct(tokens),
  })
}
