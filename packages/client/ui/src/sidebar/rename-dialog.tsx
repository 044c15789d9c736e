import { Button, Field, Input, Modal } from '@dsh/ui-kit'
import { getErrorMessage } from '@dsh/util'
import { type FormEvent, type ReactNode, useId, useState } from 'react'
import { useText } from './strings.ts'

interface RenameProps {
  title: string
  name: string
  onSave: (name: string) => Promise<void>
  onClose: () => void
}

export function RenameDialog({ title, name: initialName, onSave, onClose }: RenameProps): ReactNode {
  const t = useText()
  const formId = useId()
  const [name, setName] = useState(initialName)
  const [errorMessage, setErrorMessage] = useState<string>()

  function handleSubmit(event: FormEvent): void {
    event.preventDefault()
    onSave(name.trim()).then(onClose, (error: unknown) => setErrorMessage(getErrorMessage(error)))
  }

  const footer = (
    <>
      <Button onClick={onClose}>{t('cancel')}</Button>
      <Button type="submit" form={formId} variant="primary" disabled={!name.trim()}>
        {t('save')}
      </Button>
    </>
  )
  return (
    <Modal open size="sm" title={title} footer={footer} onClose={onClose}>
      <form id={formId} onSubmit={handleSubmit}>
        <Field label={t('name')} error={errorMessage}>
          <Input
            value={name}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
      </form>
    </Modal>
  )
}
