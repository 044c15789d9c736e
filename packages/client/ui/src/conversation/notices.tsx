import { unwrap, useClient, useConversation, useTranslateText } from '@dsh/client-runtime'
import { Button, formatTokens, Notice, Spinner } from '@dsh/ui-kit'
import type { UserText } from '@dsh/util'
import { CirclePause, FoldVertical, Info, SquareSlash } from 'lucide-react'
import type { ReactNode } from 'react'
import { CollapsibleRow } from './collapsible-row.tsx'
import { type ItemProps, useAction, useFork } from './hooks.ts'
import { RetryRow } from './retry.tsx'
import { useText, type TextKey } from './strings.ts'

/** The title, hint and recovery action for each error code. */
const FAILURES: Record<string, [title: TextKey, advice: TextKey, remedy?: 'providers' | 'fork']> = {
  MISSING_CREDENTIAL: ['noKey', 'keyHint', 'providers'],
  AUTH: ['keyRejected', 'keyHint', 'providers'],
  CONTENT_FILTER: ['filtered', 'filteredHint', 'fork'],
  QUOTA: ['quotaExceeded', 'quotaHint', 'providers'],
  CONTEXT_WINDOW_EXCEEDED: ['contextExceeded', 'contextExceededHint', 'fork'],
  RATE_LIMIT: ['rateLimited', 'rateLimitHint'],
}

export function NoticeRow({ sessionId, item }: ItemProps<'notice'>): ReactNode {
  const t = useText()
  const translateText = useTranslateText()
  const renderStopNotice = (text: string): ReactNode => (
    <div className="chat-line">
      <CirclePause />
      <span>{text}</span>
      <ResumeButton sessionId={sessionId} item={item} label={t('continue')} />
    </div>
  )
  switch (item.code) {
    case 'error':
      return <Failure sessionId={sessionId} item={item} failure={item.failure} />
    case 'context':
      return (
        <CollapsibleRow icon={<Info />} title={item.summary}>
          <p className="chat-aside-text">{item.text}</p>
        </CollapsibleRow>
      )
    case 'retry':
      return <RetryRow item={item} />
    case 'fallback':
      return (
        <Notice tone="warning" title={t('fallback', { from: item.from, to: item.to })}>
          <p className="chat-detail">{translateText(item.failure)}</p>
        </Notice>
      )
    case 'compacting':
      return <Compaction tokensBefore={item.tokensBefore} />
    case 'compacted':
      return <Compaction tokensBefore={item.tokensBefore} tokensAfter={item.tokensAfter} />
    case 'command':
      return (
        <CollapsibleRow
          icon={<SquareSlash />}
          title={<span className="dsh-mono">{`/${item.commandName}`}</span>}
          isOpenByDefault={Boolean(item.text)}
        >
          <p className="chat-aside-text">{item.text || t('noOutput')}</p>
        </CollapsibleRow>
      )
    case 'command-failed':
      return (
        <Notice tone="warning" title={t(item.code, { commandName: item.commandName })}>
          <p className="chat-detail">{item.text}</p>
        </Notice>
      )
    case 'limit':
      return renderStopNotice(
        item.limit ? t(`limit-${item.limit.kind}`, { value: item.limit.value }) : `${t('limit')} ${item.text}`,
      )
    case 'aborted':
      return renderStopNotice(`${t('aborted')} ${item.text}`)
    default:
      return renderStopNotice(t(item.code))
  }
}

/** `tokensAfter` is undefined while compaction runs. After a failed compaction it is not below `tokensBefore`. */
function Compaction({ tokensBefore, tokensAfter }: { tokensBefore: number; tokensAfter?: number }): ReactNode {
  const t = useText()
  const before = formatTokens(tokensBefore)
  const isRunning = tokensAfter === undefined
  return (
    <div className="chat-line">
      {isRunning ? <Spinner /> : <FoldVertical />}
      {isRunning
        ? t('compacting', { before })
        : t(tokensAfter < tokensBefore ? 'compacted' : 'notCompacted', { before, after: formatTokens(tokensAfter) })}
    </div>
  )
}

function Failure({ sessionId, item, failure }: ItemProps<'notice'> & { failure: UserText }): ReactNode {
  const translateText = useTranslateText()
  const t = useText()
  const { router } = useClient()
  const { isBusy, forkSession } = useFork(sessionId, item.turn)
  const [title, hint, recoveryAction] = FAILURES[failure.code] ?? ['error', 'errorHint']
  return (
    <Notice tone="error" title={t(title)}>
      <p>{t(hint)}</p>
      <p className="chat-detail">{translateText(failure)}</p>
      <div className="chat-remedies">
        {recoveryAction === 'providers' && (
          <Button size="sm" onClick={() => router.navigate('/settings/providers')}>
            {t('openProviders')}
          </Button>
        )}
        {recoveryAction === 'fork' && (
          <Button size="sm" busy={isBusy} onClick={forkSession}>
            {t('forkTurn')}
          </Button>
        )}
        <ResumeButton sessionId={sessionId} item={item} label={t('tryAgain')} />
      </div>
    </Notice>
  )
}

/** Rendered only until the next turn starts. */
function ResumeButton({ sessionId, item, label }: ItemProps<'notice'> & { label: string }): ReactNode {
  const { remote } = useClient()
  const { isBusy, runAction } = useAction()
  const canResume = useConversation(
    sessionId,
    ({ items, state }) => state?.status === 'idle' && items.at(-1)?.turn === item.turn,
  )
  if (!canResume) return null
  return (
    <Button size="sm" busy={isBusy} onClick={() => runAction(async () => unwrap(await remote.chat.resume(sessionId)))}>
      {label}
    </Button>
  )
}
