import { randomBytes } from 'node:crypto'
import LocalFileSystem from '@dsh/fs/local'
import * as fileTools from '@dsh/fs/tools'
import { startHarness, createTempDirectory } from '@dsh/testkit'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import * as attachments from '../src/attachments.ts'

const createNoiseImage = (width, height) =>
  sharp(randomBytes(width * height * 3), { raw: { width, height, channels: 3 } })

async function readImageFile(name, bytes) {
  const { ctx, createAgent } = await startHarness()
  await ctx.plugin(attachments, { root: createTempDirectory() })
  for (const plugin of [LocalFileSystem, fileTools]) await ctx.plugin(plugin)
  const agent = await createAgent({ meta: { cwd: createTempDirectory({ [name]: bytes }) } })
  const { content } = await ctx.tools.execute({
    callId: 'c',
    name: 'read',
    arguments: { file_path: name },
    signal: new AbortController().signal,
    agent,
  })
  return { ctx, text: content[0].text, ref: content[1]?.attachment }
}

test('reading an image stores it, with the type of its content', async () => {
  const { ctx, ref } = await readImageFile('misnamed.PNG', await createNoiseImage(30, 20).jpeg().toBuffer())
  expect(ref).toMatchObject({ mediaType: 'image/jpeg', width: 30, height: 20, name: 'misnamed.PNG' })
  expect(await sharp((await ctx.attachments.readImage(ref)).data).metadata()).toMatchObject({
    format: 'jpeg',
    width: 30,
  })
  await expect(ctx.attachments.readImage({ attachmentId: '../.credentials.yaml' })).rejects.toThrow(
    'Invalid attachment id',
  )
})

test('a large image is downscaled on save', async () => {
  const { ref } = await readImageFile(
    'big.png',
    await createNoiseImage(3000, 1500).png({ compressionLevel: 0 }).toBuffer(),
  )
  expect(ref).toMatchObject({ width: 2000, height: 1000 })
  expect(ref.bytes).toBeLessThan(2 ** 20)
})

test.each([
  ['truncated', async () => (await createNoiseImage(200, 200).png().toBuffer()).subarray(0, 5000)],
  ['in an unsupported format', async () => '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'],
])('an image that is %s never enters the history', async (_, createContent) => {
  expect(await readImageFile('bad.png', await createContent())).toMatchObject({
    text: expect.stringContaining('cannot be used as an image'),
    ref: undefined,
  })
})
