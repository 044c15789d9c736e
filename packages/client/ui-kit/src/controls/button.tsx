import { Check, Copy } from 'lucide-react'
import { useEffect, useState, type ComponentProps, type ReactNode } from 'react'
import { cx } from '../class-names.ts'
import { writeClipboard } from '../clipboard.ts'
import { Spinner } from '../display/status.tsx'
import { useLabels } from '../labels.tsx'
import type { Side } from '../layers/floating.tsx'
import { toast } from '../layers/toasts.ts'
import { Tooltip } from '../layers/tooltip.tsx'

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'sm' | 'md' | 'lg'
  /** Shows a spinner and ignores clicks, but keeps the focus, which `disabled` would drop. */
  busy?: boolean
  icon?: ReactNode
}

export function Button({
  variant = 'secondary',
  size = 'md',
  busy,
  icon,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={cx('dsh-button', `dsh-button-${variant}`, `dsh-button-${size}`, className)}
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : icon}
      {children}
    </button>
  )
}

export function IconButton({
  label,
  side,
  className,
  children,
  ...rest
}: ButtonProps & { label: string; side?: Side }) {
  return (
    <Tooltip label={label} side={side}>
      <Button
        variant="ghost"
        aria-label={label}
        icon={children}
        className={cx('dsh-button-icon', className)}
        {...rest}
      />
    </Tooltip>
  )
}

interface CopyButtonProps extends Pick<ButtonProps, 'size' | 'className'> {
  text: string | (() => string)
  label?: string
}

export function CopyButton({ text, label, size = 'sm', className }: CopyButtonProps) {
  const labels = useLabels()
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), 1500)
    return () => clearTimeout(timer)
  }, [copied])

  async function copyText() {
    if (await writeClipboard(typeof text === 'string' ? text : text())) setCopied(true)
    else toast(labels.copyFailed, { tone: 'error' })
  }

  return (
    <IconButton
      label={copied ? labels.copied : (label ?? labels.copy)}
      size={size}
      className={className}
      onClick={copyText}
    >
      {copied ? <Check /> : <Copy />}
    </IconButton>
  )
}
