import { createToolResultMessage, createTextBlock } from '@dsh/llm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createMessageArbitrary, text } from './histories.ts'
import { createReply, createToolCall, startDeepSeek, createUserText } from './setup.ts'

const message = createMessageArbitrary({ type: 'image', attachment: { mediaType: 'image/png' } })

test('incremental encoding of any history is accepted and equals uncached encoding', async () => {
  const { sendRequest, server } = await startDeepSeek()
  const change = fc.record({
    sessionId: fc.constantFrom('one', 'two'),
    added: fc.array(message, { maxLength: 3 }),
    replaceAt: fc.option(fc.nat(5), { freq: 2 }),
  })
  await fc.assert(
    fc.property(fc.array(change, { minLength: 3 }), text, async (changes, system) => {
      const first = createUserText('Hi')
      const histories = { one: [], two: [] }
      for (const { sessionId, added, replaceAt } of changes) {
        histories[sessionId].splice(replaceAt ?? Infinity, 2, ...added)
        const request = { system, messages: [first, ...histories[sessionId]] }
        await sendRequest({ ...request, sessionId })
        await sendRequest(request)
        expect(server.rejections).toEqual([])
        const [cached, uncached] = server.requests.splice(0)
        expect(cached.raw).toBe(uncached.raw)
      }
    }),
    { seed: 1, numRuns: 80 },
  )
})

test('repair orders results after their calls and retains all content', async () => {
  const { sendRequest, server } = await startDeepSeek()
  const createResult = (callId) => createToolResultMessage(callId, [createTextBlock(`for ${callId}`)], false)
  await sendRequest({
    messages: [
      createResult('gone'),
      createReply(createToolCall('a', '{"cut'), createToolCall('b'), createToolCall('c')),
      createResult('b'),
      createUserText('Wait.'),
      createResult('a'),
    ],
  })
  expect(server.requests[0].messages).toMatchObject([
    { role: 'user', content: expect.stringContaining('for gone') },
    { role: 'assistant', tool_calls: [{ function: { arguments: '{}' } }, {}, {}] },
    { tool_call_id: 'a', content: 'for a' },
    { tool_call_id: 'b', content: 'for b' },
    { tool_call_id: 'c', content: expect.stringContaining('No result') },
    { role: 'user', content: 'Wait.' },
  ])
})
