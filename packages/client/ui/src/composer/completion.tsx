import { useClient, useConversation, useStore } from '@dsh/client-runtime'
import { FileText, SquareSlash } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useText } from './strings.ts'
import { appendPluginSuggestions } from './service.ts'

/** The `/command` or `@file` that ends at the caret. */
interface Token {
  kind: 'commands' | 'files'
  query: string
  start: number
}

export interface Suggestion {
  /** The text that replaces the token. */
  insert: string
  label: string
  note: string
  /** Defined by plugin suggestions, which compute the replacement text on selection. */
  pick?: () => string
}

interface SuggestionResult {
  /** The token that `suggestions` were fetched for. It may be older than the current input. */
  token: Token
  suggestions: Suggestion[]
  errorMessage?: string
}

const MAX_TOKEN_LENGTH = 300

export function findTokenAtCaret(text: string, caret: number): Token | undefined {
  const prefix = text.slice(Math.max(0, caret - MAX_TOKEN_LENGTH), caret)
  if (caret === prefix.length && /^\/[^\s/]*$/.test(prefix))
    return { kind: 'commands', query: prefix.slice(1), start: 0 }
  // Do not match after a word character, as in an email address. Whitespace is optional because Chinese omits it.
  const query = /(?<![\w.@/-])@(\S*)$/.exec(prefix)?.[1]
  return query === undefined ? undefined : { kind: 'files', query, start: caret - query.length - 1 }
}

/** Retains the previous result during a fetch, so that the list does not flicker. */
export function useSuggestions(sessionId: string | undefined, token: Token | undefined): SuggestionResult | undefined {
  const { remote, sessions } = useClient()
  const draftCwd = useStore(sessions.draft, (draft) => draft.cwd)
  const cwd = useConversation(sessionId, ({ state }) => state?.cwd) ?? draftCwd ?? ''
  const [suggestionResult, setSuggestionResult] = useState<SuggestionResult>()

  async function fetchSuggestions({ kind, query }: Token): Promise<Omit<SuggestionResult, 'token'>> {
    if (kind === 'files') {
      const files = await remote.workspaces.files(cwd, query)
      return files.ok ? { suggestions: files.value.map(toFileSuggestion) } : toFailedResult(files.error)
    }
    const commands = await remote.chat.commands(sessionId)
    if (!commands.ok) return toFailedResult(commands.error)
    const suggestions = commands.value
      .filter(({ name }) => name.startsWith(query))
      .sort((a, b) => Number(b.name === query) - Number(a.name === query))
      .map(({ name, hint = '', description }) => ({ insert: `/${name}`, label: `/${name} ${hint}`, note: description }))
    return { suggestions }
  }

  useEffect(() => {
    if (!token) return setSuggestionResult(undefined)
    let isActive = true
    void appendPluginSuggestions(fetchSuggestions(token), sessionId, token).then(
      (result) => isActive && setSuggestionResult({ token, ...result }),
    )
    return () => void (isActive = false)
  }, [sessionId, cwd, token?.kind, token?.query])
  return token && suggestionResult?.token.kind === token.kind ? suggestionResult : undefined
}

const toFailedResult = ({ message }: { message: string }): Omit<SuggestionResult, 'token'> => ({
  suggestions: [],
  errorMessage: message,
})

function toFileSuggestion(path: string): Suggestion {
  const name = path.lastIndexOf('/') + 1
  return { insert: /\s/.test(path) ? `@"${path}"` : `@${path}`, label: path.slice(name), note: path.slice(0, name) }
}

interface ListProps {
  id: string
  suggestionResult: SuggestionResult
  activeIndex: number
  onPick: (suggestion: Suggestion) => void
}

export function Suggestions({
  id,
  suggestionResult: { token, suggestions, errorMessage },
  activeIndex,
  onPick,
}: ListProps): ReactNode {
  const t = useText()
  const activeItemRef = useRef<HTMLLIElement>(null)
  useEffect(() => {
    activeItemRef.current?.scrollIntoView({ block: 'nearest' })
  }, [activeIndex, suggestions])
  if (!suggestions.length) {
    if (errorMessage === undefined && token.kind === 'commands') return null
    return (
      <p className="composer-suggestions" role="status">
        {errorMessage ?? t('noFiles')}
      </p>
    )
  }
  return (
    // `preventDefault` on mousedown keeps the focus in the textarea.
    <ul
      id={id}
      className="composer-suggestions"
      role="listbox"
      tabIndex={0}
      aria-label={t(token.kind)}
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map((suggestion, index) => (
        <li
          key={suggestion.insert}
          id={`${id}-${index}`}
          ref={index === activeIndex ? activeItemRef : undefined}
          role="option"
          aria-selected={index === activeIndex}
          onClick={() => onPick(suggestion)}
        >
          {token.kind === 'files' ? <FileText /> : <SquareSlash />}
          <span className="dsh-truncate">{suggestion.label}</span>
          <small className="dsh-truncate">{suggestion.note}</small>
        </li>
      ))}
    </ul>
  )
}
