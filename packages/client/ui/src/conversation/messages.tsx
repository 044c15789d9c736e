import { Slot, useConversation } from '@dsh/client-runtime'
import { CopyButton, IconButton, MarkdownText } from '@dsh/ui-kit'
import { takeHead } from '@dsh/util'
import { Brain, FileText, GitBranch } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { CollapsibleRow } from './collapsible-row.tsx'
import { getItemByIndex, type ItemProps, useFork } from './hooks.ts'
import { Images } from './images.tsx'
import { ReplyActions } from './reply-actions.tsx'
import { useText } from './strings.ts'

const COLLAPSED_LENGTH = 1200
const COLLAPSED_LINE_COUNT = 12

export function UserMessage({ sessionId, item }: ItemProps<'user'>): ReactNode {
  const t = useText()
  const { isBusy, forkSession } = useFork(sessionId, item.turn)
  return (
    <article className="chat-user" aria-label={t('you')}>
      <Images images={item.pictures} />
      {item.files.length > 0 && (
        <ul className="chat-files">
          {item.files.map((name, index) => (
            <li key={index} title={name}>
              <FileText />
              <span className="dsh-truncate">{name}</span>
            </li>
          ))}
        </ul>
      )}
      {item.text && <MessageBubble text={item.text} />}
      <div className="chat-actions">
        <CopyButton text={item.text} label={t('copyMessage')} size="sm" />
        <Slot name="conversation.chat.user-actions" sessionId={sessionId} turn={item.turn} />
        <IconButton label={t('fork')} size="sm" busy={isBusy} onClick={forkSession}>
          <GitBranch />
        </IconButton>
      </div>
    </article>
  )
}

function MessageBubble({ text }: { text: string }): ReactNode {
  const t = useText()
  const [isOpen, setOpen] = useState(false)
  const head = takeHead(text, COLLAPSED_LENGTH).split('\n', COLLAPSED_LINE_COUNT).join('\n')
  const isLong = head.length < text.trimEnd().length
  return (
    <div className="chat-bubble">
      <p>{isLong && !isOpen ? `${head}…` : text}</p>
      {isLong && (
        <button type="button" aria-expanded={isOpen} data-holds-scroll onClick={() => setOpen(!isOpen)}>
          {t(isOpen ? 'showLess' : 'showAll')}
        </button>
      )}
    </div>
  )
}

export function AssistantMessage({ sessionId, item }: ItemProps<'assistant'>): ReactNode {
  const t = useText()
  const { text, reasoning, streaming } = item
  // A completed turn renders these actions in its `turn-end` row.
  const isInterrupted = useConversation(
    sessionId,
    (conversation) => getItemByIndex(conversation, item.index + 1)?.kind === 'notice',
  )
  if (!text.trim() && !reasoning.trim()) return null
  return (
    <article className="chat-assistant" aria-label={t('agent')} aria-busy={streaming}>
      {reasoning.trim() && <Reasoning text={reasoning} isStreaming={streaming && !text} />}
      {text.trim() && <MarkdownText text={text} streaming={streaming} />}
      {text && isInterrupted && <ReplyActions sessionId={sessionId} item={item} />}
    </article>
  )
}

function Reasoning({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const t = useText()
  const preview = isStreaming && (
    <span className="chat-glimpse" aria-hidden>
      <bdi dir="ltr">{text.slice(-200)}</bdi>
    </span>
  )
  return (
    <CollapsibleRow
      icon={<Brain className={isStreaming ? 'chat-live' : undefined} />}
      title={t(isStreaming ? 'thinking' : 'reasoning')}
      aside={preview}
      isStreaming={isStreaming}
    >
      <p className="chat-aside-text">{text.trim()}</p>
    </CollapsibleRow>
  )
}
