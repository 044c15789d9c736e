import { Inbox } from '@dsh/agent'
import { listQueuedMessages, measureUsage } from '@dsh/chat'
import type { Session } from '@dsh/session'
import type {} from '@dsh/session-projection'
import type {} from '@dsh/session-title'
import type {} from '@dsh/workspace'
import type { Context } from 'cordis'
import type { Json, SessionState } from './index.ts'

/** The part of a session's state that comes from its log and from other services. */
export function describeSession(ctx: Context, session: Session): Omit<SessionState, 'status' | 'choices' | 'pending'> {
  const { id, cwd = '', agentPreset = 'standard' } = session.header
  const inbox = ctx.agents.get(id)?.inbox ?? new Inbox(session, () => {})
  return {
    id,
    cwd,
    preset: agentPreset,
    title: ctx.sessionTitle.get(session)?.title ?? '',
    ...measureUsage(ctx, session),
    queue: listQueuedMessages(inbox),
    ratings: Object.fromEntries(ctx.messageFeedback.list(id).map(({ messageId, rating }) => [messageId, rating])),
    projections: ctx.sessionProjections.snapshot(session).values as Record<string, Json>,
  }
}
