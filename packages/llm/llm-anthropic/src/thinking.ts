import { createHash } from 'node:crypto'
import { type Block, LlmError, type LlmRequest, type ModelSpec } from '@dsh/llm'

/** Claude 4.5 and earlier take a budget of tokens; later models take an effort. */
const BUDGETED_MODEL_PATTERN = /claude-(3|\w+-4([-.][0-5])?(-latest|[-@]\d{8}.*)?$)/
const MIN_BUDGET = 1024
const BUDGETS = new Map([
  ['low', 2048],
  ['medium', 8192],
  ['high', 16_384],
  ['xhigh', 24_576],
  ['max', 32_768],
])
const EFFORT_ALIASES = new Map([
  ['none', 'off'],
  ['minimal', 'low'],
])

/** Required to resend a reasoning block: its `signature`, or the `data` of a redacted block. */
export type BlockSignature = { signature: string } | { data: string }

/** The value stored in a reply's `replayState`. */
export interface SignedThinking {
  /** See `computeBinding`. */
  binding: string
  /** One for each reasoning block, in order. */
  seals: BlockSignature[]
}

/** Hashes `reply` with the request hash `prefix`. A signature is valid only if the preceding content is unchanged. */
export function computeBinding(prefix: string, reply: readonly Block[]): string {
  const content = reply.map((block) =>
    block.type === 'tool-call' ? [block.id, block.name, block.arguments] : 'text' in block && block.text,
  )
  return createHash('sha256').update(prefix).update(JSON.stringify(content)).digest('base64url')
}

/** Only Anthropic's own models accept its newer fields. Other vendors serve theirs through the same protocol. */
export const isClaude = ({ id }: ModelSpec): boolean => /claude/i.test(id)

/** A Claude model that the catalogue lacks is assumed to be a new one. */
export function getThinkingMode(model: ModelSpec): NonNullable<ModelSpec['thinking']> {
  if (model.thinking) return model.thinking
  if (BUDGETED_MODEL_PATTERN.test(model.id)) return 'budget'
  return isClaude(model) && !/-4[-.]\d/.test(model.id) ? 'adaptive-only' : 'adaptive'
}

/** Returns `undefined` to use the model's default effort. */
export function resolveEffort({ reasoningEffort, purpose }: LlmRequest, model: ModelSpec): string | undefined {
  const requestedEffort = reasoningEffort ?? (purpose === 'session-title' ? 'off' : undefined)
  if (requestedEffort === undefined) return undefined
  const effort = EFFORT_ALIASES.get(requestedEffort) ?? requestedEffort
  if (effort === 'off' && getThinkingMode(model) === 'adaptive-only') return 'low'
  if (effort === 'off' || BUDGETS.has(effort)) return effort
  const supportedEfforts = ['off', ...BUDGETS.keys()].join(', ')
  throw new LlmError(
    `Claude has no effort "${requestedEffort}". Use one of: ${supportedEfforts}.`,
    'UNSUPPORTED_REASONING_EFFORT',
  )
}

/** Returns the request fields that enable thinking, or `undefined` if it must be disabled. */
export function getThinkingFields(
  model: ModelSpec,
  effort: string | undefined,
  maxTokens: number,
  inUnsignedTurn: boolean,
): object | undefined {
  if (effort === 'off') return undefined
  if (getThinkingMode(model) !== 'budget') {
    // Without `display`, thinking and the notes between tool calls arrive empty.
    const display = isClaude(model) ? 'summarized' : undefined
    return { thinking: { type: 'adaptive', display }, output_config: effort && { effort } }
  }
  // Half of `maxTokens` is reserved for the answer. Budgeted thinking requires a tool loop that began with thinking.
  const budget = Math.min(BUDGETS.get(effort ?? 'medium')!, Math.floor(maxTokens / 2))
  return budget < MIN_BUDGET || inUnsignedTurn ? undefined : { thinking: { type: 'enabled', budget_tokens: budget } }
}
