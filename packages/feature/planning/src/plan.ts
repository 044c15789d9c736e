import type { Agent } from '@dsh/agent'
import type { Fold, Session } from '@dsh/session'
import type {} from 'cordis'

/** Keeps a session read-only until the user approves the agent's plan. */
export interface PlanMode {
  /** A subagent is in plan mode whenever the session that started it is, and cannot leave it by itself. */
  isActive(session: Session): boolean
  /** Entering stops processes that have more than read-only access. Leaving restores the granted permissions. */
  set(agent: Agent, active: boolean): void
}

declare module 'cordis' {
  interface Context {
    planMode: PlanMode
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    'plan/mode': { active: boolean }
    /** A plan, in Markdown, was submitted for user approval. */
    'plan/proposal': { plan: string }
  }
}

/** Whether the session is in plan mode, or `null` if it never was. */
export const planState: Fold<boolean | null> = {
  init: () => null,
  apply: (state, event) => (event.type === 'plan/mode' ? event.data.active : state),
}
