import { LlmError } from '@dsh/llm'
import type {} from '@dsh/session'
import type {} from '@dsh/tools'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'

export const name = 'session-checkpoint'
export const inject = ['sessions', 'tools']

/**
 * Flushes the log before each irreversible operation, and cancels the operation if the flush fails.
 * Only a tool call that may have side effects waits for an fsync; other flushes only need to survive a process crash.
 */
export function apply(ctx: Context): void {
  const { sessions, tools } = ctx

  ctx.on('llm/stream', async function* ({ sessionId }, next) {
    const session = sessionId === undefined ? undefined : sessions.get(sessionId)
    try {
      if (session) await sessions.flush(session, { durable: false })
    } catch (cause) {
      throw new LlmError(getErrorMessage(cause), getErrorCode(cause) ?? 'SESSION_WRITE_FAILED', { cause })
    }
    yield* next()
  })

  ctx.on('tools/execute', async (exec, next) => {
    if (exec.agent) await sessions.flush(exec.agent.session, { durable: !tools.isConcurrencySafe(exec) })
    return next()
  })

  ctx.on('agent/status', async ({ agent, status }) => {
    if (status === 'idle')
      await sessions.flush(agent.session).catch((error) => ctx.logger.error('%s', getErrorMessage(error)))
  })
}
