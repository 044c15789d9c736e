import { autoUpdate, computePosition, flip, offset, shift, size } from '@floating-ui/dom'
import { useLayoutEffect, useRef, type HTMLAttributes } from 'react'
import { createPortal } from 'react-dom'
import { cx } from '../class-names.ts'

export type Side = 'top' | 'bottom' | 'left' | 'right'

export interface Placement {
  side?: Side
  align?: 'start' | 'center' | 'end'
}

interface FloatingProps extends Placement, HTMLAttributes<HTMLDivElement> {
  anchor: HTMLElement
  /** If set, the panel takes the focus. Called on a pointer press or a focus change outside the panel. */
  onDismiss?: () => void
}

const padding = 8
const middleware = [
  offset(6),
  flip({ padding }),
  shift({ padding }),
  size({
    padding,
    apply({ availableHeight, elements }) {
      elements.floating.style.maxHeight = `${availableHeight}px`
    },
  }),
]

/** A panel beside `anchor` in the browser's top layer, where nothing clips or covers it. */
export function Floating({ anchor, side = 'bottom', align = 'center', onDismiss, className, ...rest }: FloatingProps) {
  const ref = useRef<HTMLDivElement>(null)
  const dismiss = useRef(onDismiss)
  dismiss.current = onDismiss

  useLayoutEffect(() => {
    const panel = ref.current!
    const placement = align === 'center' ? side : (`${side}-${align}` as const)
    panel.popover = 'manual'
    panel.showPopover()
    return autoUpdate(anchor, panel, async () => {
      const { x, y } = await computePosition(anchor, panel, { strategy: 'fixed', placement, middleware })
      Object.assign(panel.style, { left: `${x}px`, top: `${y}px` })
    })
  }, [anchor, side, align])

  useLayoutEffect(
    () => (dismiss.current ? captureFocus(ref.current!, anchor, () => dismiss.current?.()) : undefined),
    [anchor],
  )

  // Content outside an open dialog is inert, and a menu within a popover must be a descendant of the popover.
  const parent = anchor.closest('dialog, .dsh-floating') ?? document.body
  return createPortal(<div ref={ref} className={cx('dsh-floating', className)} {...rest} />, parent)
}

function captureFocus(panel: HTMLElement, anchor: HTMLElement, dismiss: () => void) {
  const first = panel.querySelector<HTMLElement>('[data-autofocus], input, [role=menuitemradio][aria-checked=true]')
  ;(first ?? panel).focus({ preventScroll: true })
  const handleOutsideEvent = (event: Event) => {
    const path = event.composedPath()
    if (!path.includes(panel) && !path.includes(anchor)) dismiss()
  }
  document.addEventListener('pointerdown', handleOutsideEvent, true)
  document.addEventListener('focusin', handleOutsideEvent)
  return () => {
    document.removeEventListener('pointerdown', handleOutsideEvent, true)
    document.removeEventListener('focusin', handleOutsideEvent)
  }
}
