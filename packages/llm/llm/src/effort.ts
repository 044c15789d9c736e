import { LlmError } from './error.ts'
import type { ModelSpec } from './route.ts'

/** Returns the effort to send. A request for less reasoning than the model allows selects its first effort. */
export function selectEffort({ id, efforts }: ModelSpec, effort: string | undefined): string | undefined {
  if (effort === undefined || !efforts || efforts.includes(effort)) return effort
  if (effort === 'off' || effort === 'none') return efforts.includes('off') ? 'off' : efforts[0]
  if (effort === 'minimal' && efforts.includes('low')) return 'low'
  const hint = efforts.length > 0 ? `Use one of: ${efforts.join(', ')}.` : 'It supports no reasoning effort.'
  throw new LlmError(`${id} has no effort "${effort}". ${hint}`, 'UNSUPPORTED_REASONING_EFFORT')
}
