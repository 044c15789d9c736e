import sharp from 'sharp'
import { expect, test } from 'vitest'
import { startHost } from './host.ts'

test('an image is saved and read by its reference', async () => {
  const { attachments } = (await (await startHost()).mountPlugin(['attachments'])).ctx
  const png = await sharp({ create: { width: 3, height: 2, channels: 3, background: 'red' } })
    .png()
    .toBuffer()
  const ref = await attachments.saveImage({ data: new Uint8Array(png), mediaType: 'image/png', name: 'red.png' })
  const { data } = await attachments.readImage(ref)
  expect(ref).toMatchObject({ mediaType: 'image/png', bytes: data.length, width: 3, height: 2, name: 'red.png' })
})
