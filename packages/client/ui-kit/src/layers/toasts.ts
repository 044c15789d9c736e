import type { ReactNode } from 'react'

interface ToastOptions {
  tone?: 'info' | 'success' | 'warning' | 'error'
  action?: { label: string; onClick: () => void }
  /** The display duration in milliseconds. 0 disables auto-dismiss. */
  duration?: number
}

export interface Toast extends ToastOptions {
  id: number
  message: ReactNode
  dismiss: () => void
}

export const toasts = createList<Toast>()

/** Toasts render inside the topmost dialog, because the rest of the page is inert while a dialog is open. */
export const openDialogs = createList<HTMLElement>()

let nextId = 0

/** Shows a transient message in the `Toaster`, and returns a function that dismisses it. */
export function toast(message: ReactNode, options: ToastOptions = {}): () => void {
  const dismiss = toasts.add({ ...options, id: nextId++, message, dismiss: () => dismiss() })
  return dismiss
}

function createList<Item>() {
  let items: readonly Item[] = []
  const listeners = new Set<() => void>()
  function setItems(next: readonly Item[]) {
    items = next
    for (const listener of listeners) listener()
  }
  return {
    get: () => items,
    subscribe: (listener: () => void) => {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    add(item: Item): () => void {
      setItems([...items, item])
      return () => setItems(items.filter((other) => other !== item))
    },
  }
}
