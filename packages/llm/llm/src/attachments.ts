import type {} from 'cordis'
import type { ImageRef } from './message.ts'

/** Stores image bytes, so that messages contain only references. The bytes of a reference are immutable. */
export interface Attachments {
  readImage(ref: ImageRef, signal?: AbortSignal): Promise<{ ref: ImageRef; data: Uint8Array }>
  saveImage(image: { data: Uint8Array; mediaType: string; name?: string }): Promise<ImageRef>
}

declare module 'cordis' {
  interface Context {
    attachments: Attachments
  }
}
