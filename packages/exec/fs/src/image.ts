import { basename, extname } from 'node:path'
import { createTextBlock, type Block } from '@dsh/llm'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { FsTarget } from './service.ts'

const MAX_BYTES = 32 * 2 ** 20
const IMAGE_TYPES = new Map([
  ['.png', 'png'],
  ['.jpg', 'jpeg'],
  ['.jpeg', 'jpeg'],
  ['.gif', 'gif'],
  ['.webp', 'webp'],
])

export const ImageResult = z.object({
  path: z.string(),
  image: z.object({
    attachmentId: z.string(),
    mediaType: z.string(),
    bytes: z.number(),
    width: z.number(),
    height: z.number(),
  }),
})
type ImageResult = z.output<typeof ImageResult>

/** Stores `target` as an attachment, if it has an image extension and the `attachments` service is available. */
export async function readImage(ctx: Context, target: FsTarget, signal: AbortSignal): Promise<ImageResult | undefined> {
  const path = target.displayPath
  const type = IMAGE_TYPES.get(extname(path).toLowerCase())
  const attachments = type && ctx.get('attachments')
  if (!attachments) return undefined
  const data = await ctx.fs.readBytes(target, signal, MAX_BYTES)
  return { path, image: await attachments.saveImage({ data, mediaType: `image/${type}`, name: basename(path) }) }
}

export function renderImage({ image }: ImageResult): Block[] {
  return [createTextBlock(`An image, shown at ${image.width} × ${image.height}.`), { type: 'image', attachment: image }]
}
