import type { KeyboardEvent } from 'react'

/** Moves the focus among a container's enabled buttons on arrow keys, Home and End. Returns the focused button. */
export function moveFocus(event: KeyboardEvent<HTMLElement>): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')]
  const current = items.findIndex((item) => item === event.target)
  const next = (current + 1) % items.length
  const previous = Math.max(current, 0) - 1
  const targets: Record<string, number> = {
    ArrowDown: next,
    ArrowRight: next,
    ArrowUp: previous,
    ArrowLeft: previous,
    Home: 0,
    End: -1,
  }
  const index = targets[event.key]
  if (index === undefined) return undefined
  event.preventDefault()
  const item = items.at(index)
  item?.focus()
  return item
}
