import type { ChatItem } from '@dsh/api'
import { type ReadonlyStore, Slot, type SlotEntry, type SlotName } from '@dsh/client-runtime'
import type { Context } from 'cordis'
import { type ComponentType, createElement, type ReactNode, useEffect, useMemo, useState } from 'react'
import { callHost } from './connection.ts'
import { getInputFactory } from './conversation.ts'
import { getNode, type ToolItem } from './nodes.ts'
import { getCompatSessions } from './sessions.ts'
import { createSelectorHook, memoize, type SelectorHook, type StoreHandle } from './stores.ts'

export interface ClientPluginSlotOptions extends Omit<SlotEntry, 'inject'> {
  store?: StoreHandle | (() => StoreHandle)
  inject?: (...args: unknown[]) => { hooks?: Record<string, ReadonlyStore<unknown>> } | undefined
}

/** The props that the slot owner passes. */
export interface OwnerProps {
  sessionId?: string
  block?: ToolItem
  node?: ChatItem
}

type SessionProps = ReturnType<typeof createSessionProps>

/** Entries of these slots receive snapshots as props, so they render on every change. */
const INPUT_SLOTS = new Set(['conversation.input.dock', 'conversation.input.right', 'conversation.composer.dock'])

/** Wraps the entry's component to add the props that `options` and the slot define. */
export function wrapEntryComponent(
  root: Context,
  options: ClientPluginSlotOptions,
  isSessionScoped: boolean,
): ComponentType<OwnerProps> {
  const { name, component } = options
  const handle = typeof options.store === 'function' ? options.store() : options.store
  const useSlotProps = INPUT_SLOTS.has(name)
    ? useInputProps
    : name === 'tool.call.toolview'
      ? useToolProps
      : getNodeProps
  // Memoized per session, not per mount, because `inject` may create state that must persist across tab changes.
  const getInjectedProps = memoize((sessionId: string | undefined) => {
    const store = handle?.create(sessionId)
    const args = [...(isSessionScoped ? [sessionId] : []), ...(store ? [store.actions] : [])]
    return {
      useSessions: createSelectorHook(() => getCompatSessions(root).list),
      useWorkspaces: createSelectorHook(() => root.workspaces.list),
      ...(isSessionScoped && createSessionProps(root, sessionId)),
      ...(store && { useStore: createSelectorHook(() => store), actions: store.actions }),
      ...(options.children && createChildSlotProps(sessionId)),
      ...convertStoresToHooks(options.inject?.(...args) ?? {}),
    }
  })
  return function Entry(ownerProps) {
    const injectedProps = getInjectedProps(ownerProps.sessionId)
    return createElement(component, {
      ...ownerProps,
      ...useSlotProps(ownerProps, injectedProps as SessionProps, root),
      ...injectedProps,
    })
  }
}

function createSessionProps(root: Context, sessionId: string | undefined) {
  const { session } = getCompatSessions(root).binding(sessionId)
  const input = getInputFactory(root)(sessionId)
  return {
    useSession: createSelectorHook(() => session),
    useProjection: (key: string, ...rest: Parameters<SelectorHook<unknown>>) =>
      createSelectorHook(() => session.projections.faceOf(key))(...rest),
    useInput: createSelectorHook(() => input.state),
    inputActions: input,
  }
}

function createChildSlotProps(sessionId: string | undefined): object {
  const Child = Slot as ComponentType<{ name: SlotName; only?: string; fallback?: ReactNode; sessionId?: string }>
  const renderSlot = (
    name: SlotName,
    props?: object,
    { entryKey, only = entryKey, fallback }: { entryKey?: string; only?: string; fallback?: ReactNode } = {},
  ): ReactNode => <Child sessionId={sessionId} {...props} {...{ name, only, fallback }} />
  return { renderSlot, renderSlotChain: renderSlot }
}

function convertStoresToHooks({ hooks = {}, ...props }: { hooks?: Record<string, ReadonlyStore<unknown>> }): object {
  const selectors = Object.entries(hooks).map(([name, source]) => {
    // `source` may be a class instance, whose methods require `this`.
    const store = {
      getSnapshot: () => source.getSnapshot(),
      subscribe: (listener: () => void) => source.subscribe(listener),
    }
    return [`use${name.charAt(0).toUpperCase()}${name.slice(1)}`, createSelectorHook(() => store)]
  })
  return { ...props, ...Object.fromEntries(selectors) }
}

function useInputProps(_ownerProps: OwnerProps, { useSession, useInput }: SessionProps): object {
  return { session: useSession(), input: useInput() }
}

function getNodeProps({ node }: OwnerProps): object {
  return node ? { node: { ...node, data: getNode(node) } } : {}
}

/** Reports a completed call as running until its full result is fetched, because a view may require `meta`. */
function useToolProps({ sessionId, block }: OwnerProps, _injectedProps: SessionProps, root: Context): object {
  const item = block!
  const { callId, seq } = item
  const isDone = item.status !== 'running'
  const [resultFields, setResultFields] = useState<object>()
  useEffect(() => {
    if (!isDone) return
    callHost(root, '/dsh/tool-result', 'get', { sessionId, callId, seq }).then(
      (reply) => setResultFields(reply.ok ? (reply.value as object) : {}),
      () => setResultFields({}),
    )
  }, [root, sessionId, callId, seq, isDone])
  return useMemo(
    () => ({ block: resultFields ? { ...getNode(item), ...resultFields } : getNode({ ...item, status: 'running' }) }),
    [item, resultFields],
  )
}
