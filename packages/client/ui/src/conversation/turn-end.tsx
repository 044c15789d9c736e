import { Slot, useConversation } from '@dsh/client-runtime'
import { formatCost, formatDuration, formatTokens } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import { getItemByIndex, type ItemProps } from './hooks.ts'
import { useOpenFile } from './open-file.ts'
import { ReplyActions } from './reply-actions.tsx'
import { useText } from './strings.ts'

export function TurnEnd({ sessionId, item }: ItemProps<'turn-end'>): ReactNode {
  const t = useText()
  const openFile = useOpenFile()
  const reply = useConversation(sessionId, (conversation) => getItemByIndex(conversation, item.index - 1))
  const { inputTokens, cachedTokens, outputTokens, costUsd } = item.spent
  const tokens = { input: formatTokens(inputTokens), output: formatTokens(outputTokens) }
  const metrics = [
    formatDuration(item.ms),
    inputTokens + outputTokens > 0 && t('tokens', tokens),
    costUsd !== undefined && formatCost(costUsd),
  ]
  return (
    <>
      <Slot
        name="conversation.chat.turnTail"
        sessionId={sessionId}
        turn={item.turn}
        seq={item.seq}
        openFile={openFile}
      />
      <div className="chat-turn-end">
        {reply?.kind === 'assistant' && reply.text && <ReplyActions sessionId={sessionId} item={reply} />}
        <span title={t('cached', { tokens: formatTokens(cachedTokens) })}>{metrics.filter(Boolean).join(' · ')}</span>
      </div>
    </>
  )
}
