import type { Session, SessionEvent } from '@dsh/session'

/** Whether `session` is a subagent's, and all its events of `type` were copied from the parent's log. */
export function isCopiedFromParent(session: Session, type: SessionEvent['type']): boolean {
  return session.header.origin === 'subagent' && !session.ownEvents().some((event) => event.type === type)
}
