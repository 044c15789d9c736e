import { useConversation } from '@dsh/client-runtime'
import type { ReactNode } from 'react'
import { useText } from './strings.ts'

/** A live region for the agent's status. It omits streamed text, which would flood the screen reader. */
export function StatusLiveRegion({ sessionId }: { sessionId: string }): ReactNode {
  const t = useText()
  const statusText = useConversation(sessionId, ({ state, items }) => {
    const pending = state?.pending[0]
    if (pending?.kind === 'approval') return t('statusApproval', { tool: pending.toolName })
    if (pending) return t('statusQuestion')
    if (state?.status === 'running') return t('statusRunning')
    return items.at(-1)?.kind === 'turn-end' ? t('statusDone') : ''
  })
  return (
    <div className="dsh-sr-only" role="status">
      {statusText}
    </div>
  )
}
