import type { SlotEntry } from '@dsh/client-runtime'
import type { Context } from 'cordis'
import { Component, type ReactNode } from 'react'
import type { ModuleLoader } from './modules.ts'
import { type OwnerProps, type ClientPluginSlotOptions, wrapEntryComponent } from './props.tsx'

/** These slots report a failure as a toast, because an inline notice would displace the built-in controls. */
const COMPACT_SLOTS = new Set([
  'shell.overlay',
  'sidebar.footer.action',
  'conversation.input.overlay',
  'conversation.input.right',
  'conversation.session.header.actions',
  'conversation.chat.assistant-actions',
])

const isBuiltIn = ({ owner }: SlotEntry): boolean => owner.startsWith('@dsh/ui/')

/** Adapts each slot entry of an external client plugin to the options and props of DeepSeek Harness. */
export function adaptEntries(root: Context, modules: ModuleLoader): void {
  const sessionSlots = new Set<string>()
  root.on('slots/register', (entry) => {
    if (isBuiltIn(entry)) return
    resolveEntryIdentity(root, entry)
    guardLabel(entry)
    const options = { ...entry } as ClientPluginSlotOptions
    for (const [name, { scope }] of Object.entries(options.children ?? {})) {
      if (scope?.startsWith('session')) sessionSlots.add(name)
    }
    const isSessionScoped = /^(conversation|tool)\./.test(entry.name) || sessionSlots.has(entry.name)
    const Entry = wrapEntryComponent(root, options, isSessionScoped)
    const formatError = (error: unknown): string => modules.formatError(entry.owner, error)
    let isReported = false
    function reportFailure(error: unknown): void {
      if (!isReported) root.emit('plugin/error', entry.owner, error)
      isReported = true
    }
    const onFailure = COMPACT_SLOTS.has(entry.name) ? reportFailure : undefined

    entry.inject = undefined
    entry.component = (slotProps: OwnerProps) => (
      // `sessionId` is undefined until the first message. An entry that requires it is remounted at that point.
      <EntryErrorBoundary
        key={slotProps.sessionId}
        formatError={formatError}
        onFailure={isSessionScoped && slotProps.sessionId === undefined ? () => {} : onFailure}
      >
        {entry.name === 'shell.overlay' ? (
          <div className="compat-overlay">
            <Entry {...slotProps} />
          </div>
        ) : (
          <Entry {...slotProps} />
        )}
      </EntryErrorBoundary>
    )
  })
}

function resolveEntryIdentity({ slots }: Context, entry: SlotEntry): void {
  // In early DeepSeek Harness releases, this was a list slot.
  if (entry.name === 'settings.plugin.item' && entry.key === undefined) entry.name = 'settings.plugin.card'
  // A client plugin may reuse a built-in id by accident, so it replaces the entry only if `priority` is set.
  const hasBuiltinId = (other: SlotEntry): boolean => isBuiltIn(other) && other.id === entry.id
  if (entry.id !== undefined && !entry.priority && slots.entries(entry.name).getSnapshot().some(hasBuiltinId))
    entry.id = `${entry.owner}-${entry.id}`
}

/** Catches errors from `entry.label`, which would otherwise crash the slot owner that renders it. */
function guardLabel(entry: SlotEntry): void {
  const { label, owner } = entry
  if (typeof label !== 'function') return
  entry.label = () => {
    try {
      return label()
    } catch (error) {
      console.error(`${owner} failed to compute the label of its entry in "${entry.name}":`, error)
      return owner
    }
  }
}

interface EntryErrorBoundaryProps {
  /** If defined, a failed entry renders nothing. Otherwise the slot renders an error notice. */
  onFailure: ((error: unknown) => void) | undefined
  formatError: (error: unknown) => string
  children: ReactNode
}

class EntryErrorBoundary extends Component<EntryErrorBoundaryProps, { failure?: { error: unknown } }> {
  override state: { failure?: { error: unknown } } = {}

  static getDerivedStateFromError(error: unknown): object {
    return { failure: { error } }
  }

  override componentDidCatch(error: unknown): void {
    this.props.onFailure?.(error)
  }

  override render(): ReactNode {
    const { onFailure, formatError, children } = this.props
    const { failure } = this.state
    if (!failure) return children
    if (onFailure) return null
    throw new Error(formatError(failure.error), { cause: failure.error })
  }
}
