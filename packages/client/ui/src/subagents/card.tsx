import type { ChatItem } from '@dsh/api'
import { useClient, useConversation, type SessionProps } from '@dsh/client-runtime'
import { Badge, Button, MarkdownText, Spinner } from '@dsh/ui-kit'
import { Bot } from 'lucide-react'
import type { ReactNode } from 'react'
import { CollapsibleRow } from '../conversation/collapsible-row.tsx'
import { useText } from './strings.ts'

const MAX_VISIBLE_STEPS = 5

interface Run {
  id: string
  callId: string
  fromSeq: number
  stopReason?: string
  diagnostic?: string
}

export function SubagentCard({ sessionId, block }: SessionProps & { block: unknown }): ReactNode {
  const t = useText()
  const { sessions } = useClient()
  const { name, callId, card, status, output } = block as Extract<ChatItem, { kind: 'tool' }>
  const runs = useConversation(sessionId, ({ state }) => state?.projections.subagents) as Run[] | undefined
  const isIdle = useConversation(sessionId, ({ state }) => state?.status === 'idle')
  const run = runs?.findLast((candidate) => candidate.callId === callId)
  const followUp = run && runs?.find(({ id, fromSeq }) => id === run.id && fromSeq > run.fromSeq)
  // A child ends with its parent's turn, so a missing `stopReason` in an idle session indicates a process crash.
  const stopReason = run && (run.stopReason ?? (isIdle ? 'aborted' : undefined))
  const isRunning = run ? !stopReason : status === 'running'
  const isFailed = !isRunning && (run ? stopReason !== 'completed' : status === 'error')
  return (
    <CollapsibleRow
      icon={isRunning ? <Spinner label={t('running')} /> : <Bot />}
      title={t(name === 'subagent' ? 'subagent' : 'message', { task: card.title.replace(/^.*?: /, '') })}
      aside={isFailed && <Badge tone="error">{t(stopReason === 'aborted' ? 'stopped' : 'failed')}</Badge>}
      isOpenByDefault={isRunning || isFailed}
      isStreaming={isRunning}
    >
      <div className="subagent">
        {run && (isRunning || !isFailed) ? (
          <RunDetails run={run} toSeq={followUp?.fromSeq} isRunning={isRunning} />
        ) : (
          <p>{run?.diagnostic ?? output}</p>
        )}
        {run && (
          <Button size="sm" onClick={() => sessions.open(run.id)}>
            {t('open')}
          </Button>
        )}
      </div>
    </CollapsibleRow>
  )
}

/**
 * Displays the child's items from `run.fromSeq` to `toSeq`, which excludes forked history and other runs. The child
 * session is fetched only while the card is expanded.
 */
function RunDetails({ run, toSeq = Infinity, isRunning }: { run: Run; toSeq?: number; isRunning: boolean }): ReactNode {
  const allItems = useConversation(run.id, (conversation) => conversation.items)
  const items = allItems.filter(({ seq }) => seq >= run.fromSeq && seq < toSeq)
  const steps = items.filter((item) => item.kind === 'tool').slice(-MAX_VISIBLE_STEPS)
  const answer = items.findLast((item) => item.kind === 'assistant')?.text
  return (
    <>
      <ul className="subagent-steps">
        {steps.map(({ index, card }) => (
          <li key={index} className="dsh-truncate">
            {card.title}
          </li>
        ))}
      </ul>
      {!isRunning && answer && <MarkdownText text={answer} />}
    </>
  )
}
