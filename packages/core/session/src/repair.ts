import { createToolResultMessage, createTextBlock, getToolCalls } from '@dsh/llm'
import type { SessionEvent, StepRef, TurnEndReason } from './events.ts'
import type { Fold, Session } from './session.ts'

/** The turn and step state at the end of a log. */
export interface Position {
  /** The latest turn and its latest step; 0 before the first. */
  stepRef: StepRef
  inTurn: boolean
  inStep: boolean
  /** The calls that still lack a result, and whether each was started. */
  openCalls: readonly { id: string; started: boolean }[]
}

export const position: Fold<Position> = {
  init: () => ({ stepRef: { turn: 0, step: 0 }, inTurn: false, inStep: false, openCalls: [] }),
  apply: advancePosition,
}

const MISSING_RESULT_MESSAGES = {
  TOOL_NOT_STARTED: 'The run was interrupted before this call started. It is safe to make it again.',
  TOOL_OUTCOME_UNKNOWN:
    'The run was interrupted during this call, so its outcome is unknown. Check what it did before you repeat it.',
}

/**
 * Logs an error result for each call without a result, then closes the open step and turn.
 * No call is re-executed, and a log without an open turn is unchanged.
 */
export function closeTurn(session: Session, reason: TurnEndReason): void {
  const { stepRef, inTurn, inStep, openCalls } = session.fold(position)
  for (const { id, started } of openCalls) {
    const code = started ? 'TOOL_OUTCOME_UNKNOWN' : 'TOOL_NOT_STARTED'
    const message = createToolResultMessage(id, [createTextBlock(`Error: ${MISSING_RESULT_MESSAGES[code]}`)], true)
    session.append(
      'tool/result',
      { ...stepRef, message, error: { name: 'Interrupted', code } },
      { surfaceOp: 'append' },
    )
  }
  if (inStep) session.append('step/end', stepRef)
  if (inTurn) session.append('turn/end', { turn: stepRef.turn, reason })
}

function advancePosition(state: Position, event: SessionEvent): Position {
  // A replacement rewrites earlier history and does not affect the current turn state.
  if (typeof event.surfaceOp === 'object') return state
  switch (event.type) {
    case 'turn/start':
      return { ...state, stepRef: { turn: event.data.turn, step: 0 }, inTurn: true }
    case 'turn/end':
      return { ...state, inTurn: false, inStep: false, openCalls: [] }
    case 'step/start':
      return { ...state, stepRef: event.data, inStep: true }
    case 'step/end':
      return { ...state, inStep: false }
    case 'assistant/message':
      return { ...state, openCalls: getToolCalls(event.data.message.content).map(({ id }) => ({ id, started: false })) }
    case 'tool/call': {
      const index = state.openCalls.findIndex(({ id, started }) => id === event.data.callId && !started)
      if (index < 0) return state
      return { ...state, openCalls: state.openCalls.with(index, { id: event.data.callId, started: true }) }
    }
    case 'tool/result': {
      const { source } = event.data.message
      const index = state.openCalls.findIndex(({ id }) => source.kind === 'tool' && id === source.callId)
      return index < 0 ? state : { ...state, openCalls: state.openCalls.toSpliced(index, 1) }
    }
    default:
      return state
  }
}
