import { CodedError, type Disposer } from '@dsh/util'
import { type Context, type Fiber, Service } from 'cordis'
import type { ComponentType } from 'react'
import type { Translate } from './locale.ts'
import { BUILT_IN_SLOTS, type SlotKind, type SlotMap, type SlotName, type SlotProps } from './slot-map.ts'
import { createSnapshotStore, type ReadonlyStore, type SnapshotStore } from './store.ts'

declare module 'cordis' {
  interface Context {
    slots: Slots
  }
  interface Events {
    /** An entry is about to be registered. A listener may change it. */
    'slots/register'(entry: SlotEntry): void
    /** Reports an error to the user. `plugin` is the package name. */
    'plugin/error'(plugin: string, error: unknown): void
  }
}

export interface SlotOptions<Name extends SlotName = SlotName, Injected = object, Matched = unknown> {
  name: Name
  /** For a list slot: the entry's id, sort order and label. */
  id?: string
  order?: number
  label?: string | (() => string)
  /** In a keyed slot. */
  key?: string
  /** For a chain slot: the first entry that returns a non-nullish value renders, with that value as `matched`. */
  select?: (props: SlotProps<Name>) => Matched | null | undefined
  /** Among entries with the same `id` or `key`, the one with the lowest priority renders. The default is 0. */
  priority?: number
  /** Adds the prop `t` for this namespace. */
  locale?: string
  /** Slots to declare for as long as the entry is registered. */
  children?: Record<string, { kind: SlotKind; scope?: string }>
  /** Adds props. Each store in its `hooks` becomes a selector hook: `hooks.notes` is the prop `useNotes`. */
  inject?: (sessionId: string | undefined) => Injected
}

export interface SlotEntry extends SlotOptions {
  /** Unique on the page. */
  uid: number
  /** The plugin that registered it. */
  owner: string
  component: ComponentType<object>
}

interface SlotState {
  kind?: SlotKind
  registered: SlotEntry[]
  visibleEntries: SnapshotStore<readonly SlotEntry[]>
}

const REQUIRED_FIELDS = { single: undefined, list: 'id', keyed: 'key', chain: 'select' } as const
let entryCount = 0

/** `ctx.slots`: named UI extension points. A registration is disposed with its plugin. */
export class Slots extends Service {
  private readonly slotStates = new Map<string, SlotState>()
  private readonly declarations = createSnapshotStore(0)

  constructor(ctx: Context) {
    super(ctx, 'slots')
    for (const [name, kind] of Object.entries(BUILT_IN_SLOTS)) this.getSlotState(name).kind = kind
  }

  declare<Name extends SlotName>(name: Name, kind: SlotMap[Name]['kind']): Disposer {
    const slotState = this.getSlotState(name)
    if (slotState.kind) throw new CodedError('SLOT_TAKEN', `The slot "${name}" is already declared.`)
    const setKind = (next: SlotKind | undefined): void => {
      slotState.kind = next
      publishEntries(slotState)
      this.declarations.set(this.declarations.getSnapshot() + 1)
    }
    return this.ctx.effect(() => {
      setKind(kind)
      return () => setKind(undefined)
    })
  }

  /** Runs `fill` whenever the slot is declared, and its returned or yielded disposers when the slot is removed. */
  inject(name: SlotName, fill: () => Disposer | Iterable<Disposer> | void): Disposer {
    const { ctx } = this
    const slotState = this.getSlotState(name)
    let disposeFill: Disposer | undefined
    function syncRegistration(isOpen: boolean): void {
      if (isOpen) return void (disposeFill ??= ctx.effect(fill as () => Disposer))
      disposeFill?.()
      disposeFill = undefined
    }
    return ctx.effect(() => {
      syncRegistration(Boolean(slotState.kind))
      const unsubscribe = this.declarations.subscribe(() => {
        // This runs inside the plugin that declares the slot, so attribute the error to the injecting plugin.
        try {
          syncRegistration(Boolean(slotState.kind))
        } catch (error) {
          ctx.emit('plugin/error', getBundleName(ctx.fiber), error)
        }
      })
      return () => {
        unsubscribe()
        syncRegistration(false)
      }
    })
  }

  register<Name extends SlotName, Injected extends object = object, Matched = unknown>(
    options: SlotOptions<Name, Injected, Matched>,
    component: ComponentType<NoInfer<SlotProps<Name> & Injected & { t: Translate; matched: Matched }>>,
  ): Disposer {
    const entry = {
      ...options,
      component,
      uid: ++entryCount,
      owner: getBundleName(this.ctx.fiber),
    } as unknown as SlotEntry
    this.ctx.emit('slots/register', entry)
    const slotState = this.getSlotState(entry.name)
    validateEntry(slotState, entry)
    const children = Object.entries(entry.children ?? {}).map(([name, { kind }]) =>
      this.declare(name as SlotName, kind),
    )
    return this.ctx.effect(() => {
      slotState.registered.push(entry)
      publishEntries(slotState)
      return () => {
        for (const undeclare of children) undeclare()
        slotState.registered = slotState.registered.filter((other) => other !== entry)
        publishEntries(slotState)
      }
    })
  }

  /** Returns a slot's entries in order, excluding shadowed entries. */
  entries(name: SlotName): ReadonlyStore<readonly SlotEntry[]> {
    return this.getSlotState(name).visibleEntries
  }

  private getSlotState(name: string): SlotState {
    if (!this.slotStates.has(name))
      this.slotStates.set(name, { registered: [], visibleEntries: createSnapshotStore<readonly SlotEntry[]>([]) })
    return this.slotStates.get(name)!
  }
}

/** Returns the name of the outermost plugin that contains `fiber`, which is the package name. */
export function getBundleName(fiber: Fiber): string {
  return fiber.parent.fiber.runtime ? getBundleName(fiber.parent.fiber) : fiber.name
}

const getPriority = (entry: SlotEntry): number => entry.priority ?? 0

/** Entries with the same shadow key shadow each other. In a chain slot, every key is unique. */
function getShadowKey(kind: SlotKind, entry: SlotEntry): unknown {
  return { single: '', list: entry.id, keyed: entry.key, chain: entry.uid }[kind]
}

function validateEntry({ kind, registered }: SlotState, entry: SlotEntry): void {
  const { name } = entry
  if (!kind) throw new CodedError('SLOT_UNKNOWN', `There is no slot "${name}". Wait for it with slots.inject().`)
  const field = REQUIRED_FIELDS[kind]
  if (field && entry[field] === undefined)
    throw new CodedError('SLOT_INVALID', `An entry of "${name}" needs "${field}".`)
  const conflictingEntry = registered.find(
    (other) => getShadowKey(kind, other) === getShadowKey(kind, entry) && getPriority(other) === getPriority(entry),
  )
  if (conflictingEntry)
    throw new CodedError(
      'SLOT_TAKEN',
      `${conflictingEntry.owner} already registered this entry in "${name}". Set a lower priority to replace it.`,
    )
}

function publishEntries({ kind, registered, visibleEntries }: SlotState): void {
  if (!kind) return visibleEntries.set([])
  const entriesByKey = new Map<unknown, SlotEntry>()
  for (const entry of registered.toSorted((a, b) => getPriority(a) - getPriority(b))) {
    if (!entriesByKey.has(getShadowKey(kind, entry))) entriesByKey.set(getShadowKey(kind, entry), entry)
  }
  const entries = [...entriesByKey.values()]
  visibleEntries.set(kind === 'list' ? entries.sort((a, b) => (a.order ?? 0) - (b.order ?? 0)) : entries)
}
