import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { cx } from '../class-names.ts'
import { IconButton } from '../controls/button.tsx'
import { useLabels } from '../labels.tsx'

const ICONS = { info: <Info />, success: <CircleCheck />, warning: <TriangleAlert />, error: <CircleAlert /> }

interface MessageProps {
  title?: ReactNode
  action?: ReactNode
  className?: string
  children?: ReactNode
}

export function Notice({
  tone = 'info',
  title,
  action,
  onDismiss,
  className,
  children,
}: MessageProps & { tone?: keyof typeof ICONS; onDismiss?: () => void }) {
  const labels = useLabels()
  return (
    <div role={tone === 'error' ? 'alert' : 'status'} className={cx('dsh-notice', `dsh-tone-${tone}`, className)}>
      {ICONS[tone]}
      <div className="dsh-notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {(action || onDismiss) && (
        <div className="dsh-notice-actions">
          {action}
          {onDismiss && (
            <IconButton label={labels.close} size="sm" onClick={() => onDismiss()}>
              <X />
            </IconButton>
          )}
        </div>
      )}
    </div>
  )
}

export function EmptyState({ icon, title, action, className, children }: MessageProps & { icon?: ReactNode }) {
  return (
    <div className={cx('dsh-empty', className)}>
      {icon && <div className="dsh-empty-icon">{icon}</div>}
      <strong>{title}</strong>
      {children && <div className="dsh-empty-text">{children}</div>}
      {action && <div className="dsh-empty-action">{action}</div>}
    </div>
  )
}
