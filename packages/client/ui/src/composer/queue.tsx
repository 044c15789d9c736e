import type { QueuedMessage } from '@dsh/api'
import { unwrap, useClient, useConversation } from '@dsh/client-runtime'
import { Badge, Button, IconButton, Textarea, toast } from '@dsh/ui-kit'
import { Pencil, Play, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import { useActionRunner } from '../shared/failure.tsx'
import { isComposing } from '../shared/keys.ts'
import { getDraft } from './drafts.ts'
import { useText } from './strings.ts'

interface QueueProps {
  sessionId: string
  isRunning: boolean
  /** Moves the focus to the message input. */
  focusInput: () => void
}

export function Queue({ sessionId, isRunning, focusInput }: QueueProps): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const runAction = useActionRunner()
  const queue = useConversation(sessionId, ({ state }) => state?.queue) ?? []
  const [edit, setEdit] = useState<QueuedMessage>()

  // The agent may dequeue a message while the user edits it.
  const isDequeued = edit !== undefined && !queue.some(({ id }) => id === edit.id)
  useEffect(() => {
    if (!isDequeued) return
    getDraft(sessionId).prepend({ text: edit.text, uploads: [] })
    toast(t('dequeued'), { tone: 'warning' })
    endEdit()
  }, [isDequeued])

  function endEdit(): void {
    setEdit(undefined)
    focusInput()
  }

  async function updateQueuedMessage(id: string, text?: string): Promise<void> {
    unwrap(await remote.chat.editQueued(sessionId, id, text))
    if (id === edit?.id) setEdit(undefined)
    focusInput()
  }

  async function resumeQueue(): Promise<void> {
    if (edit?.text.trim()) await updateQueuedMessage(edit.id, edit.text)
    unwrap(await remote.chat.resume(sessionId))
    focusInput()
  }

  if (!queue.length) return null
  return (
    <section className="composer-queue" aria-label={t('queued')}>
      <header>
        {t(isRunning ? 'queued' : 'queuePaused')}
        {!isRunning && (
          <Button size="sm" icon={<Play />} onClick={() => runAction(resumeQueue)}>
            {t('resume')}
          </Button>
        )}
      </header>
      <ul>
        {queue.map((message) => (
          <li key={message.id}>
            {message.id === edit?.id ? (
              <QueuedMessageEditor
                text={edit.text}
                onChange={(text) => setEdit({ ...edit, text })}
                onSave={() => runAction(() => updateQueuedMessage(edit.id, edit.text))}
                onCancel={endEdit}
              />
            ) : (
              <>
                <span className="dsh-truncate">{message.text || t('onlyFiles')}</span>
                {message.mode === 'steer' && <Badge tone="brand">{t('steering')}</Badge>}
                <IconButton label={t('edit')} size="sm" disabled={Boolean(edit)} onClick={() => setEdit(message)}>
                  <Pencil />
                </IconButton>
                <IconButton
                  label={t('remove')}
                  size="sm"
                  onClick={() => runAction(() => updateQueuedMessage(message.id))}
                >
                  <X />
                </IconButton>
              </>
            )}
          </li>
        ))}
      </ul>
    </section>
  )
}

interface EditProps {
  text: string
  onChange: (text: string) => void
  onSave: () => void
  onCancel: () => void
}

function QueuedMessageEditor({ text, onChange, onSave, onCancel }: EditProps): ReactNode {
  const t = useText()

  function handleKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey) return
    if (event.key === 'Escape') onCancel()
    if (event.key !== 'Enter') return
    event.preventDefault()
    if (text.trim()) onSave()
  }

  return (
    <div className="composer-queue-edit">
      <Textarea
        autoFocus
        rows={2}
        aria-label={t('queuedText')}
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={handleKeyDown}
      />
      <Button size="sm" variant="ghost" onClick={onCancel}>
        {t('cancel')}
      </Button>
      <Button size="sm" variant="primary" disabled={!text.trim()} onClick={onSave}>
        {t('save')}
      </Button>
    </div>
  )
}
