import { useId, type KeyboardEvent, type ReactNode } from 'react'
import { cx } from '../class-names.ts'
import { moveFocus } from './arrow-keys.ts'

type Choices<Value> = readonly { value: Value; label: ReactNode; icon?: ReactNode }[]

interface ChoiceProps<Value> {
  label: string
  value: Value
  onChange: (value: Value) => void
  className?: string
}

export function Tabs<Value extends string>({
  label,
  value,
  onChange,
  items,
  className,
  children,
}: ChoiceProps<Value> & { items: Choices<Value>; children?: ReactNode }) {
  const id = useId()
  const tabStopIndex = getTabStopIndex(items, value)
  return (
    <>
      <div role="tablist" aria-label={label} className={cx('dsh-tabs', className)} onKeyDown={selectByArrow}>
        {items.map((item, index) => (
          <button
            key={item.value}
            id={id + index}
            type="button"
            role="tab"
            aria-selected={item.value === value}
            tabIndex={index === tabStopIndex ? 0 : -1}
            onClick={() => onChange(item.value)}
          >
            {item.icon}
            {item.label}
          </button>
        ))}
      </div>
      {children && (
        <div role="tabpanel" aria-labelledby={id + tabStopIndex} className="dsh-tab-panel">
          {children}
        </div>
      )}
    </>
  )
}

export function SegmentedControl<Value extends string>({
  label,
  value,
  onChange,
  options,
  className,
}: ChoiceProps<Value> & { options: Choices<Value> }) {
  const tabStopIndex = getTabStopIndex(options, value)
  return (
    <div role="radiogroup" aria-label={label} className={cx('dsh-segments', className)} onKeyDown={selectByArrow}>
      {options.map((option, index) => (
        <button
          key={option.value}
          type="button"
          role="radio"
          aria-checked={option.value === value}
          tabIndex={index === tabStopIndex ? 0 : -1}
          onClick={() => onChange(option.value)}
        >
          {option.icon}
          {option.label}
        </button>
      ))}
    </div>
  )
}

/** Returns the index of the only tabbable option: the selected option, or else the first. */
function getTabStopIndex<Value>(choices: Choices<Value>, value: Value): number {
  return Math.max(
    0,
    choices.findIndex((choice) => choice.value === value),
  )
}

function selectByArrow(event: KeyboardEvent<HTMLElement>) {
  moveFocus(event)?.click()
}
