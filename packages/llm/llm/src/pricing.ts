import { countPromptTokens, type Usage } from './stream.ts'

/** US dollars per million tokens. `cacheRead` and `cacheWrite` default to `input`. */
export interface Rates {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

export interface Prices extends Rates {
  /** The highest tier that the prompt exceeds, cached tokens included, prices the whole request. */
  tiers?: (Rates & { promptTokensAbove: number })[]
}

export function computeCost(usage: Usage, prices: Prices): number {
  const { input, output, cacheRead = input, cacheWrite = input } = selectRates(prices, countPromptTokens(usage))
  const cached = (usage.cacheReadTokens ?? 0) * cacheRead + (usage.cacheWriteTokens ?? 0) * cacheWrite
  return (usage.inputTokens * input + usage.outputTokens * output + cached) / 1e6
}

function selectRates(prices: Prices, promptTokens: number): Rates {
  const descendingTiers = prices.tiers?.toSorted((a, b) => b.promptTokensAbove - a.promptTokensAbove)
  return descendingTiers?.find(({ promptTokensAbove }) => promptTokens > promptTokensAbove) ?? prices
}
