import { EXIT } from '@dsh/boot'
import { getText, type Usage } from '@dsh/llm'
import { addEventUsage, NO_USAGE, type SessionEvent, type TurnEndReason } from '@dsh/session'

export interface Outcome {
  reason: TurnEndReason['kind'] | 'limit'
  exitCode: number
  /** The error message, if the task did not complete. */
  errorMessage?: string
  /** The error code of a failure. */
  code?: string
  /** The final answer, or empty if the run ended without one. */
  text: string
  usage: Usage
}

/** Codes of errors that the user must correct in the configuration or on the command line. */
const CONFIGURATION_CODES = new Set([
  'MISSING_CREDENTIAL',
  'NO_ADAPTER',
  'UNSUPPORTED_REASONING_EFFORT',
  'PROMPT_VARIABLE',
  'INVALID_SETTINGS',
  'SANDBOX_UNAVAILABLE',
])

/** Derives the outcome of a run from the `events` that it logged. A cancelled run may have logged none. */
export function getOutcome(events: readonly SessionEvent[], isCancelled = false): Outcome {
  const defaultReason: TurnEndReason = isCancelled
    ? { kind: 'aborted', reason: { kind: 'user' } }
    : { kind: 'interrupted' }
  const end = events.findLast((event) => event.type === 'turn/end')?.data.reason ?? defaultReason
  const reply = events.findLast((event) => event.type === 'assistant/message')?.data.message
  const hasAnswer = reply && (end.kind === 'completed' || end.kind === 'max-tokens')
  return {
    ...classifyTurnEnd(end),
    text: hasAnswer ? getText(reply.content) : '',
    usage: events.reduce(addEventUsage, NO_USAGE),
  }
}

function classifyTurnEnd(end: TurnEndReason): Omit<Outcome, 'text' | 'usage'> {
  const reason = end.kind
  switch (end.kind) {
    case 'completed':
      return { reason, exitCode: EXIT.completed }
    case 'max-tokens':
      return { reason, exitCode: EXIT.limit, errorMessage: "The reply was cut off at the model's output limit." }
    case 'error': {
      const { code, message } = end.error
      return { reason, exitCode: CONFIGURATION_CODES.has(code) ? EXIT.usage : EXIT.failed, errorMessage: message, code }
    }
    case 'aborted':
      if (end.reason.kind === 'limit')
        return { reason: 'limit', exitCode: EXIT.limit, errorMessage: `Stopped: ${end.reason.reason}.` }
      return {
        reason,
        exitCode: EXIT.failed,
        errorMessage: `The task was cancelled${end.reason.kind === 'hook' ? `: ${end.reason.reason}` : ''}.`,
      }
    case 'blocked':
      return { reason, exitCode: EXIT.failed, errorMessage: 'A plugin blocked the task.' }
    case 'interrupted':
      return { reason, exitCode: EXIT.failed, errorMessage: 'The task ended before it was finished.' }
  }
}
