import { useEffect, useState, useSyncExternalStore } from 'react'
import { createPortal } from 'react-dom'
import { Button } from '../controls/button.tsx'
import { Notice } from '../display/notice.tsx'
import { openDialogs, toasts, type Toast } from './toasts.ts'

const MAX_VISIBLE_TOASTS = 4

export function Toaster() {
  const visibleToasts = useSyncExternalStore(toasts.subscribe, toasts.get).slice(0, MAX_VISIBLE_TOASTS)
  const parent = useSyncExternalStore(openDialogs.subscribe, openDialogs.get).at(-1) ?? document.body
  return createPortal(
    <div ref={showInTopLayer} className="dsh-toaster" aria-live="polite">
      {visibleToasts.map((item) => (
        <ToastView key={item.id} {...item} />
      ))}
    </div>,
    parent,
  )
}

function showInTopLayer(element: HTMLElement | null) {
  if (!element?.isConnected) return
  element.popover = 'manual'
  element.showPopover()
}

function ToastView({ message, tone, action, dismiss, duration = action || tone === 'error' ? 10_000 : 4000 }: Toast) {
  const [isPaused, setPaused] = useState(false)
  useEffect(() => {
    if (isPaused || !duration) return
    const timer = setTimeout(dismiss, duration)
    return () => clearTimeout(timer)
  }, [isPaused, duration, dismiss])

  const button = action && (
    <Button
      size="sm"
      onClick={() => {
        dismiss()
        action.onClick()
      }}
    >
      {action.label}
    </Button>
  )
  return (
    <div
      onPointerEnter={() => setPaused(true)}
      onPointerLeave={() => setPaused(false)}
      onFocus={() => setPaused(true)}
      onBlur={() => setPaused(false)}
    >
      <Notice tone={tone} action={button} onDismiss={dismiss}>
        {message}
      </Notice>
    </div>
  )
}
