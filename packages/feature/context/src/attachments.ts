import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { dshHomePath } from '@dsh/boot'
import { replaceFile } from '@dsh/files'
import type { ImageRef } from '@dsh/llm'
import { CodedError, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'

export const name = 'attachment-local'

export const Config = z
  .strictObject({
    root: z
      .string()
      .min(1)
      .default(() => dshHomePath('attachments')),
  })
  .prefault({})

/** Providers downscale larger images anyway, and every later request would resend the extra bytes. */
const MAX_SIDE = 2000
const MAX_BYTES = 2 ** 20
const MAX_INPUT_PIXELS = 100_000_000
const FORMATS = ['png', 'jpeg', 'gif', 'webp']

/** Stores images in content-addressed files, downscaled on save so that none exceeds the request limits. */
export function apply(ctx: Context, { root }: z.output<typeof Config>): void {
  ctx.provide('attachments', {
    async saveImage({ data: original, name }) {
      const { data, ...metadata } = await normalizeImage(original).catch((cause: unknown) => {
        throw new CodedError(
          'INVALID_IMAGE',
          `${name ?? 'The image'} cannot be used as an image: ${getErrorMessage(cause)}`,
          { cause },
        )
      })
      const { hash } = await import('node:crypto')
      const attachmentId = hash('sha256', data)
      if (!existsSync(join(root, attachmentId))) replaceFile(join(root, attachmentId), data)
      return { attachmentId, bytes: data.length, ...metadata, ...(name && { name }) }
    },
    async readImage(ref) {
      if (!/^[\da-f]{64}$/.test(ref.attachmentId))
        throw new CodedError('INVALID_IMAGE', `Invalid attachment id "${ref.attachmentId}".`)
      return { ref, data: readFileSync(join(root, ref.attachmentId)) }
    },
  })
}

/** Detects the media type from `data` rather than the file name, as providers do. */
async function normalizeImage(
  data: Uint8Array,
): Promise<{ data: Uint8Array } & Pick<ImageRef, 'mediaType' | 'width' | 'height'>> {
  const { default: sharp } = await import('sharp')
  const image = sharp(data, { limitInputPixels: MAX_INPUT_PIXELS, autoOrient: true })
  const { format } = await image.metadata()
  if (!FORMATS.includes(format)) throw new Error('it is not PNG, JPEG, GIF or WebP')
  // Re-encoding strips metadata, and detects corruption that a provider would reject on every later turn.
  const scaled = image.resize(MAX_SIDE, MAX_SIDE, { fit: 'inside', withoutEnlargement: true })
  let result = await scaled
    .clone()
    .toFormat(format === 'jpeg' ? 'jpeg' : 'png')
    .toBuffer({ resolveWithObject: true })
  if (result.data.length > MAX_BYTES) {
    result = await scaled.flatten({ background: 'white' }).jpeg({ quality: 70 }).toBuffer({ resolveWithObject: true })
  }
  const { width, height, format: outputFormat } = result.info
  return { data: result.data, mediaType: `image/${outputFormat}`, width, height }
}
