import type {} from '@dsh/code-runtime'
import type {} from '@dsh/compaction'
import { parseToolArguments } from '@dsh/llm'
import { addEventUsage, NO_USAGE, type Fold, type Session } from '@dsh/session'
import type { SessionUsage } from './items.ts'
import { toUsageSummary } from './present.ts'
import { normalizeArguments, type ApprovalRequest } from '@dsh/tools'
import type { Context } from 'cordis'

const totalUsage = { init: () => NO_USAGE, apply: addEventUsage }

const contextWindow: Fold<number | undefined> = {
  init: () => undefined,
  apply: (size, { type, data }) =>
    type === 'request/context' || type === 'compaction/start' ? data.contextWindow : size,
}

/** A call's normalised arguments as untruncated JSON, for the user who is asked to approve it. */
export function getApprovalArguments(ctx: Context, { agent, toolName, callId }: ApprovalRequest): string | undefined {
  const input = findLoggedArguments(agent.session, callId)
  if (input === undefined) return undefined
  return JSON.stringify(normalizeArguments(ctx.get('tools')?.get(toolName, agent), input).args)
}

function findLoggedArguments(session: Session, callId: string | undefined): unknown {
  for (let seq = session.seq - 1; callId !== undefined && seq >= 0; seq--) {
    const { type, data } = session.eventAt(seq)!
    if (type === 'tool/call' && data.callId === callId) return parseToolArguments(data.arguments)
    if (type === 'tool/code-dispatch-start' && data.subCallId === callId) return data.arguments
  }
  return undefined
}

/** A session's total usage, and how much of the context window its history fills. */
export function measureUsage(ctx: Context, session: Session): SessionUsage {
  return {
    spent: toUsageSummary(session.fold(totalUsage)),
    contextTokens: ctx.get('tokenMeter')?.measure(session) ?? 0,
    contextWindow: session.fold(contextWindow),
  }
}
