import * as deepseek from '@dsh/llm-openai/deepseek'
import { createTextMessage } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createMessageArbitrary, text } from '../../llm-openai/test/histories.ts'
import { createImageBlock, READ, mockProvider, startProviders, TOOLS } from './setup.ts'

const message = createMessageArbitrary(
  createImageBlock('pixels'),
  createImageBlock('lost'),
  createImageBlock('scan', 'image/tiff'),
)
const reply = fc.record({
  reasoning: fc.constantFrom(undefined, 'I see.'),
  text: fc.constant('ok'),
  redacted: fc.boolean(),
  calls: fc.constantFrom([], [READ], [READ, { name: 'read', args: '{"cut' }]),
})
const createRareArbitrary = (change, defaultValue) =>
  fc.option(change, { freq: 2, nil: defaultValue }).chain((value) => fc.constantFrom(value, defaultValue))

const ANTHROPIC = ['anthropic/claude-opus-4-7', 'anthropic/claude-haiku-4-5']
const CHAT = [
  'deepseek-official/deepseek-flash',
  'openai',
  'gemini',
  'gemini/other',
  'openrouter',
  'openrouter/other',
  'ollama',
]

test.each([
  ['Messages', ANTHROPIC],
  ['Chat Completions', CHAT],
  ['both protocols', [...ANTHROPIC, ...CHAT]],
])('on %s, every request is accepted after appends, corruption and model changes', async (_name, targets) => {
  let next
  const servers = []
  for (const provider of ['deepseek', 'openai', 'gemini', 'openrouter', 'ollama', 'anthropic'])
    servers.push(await mockProvider(provider, () => next))
  const { ctx, runStep, sendRequest, messages } = await startProviders()
  await ctx.plugin(deepseek)
  const change = fc.record({
    other: createRareArbitrary(fc.constantFrom(...targets), undefined),
    system: createRareArbitrary(text, 'Be brief.'),
    tools: createRareArbitrary(fc.constant([]), TOOLS),
    reasoningEffort: createRareArbitrary(fc.constantFrom('off', 'high'), undefined),
    added: createRareArbitrary(fc.array(message, { maxLength: 4 }), []),
    replaced: createRareArbitrary(fc.nat(6), Infinity),
    reply,
  })

  let signedCount = 0
  await fc.assert(
    fc.property(
      fc.constantFrom(...targets),
      fc.array(message, { maxLength: 4 }),
      fc.array(change, { minLength: 4, maxLength: 6 }),
      async (defaultValue, initialMessages, changes) => {
        messages.splice(0, Infinity, ...initialMessages, createTextMessage('Hi'))
        for (const { other: target = defaultValue, added, replaced, reply: scripted, ...request } of changes) {
          next = scripted
          messages.splice(replaced, 2, ...added)
          if (messages.length === 0) messages.push(createTextMessage('Hi'))
          await sendRequest(target, { ...request, messages })
          const { message: failure } = await runStep(target, request, [createImageBlock('pixels')])
          expect([failure, ...servers.flatMap(({ rejections }) => rejections.splice(0))]).toEqual([undefined])
          // The cached encoding must equal the uncached encoding.
          const [uncached, cached] = servers.flatMap(({ requests }) =>
            requests.slice(-2).filter((recorded) => !recorded.checked),
          )
          expect(cached.raw).toBe(uncached.raw)
          uncached.checked = cached.checked = true
          if (/"signature"|signed read/.test(cached.raw)) signedCount++
        }
      },
    ),
    { seed: 1, numRuns: 60 },
  )
  expect(signedCount).toBeGreaterThan(10)
})
