import type { Answer, PendingRequest } from '@dsh/api'
import { unwrap, useClient, useConversation, useTranslateText } from '@dsh/client-runtime'
import { Button, CodeBlock, Field, Kbd, Textarea } from '@dsh/ui-kit'
import { MessageCircleQuestion, ShieldQuestion } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { useAction } from './hooks.ts'
import { Questions } from './questions.tsx'
import { useText } from './strings.ts'
import { ToolRequest } from './tool-body.tsx'

const OUTCOMES = [
  { outcome: 'allowed-once', key: 'Y', variant: 'primary' },
  { outcome: 'allowed-session', key: 'S', variant: 'secondary' },
  { outcome: 'allowed-always', key: 'A', variant: 'secondary' },
  { outcome: 'rejected', key: 'N', variant: 'secondary' },
] as const

interface RequestProps<Kind = PendingRequest['kind']> {
  sessionId: string
  pending: Extract<PendingRequest, { kind: Kind }>
}

export function PendingRequests({ sessionId }: { sessionId: string }): ReactNode {
  const requests = useConversation(sessionId, ({ state }) => state?.pending)
  return requests?.map((pending, index) => (
    <Request key={pending.id} sessionId={sessionId} pending={pending} isFirst={!index} />
  ))
}

function Request({ sessionId, pending, isFirst }: RequestProps & { isFirst: boolean }): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const { isBusy, runAction } = useAction()
  const card = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => (isFirst ? registerFocusShortcut(card.current!) : undefined), [isFirst])
  const submitAnswer = (response: Answer): void =>
    runAction(async () => unwrap(await remote.chat.answer(pending.id, response)))
  const isApproval = pending.kind === 'approval'
  const title = isApproval ? t('approvalTitle', { tool: pending.toolName }) : t('questionTitle')

  function handleShortcut({ key, repeat, ctrlKey, metaKey, altKey, target }: KeyboardEvent): void {
    if (repeat || ctrlKey || metaKey || altKey || target instanceof HTMLTextAreaElement) return
    card.current!.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`)?.click()
  }

  return (
    <div
      ref={card}
      className="pending"
      data-kind={pending.kind}
      role="group"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={handleShortcut}
    >
      <div className="pending-head">
        {isApproval ? <ShieldQuestion /> : <MessageCircleQuestion />}
        <h2>{title}</h2>
        {isFirst && (
          <span className="pending-hint">
            <Kbd>Alt ↑</Kbd> {t('toAnswer')}
          </span>
        )}
      </div>
      {isApproval ? (
        <Approval sessionId={sessionId} pending={pending} submitAnswer={submitAnswer} />
      ) : (
        <Questions questions={pending.questions} isBusy={isBusy} submitAnswer={submitAnswer} />
      )}
    </div>
  )
}

/** Focuses `card` on Alt+ArrowUp. With autofocus, a keystroke intended for the composer could answer the request. */
function registerFocusShortcut(card: HTMLElement): () => void {
  let previousFocus: HTMLElement | undefined
  function onKeyDown(event: globalThis.KeyboardEvent): void {
    if (!event.altKey || event.key !== 'ArrowUp') return
    event.preventDefault()
    event.stopPropagation()
    if (!card.contains(document.activeElement)) previousFocus = document.activeElement as HTMLElement
    const target = card.querySelector('input') ?? card
    target.focus()
  }
  addEventListener('keydown', onKeyDown, true)
  return () => {
    removeEventListener('keydown', onKeyDown, true)
    // Defer to a microtask, because React restores the previous focus after its commit.
    if (card.contains(document.activeElement)) queueMicrotask(() => previousFocus?.focus())
  }
}

function Approval({
  sessionId,
  pending,
  submitAnswer,
}: RequestProps<'approval'> & { submitAnswer: (response: Answer) => void }) {
  const t = useText()
  const translateText = useTranslateText()
  const reason = pending.reasonTexts?.map(translateText).join(' ') ?? pending.reason
  const call = useConversation(sessionId, ({ items }) =>
    items.findLast((item) => item.kind === 'tool' && item.callId === pending.callId),
  )
  const [alwaysAllow, setAlwaysAllow] = useState(pending.rules ?? [])
  const isEdited = alwaysAllow.some((rule, index) => rule !== pending.rules?.[index])
  const outcomes = OUTCOMES.filter(({ outcome }) =>
    outcome === 'allowed-always' ? pending.rules : pending.offerSession || outcome !== 'allowed-session',
  )
  return (
    <>
      {/* Rendered first, so that the reason is adjacent to the buttons for any program length. */}
      {pending.program && (
        <div className="tool-panel tool-prompt">
          <CodeBlock code={pending.program} language="javascript" />
        </div>
      )}
      {reason && <p className="pending-reason">{reason}</p>}
      {!pending.program && pending.subagentArgs && (
        <p className="pending-reason">{t('subagentCall', { args: pending.subagentArgs })}</p>
      )}
      {!pending.program && call?.kind === 'tool' && (
        <div className="tool-panel">
          <ToolRequest item={call} />
        </div>
      )}
      {alwaysAllow.map((rule, index) => (
        <Field key={index} label={t('allowRule')} error={index ? undefined : pending.ruleError}>
          <Textarea
            className="pending-rule"
            rows={1}
            spellCheck={false}
            value={rule}
            onChange={({ target }) => setAlwaysAllow(alwaysAllow.with(index, target.value))}
          />
        </Field>
      ))}
      <div className="pending-buttons">
        {outcomes.map(({ outcome, key, variant }) => (
          <Button
            key={key}
            variant={variant}
            aria-keyshortcuts={key}
            // This answer would grant the original rules, not the displayed ones.
            disabled={isEdited && outcome === 'allowed-session'}
            // Ignore the second click of a double click, which may hit the next request.
            onClick={({ detail }) =>
              detail < 2 &&
              submitAnswer({ kind: 'approval', outcome: outcome === 'allowed-always' ? { alwaysAllow } : outcome })
            }
          >
            {t(outcome)}
            <kbd aria-hidden>{key}</kbd>
          </Button>
        ))}
      </div>
    </>
  )
}
