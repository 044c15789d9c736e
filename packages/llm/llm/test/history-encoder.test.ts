import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createUserMessage, HistoryEncoder, createTextBlock, getText, toWireJson } from '../src/index.ts'

const createUserText = (text) => createUserMessage({ content: [createTextBlock(text)], source: { kind: 'user' } })

function createEncoder() {
  const encoded = []
  const encoder = new HistoryEncoder()
  const writer = { write: async ({ content }) => encoded[encoded.push(getText(content)) - 1] }
  const encodeMessages = async (messages, overrides = {}) =>
    (await encoder.encode({ provider: 'p', model: 'm', sessionId: 's', messages, ...overrides }, [], () => writer))
      .bytes
  return { encoded, encode: encodeMessages }
}

test('each message is encoded once, and returned buffers never change', async () => {
  const { encoded, encode: encodeMessages } = createEncoder()
  const texts = Array.from({ length: 30 }, (_, n) => `${n}好`.repeat(n * 500))
  const messages = texts.map(createUserText)
  const bodies = []
  for (const n of messages.keys()) bodies.push(await encodeMessages(messages.slice(0, n + 1)))
  await encodeMessages([createUserText('rewritten')])
  expect(encoded).toEqual([...texts, 'rewritten'])
  bodies.forEach((body, n) => expect(Buffer.concat(body).toString()).toBe(texts.slice(0, n + 1).join('')))
})

test('a model change invalidates the cached encoding, but a title request does not', async () => {
  const { encoded, encode: encodeMessages } = createEncoder()
  const messages = [createUserText('a')]
  await encodeMessages(messages)
  await encodeMessages([createUserText('title')], { purpose: 'session-title' })
  await encodeMessages(messages)
  await encodeMessages(messages, { model: 'other' })
  expect(encoded).toEqual(['a', 'title', 'a'])
})

test('a message that is not frozen is read again', async () => {
  const { encoded, encode: encodeMessages } = createEncoder()
  const message = { ...createUserText('a') }
  await encodeMessages([message])
  message.content = [createTextBlock('b')]
  await encodeMessages([message])
  expect(encoded).toEqual(['a', 'b'])
})

test('cached bytes are garbage-collected with their history', async () => {
  setFlagsFromString('--expose-gc')
  const gc = runInNewContext('gc')
  const { encode: encodeMessages } = createEncoder()
  const log = [createUserText('long')]
  const createBufferRef = async (messages) => new WeakRef((await encodeMessages(messages))[0].buffer)
  const isRetained = async (bytes) => {
    await sleep(0)
    gc()
    return bytes.deref() !== undefined
  }

  const before = await createBufferRef(log.slice())
  expect(await isRetained(before)).toBe(true)
  log.push(createUserText('summary'))
  const after = await createBufferRef(log.slice(1))
  expect([await isRetained(before), await isRetained(after)]).toEqual([false, true])
  log.length = 0
  expect(await isRetained(after)).toBe(false)
})

test('wire JSON replaces only lone surrogates', async () => {
  const text = fc.string({ unit: fc.constantFrom('\\', 'ud83d', '\ud83d', '\ude00', '"', 'a') })
  await fc.assert(
    fc.property(text, (value) => JSON.parse(toWireJson(value)) === value.toWellFormed()),
    { seed: 1, numRuns: 1000 },
  )
})
