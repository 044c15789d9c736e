import type { Message } from '@dsh/llm'
import type { SessionEvent } from './events.ts'
import type { Fold, Session } from './session.ts'

/**
 * Creates a lookup for the latest user message that matches the predicate, if it is still in the model's history.
 * Plugins use it to send a message once, and again only after compaction has removed it.
 */
export function createVisibleMessageLookup(
  predicate: (message: Message) => boolean,
): (session: Session) => Message | undefined {
  const latest: Fold<SessionEvent<'user/message'> | undefined> = {
    init: () => undefined,
    apply: (match, event) => (event.type === 'user/message' && predicate(event.data) ? event : match),
  }
  return (session) => {
    const event = session.fold(latest)
    return event && session.surface.has(event.seq) ? event.data : undefined
  }
}
