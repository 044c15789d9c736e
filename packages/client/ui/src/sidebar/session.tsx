import type { SessionEntry } from '@dsh/api'
import { createSnapshotStore, getSessionPath, useClient, useStore } from '@dsh/client-runtime'
import { formatRelativeTime, StateDot } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import { Link } from './components.tsx'
import { SessionMenu } from './session-menu.tsx'
import { useText } from './strings.ts'

/** The maximum character count before a snippet's first match, so that the match is within two lines. */
const MAX_PREFIX_LENGTH = 14

/** Updates every minute, to rerender relative times. */
const clockStore = createSnapshotStore(0)
setInterval(() => clockStore.set(Date.now()), 60_000)

/** If `query` is set, each row displays its search snippet. */
export function SessionList({ sessions, query }: { sessions: SessionEntry[]; query?: string }): ReactNode {
  useStore(clockStore)
  return (
    <ul className="sidebar-sessions">
      {sessions.map((session) => (
        <Session key={session.id} session={session} query={query} />
      ))}
    </ul>
  )
}

function Session({ session, query }: { session: SessionEntry; query: string | undefined }): ReactNode {
  const t = useText()
  const { locale, sessions } = useClient()
  const { id, snippet, updatedAt } = session
  const status = useStore(sessions.statuses, (statuses) => statuses[id]?.status) ?? session.status
  const title = session.title || t('untitled')
  return (
    <li className="sidebar-row" data-status={status}>
      <Link href={getSessionPath(id)} title={title}>
        <span className="sidebar-mark">
          {status !== 'idle' && <StateDot state={status === 'waiting' ? 'warning' : 'running'} label={t(status)} />}
        </span>
        <span className="dsh-truncate">{title}</span>
        <time dateTime={new Date(updatedAt).toISOString()}>
          {formatRelativeTime(updatedAt, locale.getSnapshot().active)}
        </time>
        {query && snippet && <Snippet text={snippet} query={query} />}
      </Link>
      <div className="sidebar-row-actions">
        <SessionMenu session={{ ...session, title }} />
      </div>
    </li>
  )
}

function Snippet({ text, query }: { text: string; query: string }): ReactNode {
  const searchTerms = query.match(/[\p{L}\p{N}]+/gu)
  // `split` with a capture group returns the matches at odd indexes.
  const [before = '', ...rest] = searchTerms ? text.split(new RegExp(`(${searchTerms.join('|')})`, 'iu')) : [text]
  const prefixCharacters = Array.from(before)
  return (
    <span className="sidebar-snippet">
      {rest.length && prefixCharacters.length > MAX_PREFIX_LENGTH
        ? `…${prefixCharacters.slice(-MAX_PREFIX_LENGTH).join('')}`
        : before}
      {rest.map((part, index) => (index % 2 ? part : <mark key={index}>{part}</mark>))}
    </span>
  )
}
