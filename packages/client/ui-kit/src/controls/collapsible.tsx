import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { cx } from '../class-names.ts'

export interface OpenProps {
  open?: boolean
  onOpenChange?: (open: boolean) => void
}

/** Open state that is controlled if `open` is defined, and uncontrolled otherwise. */
export function useOpen({ open, onOpenChange }: OpenProps, initial = false) {
  const [localOpen, setLocalOpen] = useState(initial)
  const updateOpen = (next: boolean) => {
    setLocalOpen(next)
    onOpenChange?.(next)
  }
  return [open ?? localOpen, updateOpen] as const
}

interface CollapsibleProps extends OpenProps {
  title: ReactNode
  defaultOpen?: boolean
  className?: string
  children?: ReactNode
}

export function Collapsible({ title, defaultOpen, className, children, ...state }: CollapsibleProps) {
  const [open, setOpen] = useOpen(state, defaultOpen)
  return (
    <div className={cx('dsh-collapsible', className)}>
      <button type="button" className="dsh-collapsible-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="dsh-chevron" />
        {title}
      </button>
      {open && <div className="dsh-collapsible-body">{children}</div>}
    </div>
  )
}
