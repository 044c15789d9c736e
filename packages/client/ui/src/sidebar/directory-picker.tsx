import type { DirectoryListing } from '@dsh/api/remote'
import { useClient } from '@dsh/client-runtime'
import { Button, IconButton, Input, Modal, Notice, Skeleton } from '@dsh/ui-kit'
import { ArrowUp, Folder } from 'lucide-react'
import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { useStartSession } from './hooks.ts'
import { useText } from './strings.ts'

export function DirectoryPicker({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const startSession = useStartSession()
  const [listing, setListing] = useState<DirectoryListing>()
  /** The input value, if it differs from `listing.path`. */
  const [inputPath, setInputPath] = useState<string>()
  const [errorMessage, setErrorMessage] = useState<string>()
  const list = useRef<HTMLDivElement>(null)
  const path = inputPath ?? listing?.path ?? ''
  useEffect(() => void browseDirectory(), [])

  async function browseDirectory(targetPath?: string): Promise<void> {
    const result = await remote.workspaces.browse(targetPath)
    setErrorMessage(result.ok ? undefined : result.error.message)
    if (!result.ok) return
    setListing(result.value)
    if (targetPath !== undefined) setInputPath(undefined)
    list.current?.scrollTo(0, 0)
  }

  /** Focuses the list first, because the clicked button is about to be unmounted. */
  function enterDirectory(directory: string): void {
    list.current!.focus()
    void browseDirectory(directory)
  }

  function handleSubmit(event: FormEvent): void {
    event.preventDefault()
    void browseDirectory(path.trim())
  }

  async function addWorkspace(): Promise<void> {
    const result = await remote.workspaces.add(inputPath?.trim() ?? path)
    if (!result.ok) return setErrorMessage(result.error.message)
    onClose()
    startSession(result.value)
  }

  const footer = (
    <>
      <Button onClick={onClose}>{t('cancel')}</Button>
      <Button variant="primary" disabled={!path.trim()} onClick={() => void addWorkspace()}>
        {t('addDirectory')}
      </Button>
    </>
  )
  return (
    <Modal open title={t('addWorkspace')} description={t('pickerHint')} footer={footer} onClose={onClose}>
      <div className="folder-picker">
        <form onSubmit={handleSubmit}>
          <IconButton
            label={t('parentDirectory')}
            variant="secondary"
            disabled={!listing?.parent}
            onClick={() => void browseDirectory(listing!.parent)}
          >
            <ArrowUp />
          </IconButton>
          <Input
            className="dsh-mono"
            aria-label={t('path')}
            spellCheck={false}
            autoCapitalize="none"
            value={path}
            onChange={({ target }) => setInputPath(target.value)}
          />
        </form>
        {errorMessage && <Notice tone="error">{errorMessage}</Notice>}
        <div ref={list} className="folder-picker-list" role="group" aria-label={t('subdirectories')} tabIndex={-1}>
          {!listing && !errorMessage && <Skeleton lines={4} />}
          {listing?.folders.map((directory) => (
            <button key={directory.path} type="button" onClick={() => enterDirectory(directory.path)}>
              <Folder />
              <span className="dsh-truncate">{directory.title}</span>
            </button>
          ))}
          {listing?.folders.length === 0 && <p>{t('noSubdirectories')}</p>}
          {listing?.isCut && <p>{t('truncated')}</p>}
        </div>
      </div>
    </Modal>
  )
}
