import { X } from 'lucide-react'
import { useId, useLayoutEffect, useRef, useState, type ReactNode, type SyntheticEvent } from 'react'
import { createPortal } from 'react-dom'
import { cx } from '../class-names.ts'
import { Button, IconButton } from '../controls/button.tsx'
import { Notice } from '../display/notice.tsx'
import { useLabels } from '../labels.tsx'
import { openDialogs } from './toasts.ts'

interface ModalProps {
  open: boolean
  onClose: () => void
  title: ReactNode
  description?: ReactNode
  footer?: ReactNode
  size?: 'sm' | 'md' | 'lg' | 'xl'
  flush?: boolean
  className?: string
  children?: ReactNode
}

/** A native modal dialog, so the browser traps the focus and restores it on close. */
export function Modal(props: ModalProps) {
  return props.open ? createPortal(<Dialog {...props} />, document.body) : null
}

function Dialog({ onClose, title, description, footer, size = 'md', flush, className, children }: ModalProps) {
  const id = useId()
  const labels = useLabels()
  const ref = useRef<HTMLDialogElement>(null)

  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    const first =
      dialog.querySelector<HTMLElement>('[data-autofocus]') ?? dialog.querySelector<HTMLElement>('input, textarea')
    ;(first ?? dialog).focus()
    const remove = openDialogs.add(dialog)
    return () => {
      remove()
      dialog.close()
    }
  }, [])

  /** Backdrop and Escape events have the dialog element as their target. */
  function handleDismiss(event: SyntheticEvent) {
    if (event.target !== event.currentTarget) return
    event.preventDefault()
    onClose()
  }

  return (
    <dialog
      ref={ref}
      tabIndex={-1}
      aria-labelledby={id}
      className={cx('dsh-modal', `dsh-modal-${size}`, className)}
      onCancel={handleDismiss}
      onMouseDown={handleDismiss}
      onClose={(event) => !event.currentTarget.open && handleDismiss(event)}
    >
      <div className="dsh-modal-head">
        <div>
          <h2 id={id}>{title}</h2>
          {description && <p>{description}</p>}
        </div>
        <IconButton label={labels.close} size="sm" onClick={() => onClose()}>
          <X />
        </IconButton>
      </div>
      <div className={cx('dsh-modal-body', flush && 'dsh-modal-flush')}>{children}</div>
      {footer && <div className="dsh-modal-foot">{footer}</div>}
    </dialog>
  )
}

interface ConfirmProps extends Pick<ModalProps, 'open' | 'onClose' | 'title' | 'children'> {
  onConfirm: () => unknown
  confirmLabel?: string
  danger?: boolean
}

export function ConfirmDialog(props: ConfirmProps) {
  return props.open ? <Confirmation {...props} /> : null
}

function Confirmation({ title, onClose, onConfirm, confirmLabel, danger, children }: ConfirmProps) {
  const labels = useLabels()
  const [busy, setBusy] = useState(false)
  const [errorMessage, setErrorMessage] = useState<string>()

  async function handleConfirm() {
    setBusy(true)
    try {
      await onConfirm()
      onClose()
    } catch (error) {
      setErrorMessage(error instanceof Error ? error.message : String(error))
    }
    setBusy(false)
  }

  const footer = (
    <>
      <Button data-autofocus onClick={() => onClose()}>
        {labels.cancel}
      </Button>
      <Button variant={danger ? 'danger' : 'primary'} busy={busy} onClick={handleConfirm}>
        {confirmLabel ?? labels.confirm}
      </Button>
    </>
  )
  return (
    <Modal open size="sm" title={title} footer={footer} onClose={onClose}>
      <div className="dsh-confirm">
        <div>{children}</div>
        {errorMessage && <Notice tone="error">{errorMessage}</Notice>}
      </div>
    </Modal>
  )
}
