// The vendors' SDKs check both sides of the mock servers: they send the same requests as dsh, and parse the mocks' streams.
import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import { beforeEach, expect, test } from 'vitest'
import { mockProvider, mockResponses, READ, startProviders, stubEnv, TOOLS } from './setup.ts'

const REPLY = { reasoning: 'Hm.', text: ['Read', 'ing.'], calls: [READ] }
const [TOOL] = TOOLS
const getBody = ({ raw }) => JSON.parse(raw)
/** Gives dsh and the SDK the same call ids and signatures, by answering both as the first step. */
const replyAsFirstStep = (server) => server.requests.splice(0)

// The SDKs would add these from the developer's environment.
beforeEach(() => stubEnv({ ANTHROPIC_CUSTOM_HEADERS: undefined, OPENAI_CUSTOM_HEADERS: undefined }))

async function runTwoSteps(server, model) {
  const { runStep } = await startProviders()
  for (let step = 0; step < 2; step++) await runStep(model, { maxTokens: 4000 })
  return replyAsFirstStep(server)
}

test("Responses: a tool loop equals the one that OpenAI's SDK builds", async () => {
  const server = await mockResponses(() => REPLY)
  const actual = await runTwoSteps(server, 'openai/gpt-6.2-sol')
  const client = new OpenAI({ apiKey: 'key-of-openai', baseURL: server.url, maxRetries: 0 })
  const request = {
    model: 'gpt-6.2-sol',
    store: false,
    instructions: 'Be brief.',
    max_output_tokens: 4000,
    prompt_cache_key: 's',
    reasoning: { summary: 'auto' },
    include: ['reasoning.encrypted_content'],
    tools: [{ type: 'function', ...TOOL, strict: false }],
    input: [{ type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Read a.' }] }],
  }
  const response = await client.responses.stream(request).finalResponse()
  expect(response.output.map(({ type }) => type)).toEqual(['reasoning', 'message', 'function_call'])
  // The stream helper adds parsed copies, which are not part of the wire format.
  const output = JSON.parse(
    JSON.stringify(response.output, (key, value) => (key.startsWith('parsed') ? undefined : value)),
  )
  const result = { type: 'function_call_output', call_id: output[2].call_id, output: 'text' }
  await client.responses.stream({ ...request, input: [...request.input, ...output, result] }).finalResponse()
  expect(actual.map(getBody)).toEqual(server.requests.map(getBody))
  expect(actual[0].headers.authorization).toBe(server.requests[0].headers.authorization)
})

test("Chat Completions: a tool loop equals the one that OpenAI's SDK builds", async () => {
  const server = await mockProvider('openai', () => ({ text: REPLY.text, calls: REPLY.calls }))
  const actual = await runTwoSteps(server, 'openai/gpt-4.1')
  const client = new OpenAI({ apiKey: 'key-of-openai', baseURL: server.url, maxRetries: 0 })
  const request = {
    model: 'gpt-4.1',
    stream_options: { include_usage: true },
    max_completion_tokens: 4000,
    tools: [{ type: 'function', function: TOOL }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Read a.' },
    ],
  }
  const { role, content, tool_calls: calls } = await client.chat.completions.stream(request).finalMessage()
  const messages = [
    ...request.messages,
    { role, content, tool_calls: calls },
    { role: 'tool', tool_call_id: calls[0].id, content: 'text' },
  ]
  await client.chat.completions.stream({ ...request, messages }).finalMessage()
  expect(actual.map(getBody)).toEqual(server.requests.map(getBody))
})

test("Messages: a tool loop equals the one that Anthropic's SDK builds", async () => {
  const server = await mockProvider('anthropic', () => REPLY)
  const actual = await runTwoSteps(server, 'anthropic/claude-opus-4-8')
  const client = new Anthropic({ apiKey: 'key-of-anthropic', authToken: null, baseURL: server.url, maxRetries: 0 })
  const cacheControl = { type: 'ephemeral' }
  const request = {
    model: 'claude-opus-4-8',
    max_tokens: 4000,
    thinking: { type: 'adaptive', display: 'summarized' },
    cache_control: cacheControl,
    system: [{ type: 'text', text: 'Be brief.', cache_control: cacheControl }],
    tools: [
      { name: TOOL.name, description: TOOL.description, input_schema: TOOL.parameters, eager_input_streaming: true },
    ],
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Read a.' }] }],
  }
  const { content } = await client.messages.stream(request).finalMessage()
  expect(content.map(({ type }) => type)).toEqual(['thinking', 'text', 'tool_use'])
  const result = { type: 'tool_result', tool_use_id: content[2].id, content: [{ type: 'text', text: 'text' }] }
  const messages = [...request.messages, { role: 'assistant', content }, { role: 'user', content: [result] }]
  await client.messages.stream({ ...request, messages }).finalMessage()
  expect(actual.map(getBody)).toEqual(server.requests.map(getBody))
})
