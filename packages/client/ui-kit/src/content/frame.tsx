import type { ReactNode } from 'react'
import { CopyButton } from '../controls/button.tsx'

/** The box and title bar around code, a diff or a diagram. */
export function Frame({
  title,
  copy,
  actions,
  children,
}: {
  title?: string
  copy: string
  actions?: ReactNode
  children: ReactNode
}) {
  return (
    <div className="dsh-frame">
      <div className="dsh-frame-head">
        <span className="dsh-truncate" title={title}>
          {title}
        </span>
        {actions}
        <CopyButton text={copy} />
      </div>
      {children}
    </div>
  )
}
