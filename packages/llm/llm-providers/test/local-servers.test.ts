// What a real server cannot produce with a tiny model, and the servers that cannot run here.
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { createTextBlock } from '@dsh/llm'
import { createTextMessage, listenOnLoopback } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { createImageBlock, mockProvider, READ, startProviders, stubEnv } from './setup.ts'

/** Serves `routes` by path. A string is sent verbatim, and any other value as JSON. */
async function serveRoutes(routes) {
  const bodies = []
  const server = createServer((request, response) => {
    void readText(request).then((body) => {
      const reply = routes[request.url]
      if (request.url === '/api/chat') bodies.push(body)
      response.writeHead(reply ? 200 : 404).end(typeof reply === 'string' ? reply : JSON.stringify(reply))
    })
  })
  const { url, close } = await listenOnLoopback(server)
  onTestFinished(close)
  return { baseURL: url, bodies }
}

function mockOllama(chat, running = [], overrides = {}) {
  return serveRoutes({
    '/v1/models': { data: [{ id: 'model:latest', owned_by: 'library' }] },
    '/api/show': {
      capabilities: ['tools', 'thinking', 'vision'],
      model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': 262_144 },
    },
    '/api/ps': { models: running },
    '/api/chat': chat,
    ...overrides,
  })
}

test.each([
  ['vllm', { '/v1/models': { data: [{ id: 'model', max_model_len: 8192 }] } }, '--max-model-len'],
  [
    'lmstudio',
    { '/v1/models': { data: [] }, '/api/v0/models': { data: [{ id: 'model', loaded_context_length: 8192 }] } },
    'LM Studio',
  ],
])('the real window of %s overrides a larger configured one', async (provider, routes, hint) => {
  const { baseURL } = await serveRoutes(routes)
  const { ctx } = await startProviders({ [provider]: { baseURL, models: [{ id: 'model', contextWindow: 100_000 }] } })
  const { context } = await ctx.llm.resolveModelInfo(provider, 'model')
  expect(context).toEqual({ contextWindow: 8192, hint: expect.stringContaining(hint) })
})

test.each([
  [[], 64_000],
  [[{ name: 'model:latest', context_length: 4096 }], 64_000],
  [[{ name: 'model:latest', context_length: 131_072 }], 131_072],
])("with %j loaded, Ollama's window is %d", async (running, expected) => {
  const { baseURL, bodies } = await mockOllama('{"message":{"content":"ok"},"done":true}', running)
  await (await startProviders({ ollama: { baseURL } })).sendRequest('ollama')
  expect(JSON.parse(bodies[0])).toMatchObject({ truncate: false, options: { num_ctx: expected } })
})

test('Ollama is called with truncation disabled when its model list fails', async () => {
  const { baseURL, bodies } = await mockOllama('{"message":{"content":"ok"},"done":true}', [], { '/v1/models': null })
  await (await startProviders({ ollama: { baseURL } })).sendRequest('ollama')
  expect(bodies.map((body) => JSON.parse(body))).toMatchObject([{ truncate: false, options: { num_ctx: 64_000 } }])
})

test.each([
  [{ type: 'vlm', loaded_context_length: 8192 }, 8192, ['text', 'image']],
  [{ type: 'llm', state: 'not-loaded', max_context_length: 131_072 }, undefined, ['text']],
])(
  'a custom provider detected as LM Studio with %j has window %s',
  async (entry, expectedWindow, expectedModalities) => {
    const { baseURL } = await serveRoutes({
      '/v1/models': { data: [{ id: 'model', owned_by: 'organization_owner' }] },
      '/api/v0/models': {
        data: [
          { id: 'other', loaded_context_length: 2048 },
          { id: 'model', ...entry },
        ],
      },
    })
    const { ctx } = await startProviders({ studio: { baseURL: `${baseURL}/v1` } })
    const { context, inputModalities } = await ctx.llm.resolveModelInfo('studio', 'model')
    expect([context?.contextWindow, inputModalities]).toEqual([expectedWindow, expectedModalities])
  },
)

test('an API key in a finish reason is redacted from the failure', async () => {
  const apiKey = 'sk-MixedCase-0123456789'
  stubEnv({ VLLM_API_KEY: apiKey })
  const event = { choices: [{ delta: {}, finish_reason: `MALFORMED ${apiKey}` }] }
  const { baseURL } = await serveRoutes({ '/v1/chat/completions': `data: ${JSON.stringify(event)}\n\n` })
  const { message } = await (await startProviders({ vllm: { baseURL } })).sendRequest('vllm')
  expect(message).toMatch(/\(finish_reason: MALFORMED \[redacted:\w+\]\)/)
})

test('Ollama thinking, calls and images are replayed in a body that extends the previous one', async () => {
  const args = '{"id":1234567890123456789}'
  const lines = [
    '{"message":{"thinking":"Hm."}}',
    `{"message":{"tool_calls":[{"function":{"name":"read","arguments":${args}}}]}}`,
    '{"done":true}',
  ]
  const { baseURL, bodies } = await mockOllama(`${lines.join('\n')}\n`)
  const { runStep } = await startProviders({ ollama: { baseURL } })
  const { reply } = await runStep('ollama', {}, [createTextBlock('An image.'), createImageBlock('pixels')])
  await runStep('ollama')
  expect(reply.content).toMatchObject([
    { type: 'reasoning', text: 'Hm.' },
    { name: 'read', arguments: args },
  ])
  expect([bodies[1].startsWith(bodies[0].slice(0, -2)), bodies[1].includes(args)]).toEqual([true, true])
  expect(JSON.parse(bodies[1]).messages.slice(2)).toMatchObject([
    { role: 'assistant', thinking: 'Hm.' },
    { role: 'tool', tool_name: 'read', images: [btoa('pixels')] },
  ])
})

test.each([
  ['{"message":{"content":"a"}}\n', { code: 'TRANSPORT' }],
  ['{"message":{"content":"a"}}\n{"error":"error parsing tool call"}\n', { code: 'SERVER' }],
  ['{"message":{"content":"a"},"done":true,"done_reason":"length"}\n', { kind: 'max-tokens' }],
])('the Ollama stream %j ends with %j', async (chat, expected) => {
  const { baseURL } = await mockOllama(chat)
  expect(await (await startProviders({ ollama: { baseURL } })).sendRequest('ollama')).toMatchObject(expected)
})

test('alternating roles merge user messages and keep the previous body as a prefix', async () => {
  const server = await mockProvider('ollama', () => ({ calls: [READ] }))
  const { runStep, messages } = await startProviders()
  messages.push(createTextMessage('And b.'))
  await runStep('ollama')
  messages.push(createTextMessage('Steering.'))
  await runStep('ollama')
  const [first, second] = server.requests
  expect(second.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user'])
  expect([first.messages[1].content, second.raw.startsWith(first.raw.slice(0, -2))]).toEqual(['Read a.\nAnd b.', true])
})
