import { createTextBlock, getText, type Block, type Message } from '@dsh/llm'
import type { Fold, Session } from '@dsh/session'
import type { RetainedContext } from './index.ts'

interface RequestState {
  /** The user's messages in the last turn that has any: its prompt, then its steering messages. */
  latest: Message[]
  /** The requests directly before `latest` whose turns did not complete. */
  unfinished: Message[][]
  status: 'running' | 'completed' | 'unfinished'
}

const requestState: Fold<RequestState> = {
  init: () => ({ latest: [], unfinished: [], status: 'completed' }),
  apply(state, { type, data, surfaceOp }) {
    if (type === 'turn/end') return { ...state, status: data.reason.kind === 'completed' ? 'completed' : 'unfinished' }
    if (type !== 'user/message' || surfaceOp !== 'append' || data.source.kind !== 'user') return state
    if (state.status === 'running') return { ...state, latest: [...state.latest, data] }
    const unfinished = state.status === 'unfinished' && state.latest.length ? [...state.unfinished, state.latest] : []
    return { latest: [data], unfinished, status: 'running' }
  },
}

/** The messages of the user's latest request as first logged, whatever has replaced them since. */
export function getLatestRequest(session: Session): readonly Message[] {
  return session.fold(requestState).latest
}

/** The content of request `messages`, verbatim and with attachments, for a summary message. */
export function quoteRequest(messages: readonly Message[]): Block[] {
  return messages.flatMap(({ content }, index) => [
    createTextBlock(index === 0 ? "\n\nThe user's latest request, verbatim:\n" : '\n\nThe user then added:\n'),
    ...content,
  ])
}

/** Newest first. After an interruption the latest request is often only "continue", which refers to one of these. */
export function listUnfinishedRequests(session: Session): RetainedContext[] {
  const heading = 'An earlier request, whose turn was interrupted. Later requests take precedence over it:'
  return session
    .fold(requestState)
    .unfinished.map((messages) => ({
      text: [heading, ...messages.map(({ content }) => getText(content))].join('\n'),
      omissionNotice: '',
    }))
    .toReversed()
}
