import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface CollapsibleRowProps {
  icon: ReactNode
  title: ReactNode
  aside?: ReactNode
  /** Applies until the user toggles the row. */
  isOpenByDefault?: boolean
  isStreaming?: boolean
  children: ReactNode
}

/** A single-line chat row that expands to display `children`. */
export function CollapsibleRow({
  icon,
  title,
  aside,
  isOpenByDefault = false,
  isStreaming,
  children,
}: CollapsibleRowProps): ReactNode {
  const [isOpenOverride, setOpenOverride] = useState<boolean>()
  const isOpen = isOpenOverride ?? isOpenByDefault
  return (
    <div className="chat-fold">
      <button
        type="button"
        className="chat-fold-head"
        aria-expanded={isOpen}
        data-holds-scroll={isStreaming ? undefined : ''}
        onClick={() => setOpenOverride(!isOpen)}
      >
        {icon}
        <span className="dsh-truncate">{title}</span>
        {aside}
        <ChevronRight className="chat-fold-chevron" />
      </button>
      {isOpen && <div className="chat-fold-body">{children}</div>}
    </div>
  )
}
