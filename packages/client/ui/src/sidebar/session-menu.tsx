import { ActionMenu } from './components.tsx'
import type { SessionEntry } from '@dsh/api'
import { getSessionPath, unwrap, useClient } from '@dsh/client-runtime'
import { ConfirmDialog, MenuItem, MenuSeparator } from '@dsh/ui-kit'
import { takeHead } from '@dsh/util'
import { FileJson, FileText, GitBranch, Pencil, Pin, PinOff, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useActionRunner } from '../shared/failure.tsx'
import { useNavigate } from './hooks.ts'
import { RenameDialog } from './rename-dialog.tsx'
import { useText } from './strings.ts'

const EXTENSIONS = { markdown: 'md', jsonl: 'jsonl' }
const MAX_FILE_NAME_LENGTH = 60

export function SessionMenu({ session: { id, title, pinned } }: { session: SessionEntry }): ReactNode {
  const t = useText()
  const { remote, router, sessions } = useClient()
  const runAction = useActionRunner()
  const navigate = useNavigate()
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const closeDialog = (): void => setDialog(undefined)

  const togglePinned = async (): Promise<void> => unwrap(await remote.sessions.pin(id, !pinned))
  const forkSession = async (): Promise<void> => navigate(getSessionPath(unwrap(await remote.sessions.fork(id))))
  const renameSession = async (name: string): Promise<void> => unwrap(await remote.sessions.rename(id, name))

  async function exportSession(format: keyof typeof EXTENSIONS): Promise<void> {
    const text = unwrap(await remote.sessions.export(id, format))
    downloadFile(`${takeHead(title, MAX_FILE_NAME_LENGTH)}.${EXTENSIONS[format]}`, text)
  }

  async function deleteSession(): Promise<void> {
    unwrap(await remote.sessions.delete(id))
    if (sessions.current.getSnapshot() === id) router.navigate('/', { replace: true })
  }

  return (
    <>
      <ActionMenu title={title}>
        <MenuItem icon={<Pencil />} onSelect={() => setDialog('rename')}>
          {t('rename')}
        </MenuItem>
        <MenuItem icon={pinned ? <PinOff /> : <Pin />} onSelect={() => runAction(togglePinned)}>
          {t(pinned ? 'unpin' : 'pin')}
        </MenuItem>
        <MenuItem icon={<GitBranch />} onSelect={() => runAction(forkSession)}>
          {t('fork')}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={<FileText />} onSelect={() => runAction(() => exportSession('markdown'))}>
          {t('markdown')}
        </MenuItem>
        <MenuItem icon={<FileJson />} onSelect={() => runAction(() => exportSession('jsonl'))}>
          {t('jsonl')}
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger icon={<Trash2 />} onSelect={() => setDialog('delete')}>
          {t('delete')}
        </MenuItem>
      </ActionMenu>
      {dialog === 'rename' && (
        <RenameDialog title={t('renameSession')} name={title} onSave={renameSession} onClose={closeDialog} />
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          open
          danger
          title={t('deleteTitle')}
          confirmLabel={t('delete')}
          onConfirm={deleteSession}
          onClose={closeDialog}
        >
          {t('deleteWarning', { title })}
        </ConfirmDialog>
      )}
    </>
  )
}

function downloadFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  // Some browsers read the blob only after the user confirms the save dialog.
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
