import { Check } from 'lucide-react'
import { createContext, useContext, useId, type KeyboardEvent, type ReactNode } from 'react'
import { cx } from '../class-names.ts'
import { moveFocus } from '../controls/arrow-keys.ts'
import { TriggeredPanel, type TriggeredProps } from './popover.tsx'

const CloseMenu = createContext(() => {})

export function Menu({ className, children, ...rest }: TriggeredProps & { children: ReactNode }) {
  return (
    <TriggeredPanel role="menu" className={cx('dsh-menu', className)} onKeyDown={handleKey} {...rest}>
      {(close) => <CloseMenu value={close}>{children}</CloseMenu>}
    </TriggeredPanel>
  )
}

function handleKey(event: KeyboardEvent<HTMLElement>, close: () => void) {
  // React bubbles portal events to the trigger's ancestors, which may also handle arrow keys.
  event.stopPropagation()
  if (event.key === 'Tab') close()
  else moveFocus(event)
}

interface MenuItemProps {
  onSelect: () => void
  icon?: ReactNode
  description?: ReactNode
  hint?: ReactNode
  danger?: boolean
  disabled?: boolean
  children: ReactNode
}

export function MenuItem({
  onSelect,
  icon,
  description,
  hint,
  danger,
  disabled,
  checked,
  children,
}: MenuItemProps & { checked?: boolean }) {
  const close = useContext(CloseMenu)
  return (
    <button
      type="button"
      role={checked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={checked}
      disabled={disabled}
      className={cx('dsh-menu-item', danger && 'dsh-menu-danger')}
      onPointerMove={(event) => event.currentTarget.focus({ preventScroll: true })}
      onClick={() => {
        close()
        onSelect()
      }}
    >
      {icon}
      <span className="dsh-menu-text">
        {children}
        {description && <span className="dsh-menu-note">{description}</span>}
      </span>
      {hint && <span className="dsh-menu-note">{hint}</span>}
      {checked !== undefined && <Check className="dsh-menu-check" />}
    </button>
  )
}

export function MenuRadioItem(props: MenuItemProps & { checked: boolean }) {
  return <MenuItem {...props} />
}

export function MenuGroup({ label, children }: { label: ReactNode; children: ReactNode }) {
  const id = useId()
  return (
    <div role="group" aria-labelledby={id}>
      <div id={id} className="dsh-menu-label">
        {label}
      </div>
      {children}
    </div>
  )
}

export function MenuSeparator() {
  return <hr className="dsh-menu-separator" />
}
