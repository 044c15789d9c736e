import { startModelServer } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'

const userMessage = { role: 'user', content: 'Hi' }
const result = { role: 'tool', tool_call_id: 'a', content: 'ok' }
const createWireTool = (name) => ({ type: 'function', function: { name } })
const createReply = (overrides) => ({ role: 'assistant', content: '', reasoning_content: '', ...overrides })
const createToolCallReply = (args) =>
  createReply({ tool_calls: [{ id: 'a', type: 'function', function: { name: 'x', arguments: args } }] })

// The adapter tests depend on the mock server validating requests strictly.
test.each([
  [{ messages: [{ role: 'developer', content: 'Hi' }] }, /role/],
  [{ messages: [userMessage, createToolCallReply('{}'), userMessage, result] }, /insufficient tool messages/],
  [{ messages: [userMessage, createToolCallReply('{}'), result, result] }, /must be a response/],
  [{ messages: [userMessage, createToolCallReply('{"a":'), result] }, /not a JSON object/],
  [{ messages: [userMessage, createReply({ reasoning_content: undefined })] }, /reasoning_content/],
  [{ messages: [userMessage, createReply({ content: null })] }, /content must be set/],
  [{ messages: [{ role: 'user', content: '\ud83d' }] }, /surrogate/],
  [{ tools: [createWireTool('a.b')] }, /tool name/],
  [{ tools: [createWireTool('x'), createWireTool('x')] }, /unique/],
  [{ stream_options: { include_usage: true } }, /stream = true/],
  [{ max_tokens: 400_000 }, /max_tokens/],
])('the server rejects %j', async (fields, expectedError) => {
  const server = await startModelServer()
  onTestFinished(() => server.close())
  const response = await fetch(`${server.url}/chat/completions`, {
    method: 'POST',
    headers: { authorization: 'Bearer key' },
    body: JSON.stringify({ model: 'm', messages: [userMessage], tools: [createWireTool('x')], ...fields }),
  })
  expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringMatching(expectedError)])
})
