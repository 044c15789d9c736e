import { type SessionProps, useConversation } from '@dsh/client-runtime'
import { formatCost, formatTokens, Meter } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import { useText } from './strings.ts'

export function Status({ sessionId }: SessionProps): ReactNode {
  const t = useText()
  const state = useConversation(sessionId, (conversation) => conversation.state)
  if (sessionId === undefined) return null
  if (!state) return <div className="composer-status" />
  const { contextTokens, contextWindow, spent } = state
  const used = formatTokens(contextTokens)
  const percent = spent.inputTokens && Math.floor((100 * spent.cachedTokens) / spent.inputTokens)
  return (
    <div className="composer-status" role="group" aria-label={t('usage')}>
      <span>
        {contextWindow ? (
          <Meter variant="ring" value={contextTokens} max={contextWindow} label={t('contextUsed')} />
        ) : null}
        {t('context', { used: contextWindow ? `${used} / ${formatTokens(contextWindow)}` : used })}
      </span>
      <span>{t('tokens', { input: formatTokens(spent.inputTokens), output: formatTokens(spent.outputTokens) })}</span>
      <span>{t('cached', { percent })}</span>
      {spent.costUsd !== undefined && <span title={t('cost')}>{formatCost(spent.costUsd)}</span>}
    </div>
  )
}
