import { isDeepStrictEqual } from 'node:util'
import { type HistoryEntry, repairHistory } from './history.ts'
import type { Message } from './message.ts'
import type { LlmRequest } from './stream.ts'

const MIN_PAGE_BYTES = 16 * 1024
const MAX_PAGE_BYTES = 1024 * 1024

/** Serialises the entries of one history, in order. It may be stateful. */
export interface EntryWriter {
  write(entry: HistoryEntry, signal?: AbortSignal): Promise<string>
}

export interface EncodedHistory<Writer> {
  /** The concatenated entries as UTF-8. The buffers are shared, so callers must not mutate them. */
  bytes: Buffer[]
  writer: Writer
}

/** Repairs and encodes histories. Bytes are cached per session, so that a step encodes only its new messages. */
export class HistoryEncoder<Writer extends EntryWriter> {
  private readonly bySession = new Map<string, WeakRef<Encoding<Writer>>>()
  /** An encoding is strongly referenced only via its newest message, so it is garbage-collected with its session. */
  private readonly anchors = new WeakMap<Message, Encoding<Writer>>()
  private readonly collected = new FinalizationRegistry<string>((sessionId) => {
    if (!this.bySession.get(sessionId)?.deref()) this.bySession.delete(sessionId)
  })

  /** `variant` lists the writer's inputs besides the model. A change to any of them creates a new writer. */
  encode(
    request: LlmRequest,
    variant: readonly unknown[],
    createWriter: () => Writer,
  ): Promise<EncodedHistory<Writer>> {
    const { provider, model, purpose, sessionId, messages } = request
    const key = [provider, model, ...variant]
    // A title or summary request is not repeated, and must not evict the session's cached encoding.
    if (purpose || sessionId === undefined) return new Encoding(key, createWriter()).extend(request)

    let encoding = this.bySession.get(sessionId)?.deref()
    const anchor = encoding?.messages.at(-1)
    if (anchor) this.anchors.delete(anchor)
    if (!encoding?.isPrefixOf(key, messages)) {
      encoding = new Encoding(key, createWriter())
      this.bySession.set(sessionId, new WeakRef(encoding))
      this.collected.register(encoding, sessionId)
    }
    const newest = messages.at(-1)
    if (newest) this.anchors.set(newest, encoding)
    return encoding.extend(request)
  }
}

class Encoding<Writer extends EntryWriter> {
  readonly messages: Message[] = []
  private readonly bytes = new PagedBuffer()
  private readonly callIds = new Set<string>()
  private readonly key: readonly unknown[]
  private readonly writer: Writer
  private extendable = true

  constructor(key: readonly unknown[], writer: Writer) {
    this.key = key
    this.writer = writer
  }

  isPrefixOf(key: readonly unknown[], messages: readonly Message[]): boolean {
    if (!this.extendable || !isDeepStrictEqual(key, this.key)) return false
    return this.messages.every((message, index) => message === messages[index])
  }

  async extend(request: LlmRequest): Promise<EncodedHistory<Writer>> {
    const { writer } = this
    // Prevents concurrent requests from extending this encoding, and stays false if encoding throws.
    this.extendable = false
    const added = request.messages.slice(this.messages.length)
    for (const message of added) this.messages.push(message)
    const { entries, settled } = repairHistory(added, request, this.callIds)
    for (const entry of entries) this.bytes.append(await writer.write(entry, request.signal))
    this.extendable = settled && added.every((message) => Object.isFrozen(message))
    return { bytes: this.bytes.getViews(), writer }
  }
}

/** An append-only buffer that never reallocates, so the views held by a pending request remain valid. */
class PagedBuffer {
  private readonly fullPages: Buffer[] = []
  // Unpooled: a slice of Node's shared pool would retain the entire slab, and be retained by its other slices.
  private page = Buffer.allocUnsafeSlow(MIN_PAGE_BYTES)
  private usedBytes = 0

  append(text: string): void {
    let rest = Buffer.from(text)
    for (;;) {
      const copied = rest.copy(this.page, this.usedBytes)
      this.usedBytes += copied
      if (copied === rest.length) return
      rest = rest.subarray(copied)
      this.fullPages.push(this.page)
      this.page = Buffer.allocUnsafeSlow(Math.min(this.page.length * 2, MAX_PAGE_BYTES))
      this.usedBytes = 0
    }
  }

  getViews(): Buffer[] {
    return [...this.fullPages, this.page.subarray(0, this.usedBytes)]
  }
}
