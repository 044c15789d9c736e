import type { Block, ImageRef } from './message.ts'

/** Long enough to be unique within a session, and short enough for a model to copy. */
const URI_ID_LENGTH = 16

export const IMAGE_URI_SCHEME = 'attachment:'

/** The `file_path` with which the `read` tool returns an image of the session's log. */
export function formatImageUri({ attachmentId }: ImageRef): string {
  return IMAGE_URI_SCHEME + attachmentId.slice(0, URI_ID_LENGTH)
}

/** The images in `blocks`, in order, including those in tool results. */
export function listImages(blocks: readonly Block[]): ImageRef[] {
  return blocks.flatMap((block) => {
    if (block.type === 'tool-result') return listImages(block.content)
    return block.type === 'image' ? [block.attachment] : []
  })
}
