import type { Upload } from '@dsh/api'
import { createSnapshotStore } from '@dsh/client-runtime'

export interface DraftContent {
  text: string
  uploads: readonly Upload[]
}

export const EMPTY_CONTENT: DraftContent = { text: '', uploads: [] }

/** The unsent message of one session. The text persists across reloads; uploads are too large to persist. */
export class Draft {
  readonly store = createSnapshotStore(EMPTY_CONTENT)
  private readonly key: string
  /** Messages in flight. They are cleared from the input, but remain persisted until the server accepts them. */
  private readonly inFlight = new Set<DraftContent>()

  constructor(key: string) {
    this.key = key
    this.store.set({ text: accessStorage((storage) => storage.getItem(key)) ?? '', uploads: [] })
    this.store.subscribe(() => this.save())
  }

  update(getChanges: (content: DraftContent) => Partial<DraftContent>): void {
    const content = this.store.getSnapshot()
    this.store.set({ ...content, ...getChanges(content) })
  }

  /** Inserts `text` and `uploads` before the current content. */
  prepend({ text, uploads }: DraftContent): void {
    this.update((current) => ({
      text: joinParagraphs([text, current.text]),
      uploads: [...uploads, ...current.uploads],
    }))
  }

  /** Clears the input immediately, and restores it if `deliver` rejects. */
  async send<T>(deliver: (content: DraftContent) => Promise<T>): Promise<T> {
    const content = this.store.getSnapshot()
    this.inFlight.add(content)
    this.store.set(EMPTY_CONTENT)
    try {
      return await deliver(content)
    } catch (error) {
      this.prepend(content)
      throw error
    } finally {
      this.inFlight.delete(content)
      this.save()
    }
  }

  private save(): void {
    const text = joinParagraphs([...this.inFlight, this.store.getSnapshot()].map((content) => content.text))
    accessStorage((storage) => (text ? storage.setItem(this.key, text) : storage.removeItem(this.key)))
  }
}

const drafts = new Map<string, Draft>()

export function getDraft(sessionId = 'new'): Draft {
  if (!drafts.has(sessionId)) drafts.set(sessionId, new Draft(`dsh.draft.${sessionId}`))
  return drafts.get(sessionId)!
}

const joinParagraphs = (texts: string[]): string => texts.filter(Boolean).join('\n\n')

/** Ignores errors from full or disabled storage. The text is then held only in memory. */
function accessStorage<T>(operation: (storage: Storage) => T): T | undefined {
  try {
    return operation(localStorage)
  } catch {
    return undefined
  }
}
