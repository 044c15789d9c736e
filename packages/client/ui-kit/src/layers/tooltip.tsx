import { useEffect, useId, useRef, useState, type ReactNode, type SyntheticEvent } from 'react'
import { Floating, type Side } from './floating.tsx'

const HOVER_DELAY_MS = 450

/** Shows `label` on hover or keyboard focus. The wrapper generates no box, so it does not affect layout. */
export function Tooltip({ label, side = 'top', children }: { label: ReactNode; side?: Side; children: ReactNode }) {
  const id = useId()
  const [anchor, setAnchor] = useState<HTMLElement>()
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)

  function showTooltip({ currentTarget }: SyntheticEvent, delay: number) {
    const child = currentTarget.firstElementChild as HTMLElement | null
    clearTimeout(timer.current)
    if (child && !child.matches('[aria-haspopup][aria-expanded=true]'))
      timer.current = setTimeout(() => child.isConnected && setAnchor(child), delay)
  }

  function hideTooltip() {
    clearTimeout(timer.current)
    setAnchor(undefined)
  }

  useEffect(() => {
    if (!anchor) return
    anchor.setAttribute('aria-describedby', id)
    document.addEventListener('keydown', hideTooltip)
    return () => {
      anchor.removeAttribute('aria-describedby')
      document.removeEventListener('keydown', hideTooltip)
    }
  }, [anchor, id])

  return (
    <span
      className="dsh-tooltip-anchor"
      onPointerEnter={(event) => event.pointerType === 'mouse' && showTooltip(event, HOVER_DELAY_MS)}
      onFocus={(event) => event.target.matches(':focus-visible') && showTooltip(event, 0)}
      onPointerLeave={hideTooltip}
      onPointerDown={hideTooltip}
      onBlur={hideTooltip}
    >
      {children}
      {anchor && label && (
        <Floating id={id} role="tooltip" anchor={anchor} side={side} className="dsh-tooltip">
          {label}
        </Floating>
      )}
    </span>
  )
}
