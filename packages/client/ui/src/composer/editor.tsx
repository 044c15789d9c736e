import type { Prompt } from '@dsh/api'
import type { SessionProps } from '@dsh/client-runtime'
import { toast } from '@dsh/ui-kit'
import { MAX_MESSAGE_LENGTH } from '@dsh/util'
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, type RefObject, useId, useState } from 'react'
import { flushSync } from 'react-dom'
import { isComposing, isTouchScreen } from '../shared/keys.ts'
import { type Suggestion, Suggestions, findTokenAtCaret, useSuggestions } from './completion.tsx'
import { useText } from './strings.ts'

/** Exceeds the text length that fills the textarea at its maximum height. */
const MAX_MIRRORED_LENGTH = 5000

interface EditorProps extends SessionProps {
  textareaRef: RefObject<HTMLTextAreaElement | null>
  text: string
  placeholder: string
  onChange: (text: string) => void
  onSend: (mode: Prompt['mode']) => void
  onEscape: () => void
  onFiles: (files: Iterable<File>) => void
}

export function Editor(props: EditorProps): ReactNode {
  const { sessionId, textareaRef, text, placeholder, onChange, onSend, onEscape, onFiles } = props
  const t = useText()
  const listId = useId()
  /** Undefined from the dismissal of the list until the next edit. */
  const [caret, setCaret] = useState<number>()
  const [selectedIndex, setSelectedIndex] = useState(0)
  const token = caret === undefined || caret > text.length ? undefined : findTokenAtCaret(text, caret)
  const suggestionResult = useSuggestions(sessionId, token)
  const suggestionCount = suggestionResult?.suggestions.length ?? 0
  const activeIndex = Math.min(selectedIndex, suggestionCount - 1)

  function applySuggestion(suggestion: Suggestion): void {
    const head = text.slice(0, token!.start) + (suggestion.pick?.() ?? `${suggestion.insert} `)
    flushSync(() => {
      onChange(head + text.slice(caret).replace(/^ /, ''))
      setCaret(undefined)
    })
    textareaRef.current!.setSelectionRange(head.length, head.length)
  }

  /** This handler and the next return whether they consumed the key. */
  function handleListKey({ key }: KeyboardEvent): boolean {
    const suggestion = suggestionResult?.suggestions[activeIndex]
    if (key === 'Escape' && (suggestionCount || token?.kind === 'files')) setCaret(undefined)
    else if (!suggestion) return false
    else if (key === 'ArrowDown' || key === 'ArrowUp')
      setSelectedIndex((activeIndex + (key === 'ArrowUp' ? suggestionCount - 1 : 1)) % suggestionCount)
    else if (key === 'Tab' || (key === 'Enter' && suggestion.pick && suggestionResult.token.query === token!.query))
      applySuggestion(suggestion)
    else if (key !== 'Enter') return false
    // A complete command is submitted immediately, and a stale suggestion must not replace newer input.
    else if (token!.kind === 'commands' && (suggestion.insert === text || !suggestion.insert.startsWith(text)))
      return false
    else if (suggestionResult.token.query === token!.query) applySuggestion(suggestion)
    return true
  }

  function handleInputKey({ key, ctrlKey, metaKey, repeat }: KeyboardEvent): boolean {
    if (key === 'Enter' && (ctrlKey || metaKey)) onSend('steer')
    // A virtual keyboard has no Shift+Enter, so Enter inserts a line break on touch screens.
    else if (key === 'Enter' && !isTouchScreen()) onSend('queue')
    else if (key === 'Escape' && !repeat) onEscape()
    else return false
    return true
  }

  function handleKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey || event.altKey) return
    if (handleListKey(event) || handleInputKey(event)) event.preventDefault()
  }

  function handlePaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData
    // The server rejects longer text, and its layout would block the browser for many seconds.
    if (event.clipboardData.getData('text/plain').length > MAX_MESSAGE_LENGTH) {
      event.preventDefault()
      return void toast(t('pasteTooLong'), { tone: 'error' })
    }
    // Office applications add an image of the copied text to the clipboard. Paste only the text.
    if (!files.length || (types.includes('text/plain') && types.includes('text/html'))) return
    event.preventDefault()
    onFiles(files)
  }

  return (
    <>
      <div className="composer-editor" data-text={text.slice(0, MAX_MIRRORED_LENGTH)}>
        <textarea
          ref={textareaRef}
          rows={1}
          value={text}
          placeholder={placeholder}
          aria-label={t('message')}
          aria-autocomplete="list"
          aria-controls={suggestionCount ? listId : undefined}
          aria-activedescendant={suggestionCount ? `${listId}-${activeIndex}` : undefined}
          onChange={({ target }) => {
            onChange(target.value)
            setCaret(target.selectionStart)
            setSelectedIndex(0)
          }}
          onSelect={({ currentTarget: { selectionStart } }) =>
            setCaret((previousCaret) => (previousCaret === undefined ? previousCaret : selectionStart))
          }
          onBlur={() => setCaret(undefined)}
          onKeyDown={handleKeyDown}
          onPaste={handlePaste}
        />
      </div>
      {suggestionResult && (
        <Suggestions
          id={listId}
          suggestionResult={suggestionResult}
          activeIndex={activeIndex}
          onPick={applySuggestion}
        />
      )}
    </>
  )
}
