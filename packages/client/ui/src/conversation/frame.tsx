import { getSlotLabel, Slot, useClient, useConversation, useSlot, useStore } from '@dsh/client-runtime'
import { Button, EmptyState, Logo, Skeleton, StateDot, Tabs } from '@dsh/ui-kit'
import { Blocks, CircleAlert, Folder, SearchX } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { hasWaitingSession } from '../shared/waiting.ts'
import { StatusLiveRegion } from './live-region.tsx'
import { useText } from './strings.ts'

export const CHAT_VIEW = 'chat'

export function Frame(): ReactNode {
  const t = useText()
  const sessionId = useStore(useClient().sessions.current)
  // Without notification permission, the title is the only indicator for a background tab.
  const titlePrefix = useStore(hasWaitingSession) ? '● ' : ''
  const title = useConversation(sessionId, ({ state }) => state && (state.title || t('untitled')))
  const error = useConversation(sessionId, (conversation) => (conversation.state ? undefined : conversation.error))
  useEffect(() => {
    document.title = titlePrefix + (title ? `${title} · dsh` : 'dsh')
    return () => void (document.title = 'dsh')
  }, [titlePrefix, title])

  if (sessionId !== undefined && error) return <SessionLoadError sessionId={sessionId} {...error} />
  // The composer has a stable tree position, so it retains the focus when a new session receives its id.
  return (
    <div className="conversation" data-new={sessionId === undefined}>
      {sessionId === undefined ? <Welcome /> : <Session key={sessionId} sessionId={sessionId} title={title} />}
      <div className="conversation-foot conversation-column">
        <Slot name="conversation.composer" sessionId={sessionId} />
        <div className="conversation-status">
          <Slot name="conversation.status" sessionId={sessionId} />
        </div>
      </div>
    </div>
  )
}

function Welcome(): ReactNode {
  const t = useText()
  return (
    <div className="conversation-welcome conversation-column">
      <Logo size={36} />
      <h1>{t('welcome')}</h1>
      <Slot name="conversation.empty" sessionId={undefined} />
    </div>
  )
}

function Session({ sessionId, title }: { sessionId: string; title: string | undefined }): ReactNode {
  const t = useText()
  const cwd = useConversation(sessionId, ({ state }) => state?.cwd)
  const preset = useConversation(sessionId, ({ state }) => state?.preset)
  const isWaiting = useConversation(sessionId, ({ state }) => Boolean(state?.pending.length))
  const views = useSlot('conversation.view')
  const [selectedViewId, setSelectedViewId] = useState(CHAT_VIEW)
  const view = views.find(({ id }) => id === selectedViewId) ?? views[0]
  const tabs = views.map((entry) => ({
    value: entry.id!,
    label: getSlotLabel(entry),
    icon: entry !== view && entry.id === CHAT_VIEW && isWaiting && <StateDot state="warning" label={t('waiting')} />,
  }))
  return (
    <>
      <header className="conversation-head">
        <div className="conversation-name">
          {title === undefined ? <Skeleton width={180} /> : <h1 className="dsh-truncate">{title}</h1>}
          {cwd && (
            <span className="conversation-folder" title={cwd}>
              <Folder />
              <span className="dsh-truncate">{cwd.split(/[\\/]/).findLast(Boolean) ?? cwd}</span>
            </span>
          )}
          {preset && preset !== 'standard' && (
            <span className="conversation-folder" title={t('preset', { name: preset })}>
              <Blocks />
              <span className="dsh-truncate">{preset}</span>
            </span>
          )}
        </div>
        {tabs.length > 1 && <Tabs label={t('views')} value={view!.id!} onChange={setSelectedViewId} items={tabs} />}
        <div className="conversation-actions">
          <Slot name="conversation.session.header.actions" sessionId={sessionId} />
        </div>
      </header>
      <div className="conversation-view" role="tabpanel" aria-label={view && getSlotLabel(view)}>
        {title === undefined ? (
          <LoadingSkeleton />
        ) : (
          <Slot name="conversation.view" only={view?.id} sessionId={sessionId} />
        )}
      </div>
      {title !== undefined && <StatusLiveRegion sessionId={sessionId} />}
    </>
  )
}

function LoadingSkeleton(): ReactNode {
  return (
    <div className="conversation-loading conversation-column" role="status" aria-label={useText()('loading')}>
      <Skeleton width="45%" height={40} />
      <Skeleton lines={4} />
    </div>
  )
}

function SessionLoadError({
  sessionId,
  code,
  message,
}: {
  sessionId: string
  code: string
  message: string
}): ReactNode {
  const t = useText()
  const { sessions } = useClient()
  const isMissing = code === 'SESSION_NOT_FOUND'
  const action = isMissing ? (
    <Button onClick={() => sessions.open()}>{t('startNew')}</Button>
  ) : (
    <Button onClick={() => void sessions.reload(sessionId)}>{t('tryAgain')}</Button>
  )
  return (
    <EmptyState
      className="conversation-unopened"
      icon={isMissing ? <SearchX /> : <CircleAlert />}
      title={t(isMissing ? 'notFound' : 'openFailed')}
      action={action}
    >
      {isMissing ? t('notFoundHint') : message}
    </EmptyState>
  )
}
