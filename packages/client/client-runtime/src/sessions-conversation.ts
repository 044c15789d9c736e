import type { ChatItem, Frame, ItemChange, SessionState } from '@dsh/api'
import type { TypertRemoteMap } from '@dsh/typert-protocol'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import { unwrap } from './remote.ts'
import { createSnapshotStore } from './store.ts'

export type SessionFrame = Extract<Frame, { type: 'session' }>

/** `state` and `error` are both unset during the initial load. Unchanged items keep their identity. */
export interface Conversation {
  state?: SessionState
  /** Ordered and contiguous. Earlier items exist unless the first has index 0. */
  items: readonly ChatItem[]
  error?: { code: string; message: string }
}

/** The client-side state of one session: a snapshot with all later frames applied. */
export class ConversationFeed {
  readonly store = createSnapshotStore<Conversation>({ items: [] })
  /** The sequence number of the last applied frame. */
  seq = Infinity
  private readonly id: string
  private readonly chat: TypertRemoteMap['chat']
  /** Frames buffered while a snapshot request is pending. */
  private bufferedFrames: SessionFrame[] | undefined = []
  private loadCount = 0

  constructor(id: string, chat: ConversationFeed['chat']) {
    this.id = id
    this.chat = chat
  }

  async load(): Promise<void> {
    const loadId = ++this.loadCount
    this.bufferedFrames ??= []
    try {
      const { state, items, cursor } = unwrap(await this.chat.open(this.id))
      if (loadId !== this.loadCount) return
      const { bufferedFrames = [] } = this
      this.bufferedFrames = undefined
      this.seq = cursor.seq
      this.store.set({ state, items: mergeItems(this.store.getSnapshot().items, items) })
      for (const frame of bufferedFrames) this.applyFrame(frame)
    } catch (error) {
      if (loadId !== this.loadCount) return
      this.store.set({
        ...this.store.getSnapshot(),
        error: { code: getErrorCode(error) ?? 'internal', message: getErrorMessage(error) },
      })
    }
  }

  async loadEarlier(): Promise<void> {
    const firstIndex = this.store.getSnapshot().items[0]?.index
    if (!firstIndex) return
    const earlier = unwrap(await this.chat.earlier(this.id, firstIndex))
    const current = this.store.getSnapshot()
    if (current.items[0]?.index === firstIndex) this.store.set({ ...current, items: [...earlier, ...current.items] })
  }

  applyFrame(frame: SessionFrame): void {
    if (this.bufferedFrames) return void this.bufferedFrames.push(frame)
    if (frame.seq <= this.seq) return
    this.seq = frame.seq
    if (frame.reopen) return void this.load()
    const { state, items } = this.store.getSnapshot()
    this.store.set({
      state: frame.state ?? state,
      items: frame.changes.length ? applyChanges(items, frame.changes) : items,
    })
  }
}

/** Keeps the previously loaded items that precede `newItems`, if the two ranges are contiguous. */
function mergeItems(old: readonly ChatItem[], newItems: ChatItem[]): ChatItem[] {
  const start = old.findIndex(({ index, seq }) => index === newItems[0]?.index && seq === newItems[0].seq)
  return [...old.slice(0, Math.max(0, start)), ...newItems]
}

function applyChanges(items: readonly ChatItem[], changes: ItemChange[]): ChatItem[] {
  const next = [...items]
  const firstIndex = items[0]?.index ?? 0
  for (const change of changes) {
    const offset = ('item' in change ? change.item : change).index - firstIndex
    const old = next[offset]
    if (offset < 0 || offset > next.length) continue
    if ('item' in change) next[offset] = change.item
    else if (old?.kind === 'assistant')
      next[offset] = { ...old, text: old.text + change.text, reasoning: old.reasoning + change.reasoning }
  }
  return next
}
