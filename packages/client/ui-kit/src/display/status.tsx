import type { ComponentProps, ReactNode } from 'react'
import { cx } from '../class-names.ts'

export type Tone = 'neutral' | 'brand' | 'info' | 'success' | 'warning' | 'error'

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }) {
  return <span className={cx('dsh-badge', `dsh-tone-${tone}`, className)} {...rest} />
}

const STATE_TONES = { idle: 'neutral', running: 'brand', success: 'success', warning: 'warning', error: 'error' }

export function StateDot({ state, label }: { state: keyof typeof STATE_TONES; label?: string }) {
  return (
    <span
      className={`dsh-dot dsh-tone-${STATE_TONES[state] ?? 'neutral'}`}
      data-state={state}
      role={label && 'img'}
      aria-label={label}
    />
  )
}

export function Spinner({ label, size }: { label?: string; size?: number }) {
  return (
    <span className="dsh-spinner" style={{ width: size, height: size }} role={label && 'status'} aria-label={label} />
  )
}

export function Skeleton({
  width,
  height = 12,
  lines = 1,
}: {
  width?: number | string
  height?: number | string
  lines?: number
}) {
  return (
    <span className="dsh-skeleton" style={{ width }} aria-hidden>
      {Array.from({ length: lines }, (_, index) => (
        <span key={index} style={{ height }} />
      ))}
    </span>
  )
}

export function Kbd({ children }: { children: ReactNode }) {
  return <kbd className="dsh-kbd">{children}</kbd>
}

export function Meter({
  value,
  max = 1,
  label,
  variant = 'ring',
}: {
  value: number
  max?: number
  label: string
  variant?: 'ring' | 'bar'
}) {
  const percent = max > 0 ? Math.round(Math.min(1, Math.max(0, value / max)) * 100) : 0
  const tone = percent >= 90 ? 'error' : percent >= 75 ? 'warning' : 'brand'
  const props = {
    role: 'meter',
    'aria-label': label,
    'aria-valuenow': percent,
    className: `dsh-meter-${variant} dsh-tone-${tone}`,
  }
  if (variant === 'bar')
    return (
      <span {...props}>
        <span style={{ width: `${percent}%` }} />
      </span>
    )
  return (
    <svg viewBox="0 0 16 16" {...props}>
      <circle cx={8} cy={8} r={6.5} />
      <circle cx={8} cy={8} r={6.5} pathLength={100} strokeDasharray={`${percent} 100`} />
    </svg>
  )
}
