import type { Rating } from '@dsh/api'
import { Slot, unwrap, useClient, useConversation } from '@dsh/client-runtime'
import { Button, CopyButton, IconButton, Popover, Textarea, toast } from '@dsh/ui-kit'
import { MessageSquarePlus, ThumbsDown, ThumbsUp } from 'lucide-react'
import { type FormEvent, type ReactNode, useState } from 'react'
import { type ItemProps, useAction } from './hooks.ts'
import { useText } from './strings.ts'

const RATING_ICONS = [
  ['positive', ThumbsUp],
  ['negative', ThumbsDown],
] as const

interface MessageProps {
  sessionId: string
  messageId: string
}

export function ReplyActions({ sessionId, item: { text, messageId } }: ItemProps<'assistant'>): ReactNode {
  return (
    <div className="chat-actions">
      <CopyButton text={text} label={useText()('copyReply')} size="sm" />
      {messageId && <Feedback sessionId={sessionId} messageId={messageId} />}
      {messageId && <Slot name="conversation.chat.assistant-actions" sessionId={sessionId} messageId={messageId} />}
    </div>
  )
}

function Feedback({ sessionId, messageId }: MessageProps): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const { runAction } = useAction()
  const rating = useConversation(sessionId, ({ state }) => state?.ratings[messageId])
  const toggleRating = (next: Rating): void =>
    runAction(async () => unwrap(await remote.chat.rate(sessionId, messageId, next === rating ? undefined : next)))
  const noteButton = (
    <IconButton label={t('addNote')} size="sm">
      <MessageSquarePlus />
    </IconButton>
  )
  return (
    <>
      {RATING_ICONS.map(([value, Icon]) => (
        <IconButton
          key={value}
          label={t(value)}
          size="sm"
          aria-pressed={rating === value}
          onClick={() => toggleRating(value)}
        >
          <Icon />
        </IconButton>
      ))}
      {rating && (
        <Popover trigger={noteButton} label={t('addNote')} side="top" align="start">
          {(close) => <NoteForm sessionId={sessionId} messageId={messageId} rating={rating} close={close} />}
        </Popover>
      )}
    </>
  )
}

function NoteForm({ sessionId, messageId, rating, close }: MessageProps & { rating: Rating; close: () => void }) {
  const t = useText()
  const { remote } = useClient()
  const { isBusy, runAction } = useAction()
  const [note, setNote] = useState('')
  function saveNote(event: FormEvent): void {
    event.preventDefault()
    runAction(async () => {
      unwrap(await remote.chat.rate(sessionId, messageId, rating, note.trim()))
      toast(t('noteSaved'), { tone: 'success' })
      close()
    })
  }
  return (
    <form className="chat-note" onSubmit={saveNote}>
      <Textarea
        aria-label={t('note')}
        placeholder={t('noteHint')}
        rows={3}
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      <Button type="submit" variant="primary" size="sm" busy={isBusy} disabled={!note.trim()}>
        {t('saveNote')}
      </Button>
    </form>
  )
}
