// Not `Intl`, whose first use loads locale data for tens of milliseconds.

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens)
  const [amount, unit] = tokens < 999_500 ? [tokens / 1000, 'k'] : [tokens / 1e6, 'M']
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))}${unit}`
}

/** Formats `cost` in US dollars. Small amounts have four decimals, because a step often costs less than a cent. */
export function formatCost(cost: number): string {
  return cost > 0 && cost < 0.0001 ? '<$0.0001' : `$${cost.toFixed(cost && cost < 0.1 ? 4 : 2)}`
}
