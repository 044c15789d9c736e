import type { Upload } from '@dsh/api'
import { IconButton, toast } from '@dsh/ui-kit'
import { FileText, Paperclip, X } from 'lucide-react'
import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Draft } from './drafts.ts'
import { useText } from './strings.ts'

const MAX_UPLOADS = 20
const MAX_IMAGE_MIB = 32
const MAX_TEXT_MIB = 1

type Attach = (files: Iterable<File>) => void

const isImage = (mediaType: string): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mediaType)

/** Returns a function that adds files to `draft`, and displays an error for each rejected file. */
export function useAttach(draft: Draft): Attach {
  const t = useText()
  const showError = (message: string): void => void toast(message, { tone: 'error' })

  async function attachFiles(files: File[]): Promise<void> {
    for (const file of files) {
      const { name, type: mediaType, size } = file
      if (draft.store.getSnapshot().uploads.length >= MAX_UPLOADS)
        return showError(t('tooManyFiles', { limit: MAX_UPLOADS }))
      const limit = isImage(mediaType) ? MAX_IMAGE_MIB : MAX_TEXT_MIB
      if (size > limit * 2 ** 20) {
        showError(t('fileTooLarge', { name, limit }))
        continue
      }
      const base64 = await readBase64(file)
      if (base64 === undefined) showError(t('unreadable', { name }))
      else draft.update(({ uploads }) => ({ uploads: [...uploads, { name, mediaType, base64 }] }))
    }
  }
  return (files) => void attachFiles([...files])
}

function readBase64(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader()
    reader.addEventListener('load', () => resolve((reader.result as string).split(',')[1] ?? ''))
    reader.addEventListener('error', () => resolve(undefined))
    reader.readAsDataURL(file)
  })
}

/** Attaches files dropped anywhere on the page, instead of navigating to them. Returns true during a drag. */
export function useDrop(attachFiles: Attach): boolean {
  const [isDragOver, setDragOver] = useState(false)
  useEffect(() => {
    function handleDragEvent(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      setDragOver(event.type === 'dragover')
      if (event.type === 'drop') attachFiles(event.dataTransfer.files)
    }
    const types = ['dragover', 'dragleave', 'drop'] as const
    for (const type of types) addEventListener(type, handleDragEvent)
    return () => types.forEach((type) => removeEventListener(type, handleDragEvent))
  }, [attachFiles])
  return isDragOver
}

export function AttachButton({ attachFiles }: { attachFiles: Attach }): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <IconButton label={useText()('attach')} size="sm" onClick={() => input.current!.click()}>
        <Paperclip />
      </IconButton>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles(target.files!)
          // Reset the value, so that selecting the same file again fires `change`.
          target.value = ''
        }}
      />
    </>
  )
}

/** Memoized, because an image's data URL contains all its bytes and must not be rebuilt on every keystroke. */
export const AttachmentChips = memo(function AttachmentChips({
  draft,
  uploads,
}: {
  draft: Draft
  uploads: readonly Upload[]
}): ReactNode {
  const t = useText()
  if (!uploads.length) return null
  return (
    <ul className="composer-chips" aria-label={t('attached')}>
      {uploads.map(({ name, mediaType, base64 }, index) => (
        <li key={index}>
          {isImage(mediaType) ? <img alt="" src={`data:${mediaType};base64,${base64}`} /> : <FileText />}
          <span className="dsh-truncate">{name}</span>
          <IconButton
            label={t('detach', { name })}
            size="sm"
            onClick={() => draft.update(() => ({ uploads: uploads.toSpliced(index, 1) }))}
          >
            <X />
          </IconButton>
        </li>
      ))}
    </ul>
  )
})
