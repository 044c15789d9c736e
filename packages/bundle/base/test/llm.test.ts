import { ask } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { collectItems, recordEvents, startHost } from './host.ts'

const createReplyChunks = (text) => [
  { type: 'text-delta', index: 0, text },
  { type: 'finish', reason: { kind: 'stop' } },
]
const request = { provider: 'mine', model: 'm', messages: [] }
const agentOptions = { provider: 'mine', model: 'm' }

class MinimalAdapter {
  #text = 'hello'

  async *stream() {
    yield* createReplyChunks(this.#text)
  }
}

test('an adapter needs only stream, and is unregistered with its plugin', async () => {
  const { root, mountPlugin, createAgent } = await startHost()
  const { ctx, unloadPlugin } = await mountPlugin(['llm'], (pluginCtx) =>
    pluginCtx.llm.registerAdapter(['mine'], new MinimalAdapter()),
  )
  expect(ctx.llm.listProviders()).toContainEqual({ id: 'mine', name: 'mine' })
  expect(await ctx.llm.listModels('mine')).toEqual([])
  expect(await ctx.llm.resolveModelInfo('mine', 'm')).toEqual({ provider: 'mine', id: 'm', name: 'm' })
  expect(await ask(await createAgent({ agentOptions }))).toEqual({ kind: 'completed' })
  await unloadPlugin()
  expect(await collectItems(root.llm.stream(request))).toMatchObject([{ reason: { failure: { code: 'NO_ADAPTER' } } }])
})

test('a registration is atomic, and can be replaced until it is disposed', async () => {
  const { root } = await startHost()
  root.on('llm/adapters-updated', () => JSON.parse('a fault'))
  const receivedEvents = recordEvents(root, 'llm/adapters-updated')
  const listTestProviders = () => root.llm.listProviders().flatMap(({ id }) => (id.length === 1 ? id : []))
  expect(() => root.llm.registerAdapter(['a', 'scripted'], new MinimalAdapter())).toThrow(
    expect.objectContaining({ code: 'DUPLICATE_ADAPTER' }),
  )
  expect(() => root.llm.registerAdapter(['a'], {})).toThrow('stream method')
  const registration = root.llm.registerAdapter(['b'], new MinimalAdapter())
  registration.replace(['b', 'c'])
  expect(listTestProviders()).toEqual(['b', 'c'])
  registration()
  expect(() => registration.replace(['d'])).toThrow('disposed')
  expect([listTestProviders(), receivedEvents.length]).toEqual([[], 3])
})

test("a prepared call has the model's defaults, and stays bound to its adapter", async () => {
  const { root } = await startHost()
  const dispose = root.llm.registerAdapter(['mine'], {
    stream: () => JSON.parse('a fault'),
    prepareCall: async (provider, id) => ({
      model: { provider, id, context: { contextWindow: 99 }, defaultMaxTokens: 7, reasoning: { defaultEffort: 'low' } },
      async *stream({ maxTokens, reasoningEffort }) {
        yield* createReplyChunks(`${maxTokens} ${reasoningEffort}`)
      },
    }),
  })
  expect(await collectItems(root.llm.stream(request))).toEqual(createReplyChunks('7 low'))
  const call = await root.llm.prepareCall({ ...agentOptions, reasoningEffort: 'high' })
  dispose()
  expect(call).toMatchObject({
    config: { maxTokens: 7 },
    context: { contextWindow: 99 },
    retryPolicy: { mode: 'normal' },
  })
  expect(call.adapterDefaults).toEqual({ maxTokens: true })
  expect(await collectItems(call.stream({ ...call.config, messages: [] }))).toEqual(createReplyChunks('7 high'))
})

test("an adapter's error class and retry policy are honoured", async () => {
  const { root, createAgent } = await startHost()
  const failure = { message: 'Busy.', code: 'BUSY', status: 503 }
  let attemptCount = 0
  root.llm.registerAdapter(['mine'], {
    providerRetryPolicy: () => ({ mode: 'normal', maxRetries: 2, retryableCodes: ['BUSY'] }),
    stream() {
      attemptCount++
      throw Object.assign(new Error('Busy.'), { failure })
    },
  })
  expect([await ask(await createAgent({ agentOptions })), attemptCount]).toEqual([{ kind: 'error', error: failure }, 3])
})

test('llm/stream wraps a request', async () => {
  const { root } = await startHost()
  root.llm.registerAdapter(['mine'], new MinimalAdapter())
  root.on('llm/stream', async function* ({ model }, next) {
    for await (const chunk of next()) yield chunk.text ? { ...chunk, text: `${chunk.text} ${model}` } : chunk
  })
  expect(await collectItems(root.llm.stream(request))).toEqual(createReplyChunks('hello m'))
})

test('configurable providers report their settings path', async () => {
  const { root, mountPlugin } = await startHost()
  const entry = { provider: 'mine', displayName: 'Mine', settingsNs: 'mine', settingsPath: [] }
  const { unloadPlugin } = await mountPlugin(['llm'], (ctx) => ctx.llm.registerConfigurableProviders([entry]))
  await root.settings.update('providers', { box: { baseURL: 'http://127.0.0.1:1' } })
  const box = { provider: 'box', displayName: 'box', settingsNs: 'providers', settingsPath: ['box'], declared: true }
  expect(root.llm.listConfigurableProviders()).toEqual(expect.arrayContaining([entry, box]))
  await unloadPlugin()
  expect(root.llm.listConfigurableProviders()).not.toContainEqual(entry)
})
