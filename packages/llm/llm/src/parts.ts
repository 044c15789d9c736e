import type { Attachments } from './attachments.ts'
import type { Block, ImageRef } from './message.ts'

/** The image types that every provider accepts. */
const MEDIA_TYPES = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp'])

/** A content part that is ready for serialisation. `text` is never blank. */
export type Part = { type: 'text'; text: string } | { type: 'image'; mediaType: string; base64: string }

/** Converts blocks to parts. An image that cannot be sent becomes placeholder text instead of failing the request. */
export class PartReader {
  /** The total base64 length of the images returned so far. */
  imageBytes = 0
  private readonly attachments: Attachments | undefined

  constructor(attachments: Attachments | undefined) {
    this.attachments = attachments
  }

  async read(blocks: readonly Block[], signal: AbortSignal | undefined): Promise<Part[]> {
    const parts: Part[] = []
    for (const block of blocks) {
      if (block.type === 'image') parts.push(await this.readImage(block.attachment, signal))
      else if (block.type === 'text' && block.text.trim()) parts.push({ type: 'text', text: block.text })
    }
    return parts
  }

  private async readImage(ref: ImageRef, signal: AbortSignal | undefined): Promise<Part> {
    if (!this.attachments || !MEDIA_TYPES.has(ref.mediaType))
      return createImagePlaceholder(ref, 'this model cannot be shown it')
    try {
      const { data } = await this.attachments.readImage(ref, signal)
      const base64 = Buffer.from(data.buffer, data.byteOffset, data.length).toString('base64')
      this.imageBytes += base64.length
      return { type: 'image', mediaType: ref.mediaType, base64 }
    } catch {
      signal?.throwIfAborted()
      return createImagePlaceholder(ref, 'it can no longer be read')
    }
  }
}

function createImagePlaceholder({ name, mediaType }: ImageRef, reason: string): Part {
  return { type: 'text', text: `[An image was left out, because ${reason}: ${name ?? mediaType}]` }
}
