// Each export implements the props of a DeepSeek Harness primitive with @dsh/ui-kit.
import * as kit from '@dsh/ui-kit'
import type { ComponentProps, ReactElement, ReactNode, RefCallback } from 'react'

export { Input, writeClipboard } from '@dsh/ui-kit'

type OverrideProps<Component extends React.ElementType, Props> = Omit<ComponentProps<Component>, keyof Props | 'ref'> &
  Props

const VARIANTS: Record<string, kit.ButtonProps['variant']> = {
  primary: 'primary',
  danger: 'danger',
  ghost: 'ghost',
  toolbar: 'ghost',
}
const SIZES: Record<string, kit.ButtonProps['size']> = { sm: 'sm', small: 'sm', xs: 'sm', lg: 'lg', large: 'lg' }

type ButtonProps = OverrideProps<typeof kit.Button, { variant?: string; size?: string; loading?: boolean }>

export function Button({ variant = 'ghost', size = 'md', loading, ...rest }: ButtonProps): ReactNode {
  return <kit.Button variant={VARIANTS[variant]} size={SIZES[size]} busy={loading} {...rest} />
}

export function Pill({ active, ...rest }: OverrideProps<'span', { active?: boolean }>): ReactNode {
  if (!rest.onClick) return <kit.Badge tone={active ? 'brand' : 'neutral'} {...rest} />
  return <kit.Button size="sm" variant={active ? 'primary' : 'secondary'} aria-pressed={active} {...rest} />
}

type TooltipProps = OverrideProps<
  typeof kit.Tooltip,
  { label?: ReactNode | (() => ReactNode); content?: ReactNode; disabled?: boolean }
>

export function Tooltip({ content, label = content, disabled, ...rest }: TooltipProps): ReactNode {
  return <kit.Tooltip {...rest} label={!disabled && (typeof label === 'function' ? label() : label)} />
}

type ModalProps = OverrideProps<typeof kit.Modal, { contentClassName?: string; headless?: boolean }>

export function Modal({ contentClassName, headless, className, onClose, children, ...rest }: ModalProps): ReactNode {
  return (
    <kit.Modal
      {...rest}
      flush={headless}
      className={kit.cx(headless && 'compat-headless', className)}
      onClose={() => onClose?.()}
    >
      {contentClassName ? <div className={contentClassName}>{children}</div> : children}
    </kit.Modal>
  )
}

const STATES: Record<string, ComponentProps<typeof kit.StateDot>['state']> = {
  done: 'success',
  success: 'success',
  ongoing: 'running',
  running: 'running',
  warning: 'warning',
  error: 'error',
}

export function StateDot({ state }: { state: string }): ReactNode {
  return <kit.StateDot state={STATES[state] ?? 'idle'} />
}

interface MenuEntry extends Partial<Pick<ComponentProps<typeof kit.MenuItem>, 'icon' | 'danger' | 'disabled'>> {
  id: string
  type?: 'separator' | 'label'
  label?: ReactNode
  text?: string
}

interface MenuProps extends Pick<ComponentProps<typeof kit.Menu>, 'open' | 'side' | 'align' | 'className'> {
  /** The trigger button. Its `onClick` handler must open the menu. */
  anchor: ReactNode
  items?: readonly MenuEntry[]
  footer?: readonly MenuEntry[]
  selectedId?: string
  onSelect?: (id: string) => void
  onClose?: () => void
}

/** Passes its first DOM child to `ref`, because `children` may be a component that accepts no `ref`. */
function Anchor({ children, ref }: { children: ReactNode; ref?: RefCallback<Element> }): ReactNode {
  return (
    <span className="compat-anchor" ref={(span) => (span ? ref?.(span.firstElementChild ?? span) : undefined)}>
      {children}
    </span>
  )
}

export function Menu(props: MenuProps): ReactNode {
  const { open = false, side, align, className, anchor, items = [], footer = [], selectedId, onSelect, onClose } = props
  function renderMenuEntry({ id, type, label, text, icon, danger, disabled }: MenuEntry, index: number): ReactElement {
    if (type === 'separator') return <kit.MenuSeparator key={index} />
    if (type === 'label') return <kit.MenuGroup key={index} label={text ?? label} children={null} />
    const checked = selectedId === undefined ? undefined : id === selectedId
    return (
      <kit.MenuItem key={index} {...{ icon, danger, disabled, checked }} onSelect={() => onSelect?.(id)}>
        {label}
      </kit.MenuItem>
    )
  }
  return (
    <kit.Menu
      {...{ open, side, align, className }}
      trigger={<Anchor>{anchor}</Anchor>}
      onOpenChange={() => onClose?.()}
    >
      {[...items, ...footer].map(renderMenuEntry)}
    </kit.Menu>
  )
}

export function MarkdownText(
  props: OverrideProps<typeof kit.MarkdownText, { text?: string; children?: string }>,
): ReactNode {
  return <kit.MarkdownText {...props} text={props.text ?? props.children ?? ''} />
}

export function MessageText({ text }: { text?: string }): ReactNode {
  return <div className="compat-text">{text}</div>
}

export function CodeBlock(props: OverrideProps<typeof kit.CodeBlock, { code?: string; lang?: string }>): ReactNode {
  return <kit.CodeBlock {...props} code={props.code ?? ''} language={props.lang ?? props.language} />
}

type Diff = ComponentProps<typeof kit.DiffBlock>

export function DiffBlock({ diffs, ...single }: Partial<Diff> & { diffs?: Partial<Diff>[] }): ReactNode {
  return (diffs ?? [single]).map(({ path, oldText, newText }, index) => (
    <kit.DiffBlock key={index} path={path} oldText={oldText ?? null} newText={newText ?? ''} />
  ))
}

export function JsonTree({ value, data = value }: { data?: unknown; value?: unknown }): ReactNode {
  return <kit.JsonTree data={data} />
}
