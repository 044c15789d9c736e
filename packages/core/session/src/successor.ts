import type { SessionEvent } from './events.ts'

/** Folds to the id of the session that supersedes this one. A new turn or an undo makes a session current again. */
export const successor = {
  init: (): string | null => null,
  apply(state: string | null, event: SessionEvent): string | null {
    if (event.type === 'session/superseded') return event.data.by
    return event.type === 'turn/start' || event.type === 'session/branches' ? null : state
  },
}
