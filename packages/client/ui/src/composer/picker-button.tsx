import { Button, type ButtonProps, cx } from '@dsh/ui-kit'
import { ChevronDown } from 'lucide-react'

/** Displays `value`. The accessible name also includes `label`. */
export function PickerButton({ label, value, className, ...rest }: ButtonProps & { label: string; value: string }) {
  return (
    <Button
      size="sm"
      variant="ghost"
      className={cx('composer-picker', className)}
      aria-label={`${label}: ${value}`}
      {...rest}
    >
      <span className="dsh-truncate">{value}</span>
      <ChevronDown />
    </Button>
  )
}
