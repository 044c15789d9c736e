import type { SessionEntry } from '@dsh/api'
import type { DirectoryEntry } from '@dsh/api/remote'
import { createPreference, type Query, unwrap, useClient, useStore } from '@dsh/client-runtime'
import { IconButton, MenuItem, StateDot, toast } from '@dsh/ui-kit'
import { FolderClosed, FolderMinus, FolderOpen, FolderPlus, Pencil, Plus } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useActionRunner } from '../shared/failure.tsx'
import { useListing, useStartSession } from './hooks.ts'
import { ActionMenu, QueryPlaceholder, ShowMoreButton } from './components.tsx'
import { RenameDialog } from './rename-dialog.tsx'
import { SessionList } from './session.tsx'
import { useText } from './strings.ts'

const FIRST_PAGE_SIZE = 8
const NEXT_PAGE_SIZE = 40

/** The paths of the collapsed directories, one per line. */
const collapsedPreference = createPreference('folded')

interface DirectoryProps extends DirectoryEntry {
  kind: 'default' | 'workspace' | 'other'
  /** Called when the directory has no sessions. */
  onEmpty?: () => void
}

export function Directory(props: DirectoryProps): ReactNode {
  const { path, title, onEmpty } = props
  const t = useText()
  const startSession = useStartSession()
  const collapsedPaths = useStore(collapsedPreference).split('\n')
  const isOpen = !collapsedPaths.includes(path)
  const page = usePage(path, 0)
  const isWaiting = page.value?.some(({ status }) => status === 'waiting')
  const isEmpty = page.value?.length === 0
  useEffect(() => (isEmpty ? onEmpty?.() : undefined), [isEmpty])
  const toggleCollapsed = (): void =>
    collapsedPreference.set(
      (isOpen ? [...collapsedPaths, path] : collapsedPaths.filter((other) => other !== path)).join('\n'),
    )
  return (
    <div className="sidebar-folder" role="group" aria-label={title}>
      <div className="sidebar-row">
        <button type="button" title={path} aria-expanded={isOpen} onClick={toggleCollapsed}>
          {isOpen ? <FolderOpen /> : <FolderClosed />}
          <span className="dsh-truncate">{title}</span>
          {!isOpen && isWaiting && <StateDot state="warning" label={t('waiting')} />}
        </button>
        <div className="sidebar-row-actions">
          <IconButton label={t('newSessionIn', { title })} size="sm" onClick={() => startSession(path)}>
            <Plus />
          </IconButton>
          <DirectoryMenu {...props} />
        </div>
      </div>
      {isOpen && <Page path={path} offset={0} page={page} />}
      {isOpen && isEmpty && <p className="sidebar-none">{t('noSessions')}</p>}
    </div>
  )
}

const getPageSize = (offset: number): number => (offset ? NEXT_PAGE_SIZE : FIRST_PAGE_SIZE)

/** Fetches one session more than the page size, to detect whether a next page exists. */
function usePage(path: string, offset: number): Query<SessionEntry[]> {
  const { remote } = useClient()
  return useListing(() => remote.sessions.list(path, offset, getPageSize(offset) + 1), [path, offset], 'sessions')
}

function Page({ path, offset, page }: { path: string; offset: number; page: Query<SessionEntry[]> }): ReactNode {
  const [isNextPageVisible, setNextPageVisible] = useState(false)
  const size = getPageSize(offset)
  if (!page.value) return <QueryPlaceholder query={page} />
  const rest = isNextPageVisible ? (
    <NextPage path={path} offset={offset + size} />
  ) : (
    <ShowMoreButton onClick={() => setNextPageVisible(true)} />
  )
  return (
    <>
      <SessionList sessions={page.value.slice(0, size).filter(({ pinned }) => !pinned)} />
      {page.value.length > size && rest}
    </>
  )
}

function NextPage({ path, offset }: { path: string; offset: number }): ReactNode {
  return <Page path={path} offset={offset} page={usePage(path, offset)} />
}

function DirectoryMenu({ path, title, kind }: DirectoryProps): ReactNode {
  const t = useText()
  const { remote, sessions } = useClient()
  const runAction = useActionRunner()
  const [isRenaming, setRenaming] = useState(false)
  const addWorkspace = async (): Promise<string> => unwrap(await remote.workspaces.add(path))
  const renameWorkspace = async (name: string): Promise<void> => unwrap(await remote.workspaces.rename(path, name))

  async function removeWorkspace(): Promise<void> {
    unwrap(await remote.workspaces.remove(path))
    sessions.draft.update((draft) => draft.cwd === path && delete draft.cwd)
    toast(t('removed', { title }))
  }

  return (
    <>
      <ActionMenu title={title}>
        {kind === 'other' ? (
          <MenuItem icon={<FolderPlus />} onSelect={() => runAction(addWorkspace)}>
            {t('addToWorkspaces')}
          </MenuItem>
        ) : (
          <MenuItem icon={<Pencil />} onSelect={() => setRenaming(true)}>
            {t('rename')}
          </MenuItem>
        )}
        {kind === 'workspace' && (
          <MenuItem icon={<FolderMinus />} onSelect={() => runAction(removeWorkspace)}>
            {t('remove')}
          </MenuItem>
        )}
      </ActionMenu>
      {isRenaming && (
        <RenameDialog
          title={t('renameWorkspace')}
          name={title}
          onSave={renameWorkspace}
          onClose={() => setRenaming(false)}
        />
      )}
    </>
  )
}
