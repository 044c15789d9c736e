import { ChevronDown } from 'lucide-react'
import { createContext, useContext, useId, type ComponentProps, type ReactNode } from 'react'
import { cx } from '../class-names.ts'

/** The props that associate the control inside a `Field` with its label, hint and error. */
const ControlProps = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({})

interface FieldProps {
  label: ReactNode
  hint?: ReactNode
  error?: ReactNode
  inline?: boolean
  className?: string
  children: ReactNode
}

export function Field({ label, hint, error, inline, className, children }: FieldProps) {
  const id = useId()
  const descriptionIds = cx(!!hint && `${id}hint`, !!error && `${id}error`)
  return (
    <div className={cx('dsh-field', inline && 'dsh-field-inline', className)}>
      <label className="dsh-field-label" htmlFor={id}>
        {label}
      </label>
      <div className="dsh-field-control">
        <ControlProps value={{ id, 'aria-describedby': descriptionIds || undefined, 'aria-invalid': !!error }}>
          {children}
        </ControlProps>
      </div>
      {hint && (
        <div className="dsh-field-note" id={`${id}hint`}>
          {hint}
        </div>
      )}
      {error && (
        <div className="dsh-field-note" id={`${id}error`} role="alert">
          {error}
        </div>
      )}
    </div>
  )
}

export function Input({ icon, className, ...rest }: ComponentProps<'input'> & { icon?: ReactNode }) {
  const input = <input className={cx('dsh-input', className)} {...useContext(ControlProps)} {...rest} />
  return icon ? (
    <span className="dsh-adorned">
      {icon}
      {input}
    </span>
  ) : (
    input
  )
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return (
    <textarea rows={3} className={cx('dsh-input dsh-textarea', className)} {...useContext(ControlProps)} {...rest} />
  )
}

interface SelectProps extends ComponentProps<'select'> {
  options?: readonly { value: string; label: string; disabled?: boolean }[]
}

export function Select({ options, className, children, ...rest }: SelectProps) {
  return (
    <span className={cx('dsh-adorned', className)}>
      <select className="dsh-input" {...useContext(ControlProps)} {...rest}>
        {children}
        {options?.map(({ label, ...option }) => (
          <option key={option.value} {...option}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  )
}

interface SwitchProps extends Omit<ComponentProps<'button'>, 'onChange'> {
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Switch({ checked, onChange, className, ...rest }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      className={cx('dsh-switch', className)}
      onClick={() => onChange(!checked)}
      {...useContext(ControlProps)}
      {...rest}
    />
  )
}
