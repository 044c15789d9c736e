import type { SessionEntry } from '@dsh/api'
import { useClient, useRemote } from '@dsh/client-runtime'
import { Input, Kbd } from '@dsh/ui-kit'
import { Search } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { isComposing } from '../shared/keys.ts'
import { QueryPlaceholder } from './components.tsx'
import { SessionList } from './session.tsx'
import { useText } from './strings.ts'

const DEBOUNCE_MS = 120
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent)

export function SearchBox({ query, onChange }: { query: string; onChange: (query: string) => void }): ReactNode {
  const t = useText()
  const { layout } = useClient()
  const input = useRef<HTMLInputElement>(null)

  useEffect(() => {
    function handleSearchShortcut(event: globalThis.KeyboardEvent): void {
      // On Apple platforms, Ctrl+K deletes to the end of the line, so the shortcut is Meta+K.
      if (event.key !== 'k' || !(IS_APPLE ? event.metaKey : event.ctrlKey)) return
      event.preventDefault()
      flushSync(() => layout.showSidebar(true))
      input.current!.focus()
      input.current!.select()
    }
    addEventListener('keydown', handleSearchShortcut)
    return () => removeEventListener('keydown', handleSearchShortcut)
  }, [])

  function handleKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (isComposing(event) || !query) return
    const firstResult = event.currentTarget.closest('.sidebar')!.querySelector<HTMLElement>('.sidebar-results a')
    if (event.key === 'Escape') onChange('')
    else if (event.key === 'ArrowDown') firstResult?.focus()
    else if (event.key === 'Enter') firstResult?.click()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <div className="sidebar-search" role="search">
      <Input
        ref={input}
        type="search"
        icon={<Search />}
        aria-label={t('search')}
        aria-keyshortcuts={IS_APPLE ? 'Meta+K' : 'Control+K'}
        placeholder={t('search')}
        value={query}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={handleKeyDown}
      />
      {!query && <Kbd>{IS_APPLE ? '⌘K' : 'Ctrl K'}</Kbd>}
    </div>
  )
}

export function Results({ text }: { text: string }): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const [debouncedText, setDebouncedText] = useState(text)
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedText(text), DEBOUNCE_MS)
    return () => clearTimeout(timer)
  }, [text])
  const query = useRemote(() => remote.sessions.search(debouncedText), [debouncedText], 'sessions')
  // Retain the previous results during a fetch, so that the list does not flicker.
  const previousResults = useRef<SessionEntry[]>(undefined)
  const sessions = (previousResults.current = query.error ? query.value : (query.value ?? previousResults.current))

  function moveFocus(event: KeyboardEvent<HTMLElement>): void {
    const links = [...event.currentTarget.querySelectorAll('a')]
    const index = links.findIndex((link) => link === event.target)
    if (index < 0 || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return
    event.preventDefault()
    links[index + (event.key === 'ArrowDown' ? 1 : -1)]?.focus()
  }

  return (
    <section className="sidebar-results" aria-label={t('results')} onKeyDown={moveFocus}>
      {sessions ? <SessionList sessions={sessions} query={debouncedText} /> : <QueryPlaceholder query={query} />}
      <p className="sidebar-none" role="status">
        {sessions?.length === 0 && t('noResults')}
      </p>
    </section>
  )
}
