import LocalFileSystem from '@dsh/fs/local'
import * as fileTools from '@dsh/fs/tools'
import { createUserMessage, listImages } from '@dsh/llm'
import { ask, startHarness, createTempDirectory } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import * as compaction from '../src/basic.ts'
import * as tokenMeter from '../src/token-meter.ts'

const createImage = (id, bytes = 300) => ({
  type: 'image',
  attachment: { attachmentId: id, mediaType: 'image/png', bytes, width: 1, height: 1 },
})
const createCaptures = (...sizes) => ({ calls: sizes.map((bytes) => ({ name: 'capture', args: { bytes } })) })
const listRequestImages = ({ messages }) => listImages(messages.flatMap(({ content }) => content))
const listImageIds = (request) => listRequestImages(request).map(({ attachmentId }) => attachmentId)

async function startSession(script, config = {}) {
  const harness = await startHarness(script)
  const { ctx } = harness
  for (const plugin of [tokenMeter, LocalFileSystem, fileTools]) await ctx.plugin(plugin)
  await ctx.plugin(compaction, config)
  let imageCount = 0
  ctx.tools.register({
    name: 'capture',
    description: '',
    parameters: { type: 'object' },
    output: { schema: {}, render: (_, image) => [image] },
    execute: ({ bytes }) => createImage(`image${imageCount++}`, bytes),
  })
  return { ...harness, agent: await harness.createAgent({ meta: { cwd: createTempDirectory() } }) }
}

test('60 images change the request prefix only at four evictions', async () => {
  const { agent, model } = await startSession(Array.from({ length: 60 }, () => createCaptures(300)))
  await ask(agent)
  const bodies = model.requests.map(({ messages }) => JSON.stringify(messages).slice(0, -1))
  const evictionSteps = [...bodies.keys()].filter((step) => step > 0 && !bodies[step].startsWith(bodies[step - 1]))
  expect(evictionSteps).toEqual([21, 32, 43, 54])
})

test('no request exceeds the limits or lacks the newest image', async () => {
  const steps = fc.array(fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 8 }), { minLength: 1 })
  const property = fc.property(steps, async (plan) => {
    const replies = plan.map((sizes) => createCaptures(...sizes))
    const { agent, model } = await startSession(replies, { maxImages: 5, maxImageBytes: 8000 })
    await ask(agent)
    for (const [step, request] of model.requests.slice(1).entries()) {
      const images = listRequestImages(request)
      expect(images.length).toBeLessThanOrEqual(5)
      expect(images.reduce((total, { bytes }) => total + (bytes * 4) / 3, 0)).toBeLessThanOrEqual(8000)
      expect(images.at(-1).attachmentId).toBe(`image${plan.slice(0, step + 1).flat().length - 1}`)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 20 })
})

test("the latest request's attachments are exempt from eviction", async () => {
  const { agent, model } = await startSession([createCaptures(1), createCaptures(1, 1)], { maxImages: 2 })
  agent.followup(createUserMessage({ content: [createImage('mockup')], source: { kind: 'user' } }))
  await agent.whenIdle()
  expect(listImageIds(model.requests.at(-1))).toEqual(['mockup', 'image1', 'image2'])
})

test('read returns an evicted image by the path in its notice', async () => {
  const { agent, model } = await startSession(
    ({ messages }, step) => {
      if (step < 3) return createCaptures(1)
      const path = /attachment:\w+/.exec(JSON.stringify(messages))[0]
      return step === 3 ? { calls: [{ name: 'read', args: { file_path: path } }] } : undefined
    },
    { maxImages: 2 },
  )
  await ask(agent)
  expect(model.requests.slice(-2).map(listImageIds)).toEqual([['image2'], ['image2', 'image0']])
})

test('a resumed session extends the last request', async () => {
  const { agent, model, createAgent } = await startSession(Array.from({ length: 25 }, () => createCaptures(300)))
  await ask(agent)
  const { messages } = model.requests.at(-1)
  await ask(await createAgent({ seed: JSON.parse(JSON.stringify(agent.session.events)) }))
  expect(model.requests.at(-1).messages.slice(0, messages.length)).toEqual(messages)
})
