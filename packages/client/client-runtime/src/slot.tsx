import { getErrorMessage } from '@dsh/util'
import { Component, type ReactNode, Suspense, useMemo } from 'react'
import { useClient } from './client.ts'
import { useTranslate } from './locale.ts'
import type { SessionProps, SlotName, SlotProps } from './slot-map.ts'
import type { SlotEntry } from './slots.ts'
import { type ReadonlyStore, useStore } from './store.ts'

interface OwnProps<Name> {
  name: Name
  /** Renders only the entry with this `key` or, in a list, this `id`. Required for a keyed slot. */
  only?: string
  /** Rendered when no entry matches. */
  fallback?: ReactNode
}

/** Returns a slot's entries, for an owner that renders them as tabs or a menu. */
export function useSlot(name: SlotName): readonly SlotEntry[] {
  const ctx = useClient()
  return useStore(useMemo(() => ctx.slots.entries(name), [ctx, name]))
}

export function getSlotLabel({ label, id = '' }: SlotEntry): string {
  return typeof label === 'function' ? label() : (label ?? id)
}

/** Renders a slot's entries and forwards the other props to them. Each entry has its own error boundary. */
export function Slot<Name extends SlotName>(props: OwnProps<Name> & SlotProps<Name>): ReactNode {
  const { name, only, fallback = null, ...ownerProps } = props
  const { sessionId } = ownerProps as Partial<SessionProps>
  const rendered: ReactNode[] = []
  for (const entry of useSlot(name)) {
    if (only === undefined ? entry.key !== undefined : only !== (entry.key ?? entry.id)) continue
    const matched = entry.select && runSelector(entry, ownerProps)
    if (entry.select && (matched === null || matched === undefined)) continue
    rendered.push(
      <ErrorBoundary key={entry.uid} entry={entry} scope={sessionId ?? (ownerProps as { path?: string }).path}>
        <Entry
          entry={entry}
          sessionId={sessionId}
          ownerProps={entry.select ? { ...ownerProps, matched } : ownerProps}
        />
      </ErrorBoundary>,
    )
    if (entry.select) break
  }
  return rendered.length ? rendered : fallback
}

/** Skips an entry whose `select` throws, so that the rest of the chain is still evaluated. */
function runSelector(entry: SlotEntry, props: object): unknown {
  try {
    return entry.select!(props)
  } catch (error) {
    console.error(`${entry.owner} failed to select in "${entry.name}":`, error)
    return undefined
  }
}

function Entry({ entry, sessionId, ownerProps }: SessionProps & { entry: SlotEntry; ownerProps: object }): ReactNode {
  const t = useTranslate(entry.locale ?? '')
  const injected = useMemo(() => bindStoreHooks(entry.inject?.(sessionId) ?? {}), [entry, sessionId])
  return <entry.component {...ownerProps} {...(entry.locale ? { t } : {})} {...injected} />
}

function bindStoreHooks({ hooks = {}, ...props }: { hooks?: Record<string, ReadonlyStore<unknown>> }): object {
  const selectors = Object.entries(hooks).map(([name, store]) => [
    `use${name.charAt(0).toUpperCase()}${name.slice(1)}`,
    (selector = (snapshot: unknown) => snapshot) => useStore(store, selector),
  ])
  return { ...props, ...Object.fromEntries(selectors) }
}

interface ErrorBoundaryProps {
  entry: SlotEntry
  /** The session id or path. The error state is reset when it changes. */
  scope: string | undefined
  children: ReactNode
}

class ErrorBoundary extends Component<ErrorBoundaryProps, { errorMessage?: string }> {
  override state: { errorMessage?: string } = {}

  static getDerivedStateFromError(error: unknown): { errorMessage: string } {
    return { errorMessage: getErrorMessage(error) }
  }

  override componentDidUpdate(previous: ErrorBoundaryProps): void {
    if (previous.scope !== this.props.scope && this.state.errorMessage !== undefined) this.retry()
  }

  private readonly retry = (): void => this.setState({ errorMessage: undefined })

  override render(): ReactNode {
    const { errorMessage } = this.state
    if (errorMessage === undefined) return <Suspense>{this.props.children}</Suspense>
    return <SlotError plugin={this.props.entry.owner} errorMessage={errorMessage} retry={this.retry} />
  }
}

function SlotError({
  plugin,
  errorMessage,
  retry,
}: {
  plugin: string
  errorMessage: string
  retry: () => void
}): ReactNode {
  const t = useTranslate('runtime')
  return (
    <div className="slot-failure" role="alert">
      <span>{t('failed', { plugin, errorMessage })}</span>
      <button type="button" onClick={retry}>
        {t('retry')}
      </button>
    </div>
  )
}
