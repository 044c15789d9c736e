import { type SessionProps, useClient, useConversation } from '@dsh/client-runtime'
import { Button, EmptyState, Spinner, useNearness } from '@dsh/ui-kit'
import { getErrorMessage } from '@dsh/util'
import { ArrowDown, MessageSquare } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Failure } from '../shared/failure.tsx'
import { PendingRequests } from './pending.tsx'
import { Rows } from './rows.tsx'
import { useAutoScroll, useScrollAnchor } from './scroll.ts'
import { useText } from './strings.ts'

const LOAD_MARGIN = 800

export function Chat(props: SessionProps): ReactNode {
  const sessionId = props.sessionId!
  const t = useText()
  const scroller = useRef<HTMLDivElement>(null)
  const firstIndex = useConversation(sessionId, ({ items }) => items[0]?.index ?? 0)
  const itemCount = useConversation(sessionId, ({ items }) => items.length)
  const status = useConversation(sessionId, ({ state }) => state?.status)
  const { isAutoScrolling, scrollToEnd } = useAutoScroll(scroller)
  useScrollAnchor(scroller, firstIndex)
  // Scroll to the end when a turn starts.
  const isIdle = status === 'idle'
  useEffect(() => (isIdle ? undefined : scrollToEnd()), [isIdle])
  return (
    <div className="chat">
      <div ref={scroller} className="chat-scroller" data-scroller role="region" aria-label={t('messages')} tabIndex={0}>
        <div className="chat-content conversation-column">
          {firstIndex > 0 && <EarlierMessagesLoader key={firstIndex} sessionId={sessionId} />}
          {itemCount === 0 && status === 'idle' && (
            <EmptyState icon={<MessageSquare />} title={t('empty')}>
              {t('emptyHint')}
            </EmptyState>
          )}
          <Rows sessionId={sessionId} from={firstIndex} to={firstIndex + itemCount} />
          <PendingRequests sessionId={sessionId} />
          {status === 'running' && (
            <div className="chat-line">
              <span className="chat-pulse" />
              {t('working')}
            </div>
          )}
          <SyncError sessionId={sessionId} />
        </div>
      </div>
      {!isAutoScrolling && (
        <Button className="chat-jump" size="sm" icon={<ArrowDown />} onClick={scrollToEnd}>
          {t(status === 'waiting' ? 'waiting' : 'jump')}
        </Button>
      )}
    </div>
  )
}

function EarlierMessagesLoader({ sessionId }: { sessionId: string }): ReactNode {
  const t = useText()
  const { sessions } = useClient()
  const element = useRef<HTMLDivElement>(null)
  const [errorMessage, setErrorMessage] = useState<string>()
  function loadEarlierMessages(): void {
    setErrorMessage(undefined)
    sessions.loadEarlier(sessionId).catch((error: unknown) => setErrorMessage(getErrorMessage(error)))
  }
  useNearness(element, LOAD_MARGIN, (isNear) => isNear && loadEarlierMessages())
  return (
    <div ref={element} className="chat-earlier">
      {errorMessage ? (
        <LoadError errorMessage={errorMessage} retry={loadEarlierMessages} />
      ) : (
        <Spinner label={t('loadingEarlier')} />
      )}
    </div>
  )
}

/** Displays the error of a failed refetch, after which the session receives no server updates. */
function SyncError({ sessionId }: { sessionId: string }): ReactNode {
  const { sessions } = useClient()
  const errorMessage = useConversation(sessionId, ({ error }) => error?.message)
  return errorMessage && <LoadError errorMessage={errorMessage} retry={() => void sessions.reload(sessionId)} />
}

function LoadError({ errorMessage, retry }: { errorMessage: string; retry: () => void }): ReactNode {
  return <Failure title={useText()('loadFailed')} message={errorMessage} retry={retry} />
}
