import type { ModelSpec } from '@dsh/llm'

const LIMITS = { contextWindow: 1_048_576, maxTokens: 131_072 }
const FLASH = { ...LIMITS, images: true, prices: { input: 0.3, cacheRead: 0.006, output: 1.2 } }
const PRO = { ...LIMITS, prices: { input: 1.32, cacheRead: 0.044, output: 3.96 } }

/** Prices are those of peak hours. */
export const MODELS: readonly ModelSpec[] = [
  { id: 'deepseek-flash', name: 'DeepSeek Flash', ...FLASH },
  { id: 'deepseek-v4-pro', name: 'DeepSeek V4 Pro', ...PRO },
  { id: 'deepseek-v4-flash', name: 'DeepSeek Flash (former id)', ...FLASH },
]

/** In UTC, on working days. */
const PEAK_HOURS = new Set([1, 2, 3, 6, 7, 8, 9])

/** Off-peak is half price. China's public holidays are not modelled, so they are priced as working days. */
export function getPriceFactor(date: Date): number {
  const isWeekend = date.getUTCDay() === 0 || date.getUTCDay() === 6
  return !isWeekend && PEAK_HOURS.has(date.getUTCHours()) ? 1 : 0.5
}

export const EFFORTS = [
  { id: 'off', name: 'Off' },
  { id: 'low', name: 'Low' },
  { id: 'high', name: 'High' },
  { id: 'max', name: 'Max' },
]

export const EFFORT_ALIASES = new Map([
  ['none', 'off'],
  ['minimal', 'low'],
  ['medium', 'high'],
  ['xhigh', 'high'],
])
