import { formatImageUri, IMAGE_URI_SCHEME, listImages, type ImageRef } from '@dsh/llm'
import type { ToolExecution } from '@dsh/tools'

/**
 * Resolves an `attachment:` URI to an image of the calling session's log, so that the model can view an image that
 * was evicted from its context. Returns `undefined` for any other `path`.
 */
export function findLoggedImage({ agent }: ToolExecution, path: string): { path: string; image: ImageRef } | undefined {
  if (!agent || !path.startsWith(IMAGE_URI_SCHEME)) return undefined
  for (const { type, data } of agent.session.events) {
    if (type !== 'user/message' && type !== 'tool/result') continue
    const { content } = type === 'user/message' ? data : data.message
    const image = listImages(content).find((candidate) => formatImageUri(candidate) === path)
    if (image) return { path, image }
  }
  return undefined
}
