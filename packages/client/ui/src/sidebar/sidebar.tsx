import { Slot, useClient, useRemote } from '@dsh/client-runtime'
import { Button, IconButton } from '@dsh/ui-kit'
import { FolderPlus, Settings, SquarePen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { DirectoryPicker } from './directory-picker.tsx'
import { Directory } from './directory.tsx'
import { useNavigate, useListing } from './hooks.ts'
import { QueryPlaceholder, Link, ShowMoreButton } from './components.tsx'
import { Results, SearchBox } from './search.tsx'
import { SessionList } from './session.tsx'
import { useText } from './strings.ts'

const DIRECTORY_PAGE_SIZE = 5

export function Sidebar(): ReactNode {
  const t = useText()
  const navigate = useNavigate()
  const [query, setQuery] = useState('')
  const text = query.trim()
  return (
    <div className="sidebar">
      <div className="sidebar-top">
        <Button icon={<SquarePen />} onClick={() => navigate('/')}>
          {t('newSession')}
        </Button>
        <SearchBox query={query} onChange={setQuery} />
      </div>
      <nav className="sidebar-lists" aria-label={t('sessions')}>
        {text && <Results text={text} />}
        <div hidden={Boolean(text)}>
          <PinnedSessions />
          <Workspaces />
          <OtherDirectories />
        </div>
      </nav>
      <div className="sidebar-foot">
        <Slot name="sidebar.footer.action" wide />
        <Link href="/settings">
          <Settings />
          {t('settings')}
        </Link>
      </div>
    </div>
  )
}

function PinnedSessions(): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const { value: sessions } = useRemote(() => remote.sessions.pinned(), [], 'sessions')
  if (!sessions?.length) return null
  return (
    <Section title={t('pinned')}>
      <SessionList sessions={sessions} />
    </Section>
  )
}

function Workspaces(): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const workspaces = useRemote(() => remote.workspaces.list(), [], 'workspaces')
  const [isPicking, setPicking] = useState(false)
  const addButton = (
    <IconButton label={t('addWorkspace')} size="sm" onClick={() => setPicking(true)}>
      <FolderPlus />
    </IconButton>
  )
  return (
    <Section title={t('workspaces')} action={addButton}>
      <QueryPlaceholder query={workspaces} />
      {workspaces.value?.map(({ path, title, isDefault }) => (
        <Directory key={path} path={path} title={title} kind={isDefault ? 'default' : 'workspace'} />
      ))}
      {isPicking && <DirectoryPicker onClose={() => setPicking(false)} />}
    </Section>
  )
}

function OtherDirectories(): ReactNode {
  const t = useText()
  const { remote } = useClient()
  // This query reads every session, so it is too expensive to repeat on each session change.
  const { value: directories, refetch } = useListing(() => remote.workspaces.others(), [], 'workspaces')
  const [visibleCount, setVisibleCount] = useState(DIRECTORY_PAGE_SIZE)
  if (!directories?.length) return null
  return (
    <Section title={t('otherDirectories')}>
      {directories.slice(0, visibleCount).map((directory) => (
        <Directory key={directory.path} {...directory} kind="other" onEmpty={refetch} />
      ))}
      {directories.length > visibleCount && (
        <ShowMoreButton onClick={() => setVisibleCount(visibleCount + DIRECTORY_PAGE_SIZE)} />
      )}
    </Section>
  )
}

function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <header className="sidebar-heading">
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </section>
  )
}
