import { type SessionProps, Slot, unwrap, useClient, useConversation, useStore } from '@dsh/client-runtime'
import { Button, IconButton, Notice } from '@dsh/ui-kit'
import { ArrowUp, CornerDownRight, Square } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { useActionRunner } from '../shared/failure.tsx'
import { isTouchScreen } from '../shared/keys.ts'
import { getDraft } from './drafts.ts'
import { Editor } from './editor.tsx'
import { Pickers } from './pickers.tsx'
import { Queue } from './queue.tsx'
import { isEmpty, useSend } from './send.ts'
import { useSubmit } from './service.ts'
import { StartPickers } from './start-pickers.tsx'
import { useText } from './strings.ts'
import { AttachButton, AttachmentChips, useAttach, useDrop } from './uploads.tsx'

export function Composer({ sessionId }: SessionProps): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const runAction = useActionRunner()
  const textareaRef = useRef<HTMLTextAreaElement>(null)
  const draft = getDraft(sessionId)
  const content = useStore(draft.store)
  const isRunning = useConversation(sessionId, ({ state }) => state !== undefined && state.status !== 'idle')
  const { sendDraft, isStarting, errorMessage, dismissError } = useSend(sessionId)
  useSubmit(sessionId, sendDraft)
  const attachFiles = useAttach(draft)
  const isDropping = useDrop(attachFiles)
  const runningPlaceholderKey = isTouchScreen() ? 'placeholderQueue' : 'placeholderRunning'

  useEffect(() => {
    const end = textareaRef.current!.value.length
    textareaRef.current!.setSelectionRange(end, end)
    focusInput()
  }, [sessionId])

  function focusInput(): void {
    // On a touch screen, focus would open the virtual keyboard over the conversation.
    if (!isTouchScreen()) textareaRef.current?.focus()
  }

  function stopTurn(): void {
    if (isRunning) runAction(async () => unwrap(await remote.chat.stop(sessionId!)))
  }

  /** Restores the focus after `action`, because the clicked button is then removed or disabled. */
  const createClickHandler = (action: () => void) => (): void => {
    action()
    focusInput()
  }

  return (
    <div className="composer">
      <div className="composer-docks">
        <Slot name="conversation.input.dock" sessionId={sessionId} />
      </div>
      {errorMessage !== undefined && (
        <Notice tone="error" title={t('sendFailed')} onDismiss={dismissError}>
          {errorMessage}
        </Notice>
      )}
      {sessionId === undefined ? <StartPickers /> : <Queue key={sessionId} {...{ sessionId, isRunning, focusInput }} />}
      <div className="composer-card" data-dropping={isDropping}>
        <Slot name="conversation.input.overlay" sessionId={sessionId} />
        <AttachmentChips draft={draft} uploads={content.uploads} />
        <Editor
          sessionId={sessionId}
          textareaRef={textareaRef}
          text={content.text}
          placeholder={t(isDropping ? 'drop' : isRunning ? runningPlaceholderKey : 'placeholder')}
          onChange={(text) => draft.update(() => ({ text }))}
          onSend={sendDraft}
          onEscape={stopTurn}
          onFiles={attachFiles}
        />
        <div className="composer-bar">
          <div className="composer-tools">
            <AttachButton attachFiles={attachFiles} />
            <Pickers sessionId={sessionId} />
          </div>
          <div className="composer-actions">
            <Slot name="conversation.input.right" sessionId={sessionId} />
            {isRunning && !isEmpty(content) && (
              <Button
                title={t('steerHint')}
                icon={<CornerDownRight />}
                onClick={createClickHandler(() => sendDraft('steer'))}
              >
                {t('steer')}
              </Button>
            )}
            {isRunning && (
              <IconButton
                className="composer-stop"
                label={t('stop')}
                variant="secondary"
                onClick={createClickHandler(stopTurn)}
              >
                <Square />
              </IconButton>
            )}
            {!(isRunning && isEmpty(content)) && (
              <IconButton
                label={t(isRunning ? 'queue' : 'send')}
                variant="primary"
                busy={isStarting}
                disabled={isEmpty(content)}
                onClick={createClickHandler(() => sendDraft('queue'))}
              >
                <ArrowUp />
              </IconButton>
            )}
          </div>
        </div>
      </div>
      <Slot name="conversation.composer.dock" sessionId={sessionId} />
    </div>
  )
}
