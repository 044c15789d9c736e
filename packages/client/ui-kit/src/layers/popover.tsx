import {
  cloneElement,
  useState,
  type ButtonHTMLAttributes,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type RefAttributes,
} from 'react'
import { cx } from '../class-names.ts'
import { useOpen, type OpenProps } from '../controls/collapsible.tsx'
import { Floating, type Placement } from './floating.tsx'

export interface TriggeredProps extends OpenProps, Placement {
  trigger: ReactElement<ButtonHTMLAttributes<HTMLElement> & RefAttributes<HTMLElement>>
  label?: string
  className?: string
}

interface PanelProps extends TriggeredProps {
  role: 'menu' | 'dialog'
  onKeyDown?: (event: KeyboardEvent<HTMLElement>, closePanel: () => void) => void
  children: (closePanel: () => void) => ReactNode
}

/** A trigger button and its panel, shared by `Popover` and `Menu`. */
export function TriggeredPanel({
  trigger,
  label,
  role,
  side,
  align = 'start',
  className,
  onKeyDown,
  children,
  ...state
}: PanelProps) {
  const [open, setOpen] = useOpen(state)
  const [anchor, setAnchor] = useState<HTMLElement | null>(null)

  function closePanel() {
    anchor?.focus()
    setOpen(false)
  }

  function handleKey(event: KeyboardEvent<HTMLElement>) {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return onKeyDown?.(event, closePanel)
    // Escape must close only this layer, not the enclosing dialog.
    event.preventDefault()
    event.stopPropagation()
    closePanel()
  }

  return (
    <>
      {cloneElement(trigger, {
        ref: setAnchor,
        'aria-haspopup': role,
        'aria-expanded': open,
        onClick(event) {
          trigger.props.onClick?.(event)
          setOpen(!open)
        },
      })}
      {open && anchor && (
        <Floating
          {...{ anchor, side, align, role, className }}
          tabIndex={-1}
          aria-label={label ?? anchor.ariaLabel ?? anchor.innerText}
          onDismiss={() => setOpen(false)}
          onKeyDown={handleKey}
          onClick={(event) => event.stopPropagation()}
        >
          {children(closePanel)}
        </Floating>
      )}
    </>
  )
}

export function Popover({
  className,
  children,
  ...rest
}: TriggeredProps & { children: ReactNode | PanelProps['children'] }) {
  return (
    <TriggeredPanel role="dialog" className={cx('dsh-popover', className)} {...rest}>
      {(closePanel) => (typeof children === 'function' ? children(closePanel) : children)}
    </TriggeredPanel>
  )
}
