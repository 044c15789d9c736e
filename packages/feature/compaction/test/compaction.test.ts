import * as fallback from '@dsh/agent/fallback'
import * as deepseek from '@dsh/llm-openai/deepseek'
import { createUserMessage, createTextBlock } from '@dsh/llm'
import Credentials from '@dsh/settings/credentials'
import { ask, eventsOf, startHarness, startModelServer, createTempDirectory } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import * as compaction from '../src/basic.ts'
import { parseOverflow } from '../src/overflow.ts'
import * as tokenMeter from '../src/token-meter.ts'

const WINDOW = 32_000
const createFiller = (tokens) => 'word '.repeat(tokens / 1.5)
const createDumpReply = (...sizes) => ({ calls: sizes.map((tokens) => ({ name: 'dump', args: { tokens } })) })
const isSummary = ({ messages }) => messages.at(-1).content.includes('Reply with the summary alone')

/** Starts an agent on the real adapter and a strict server, with a `dump` tool that returns `tokens` tokens. */
async function createFixture(
  replies,
  { configured = WINDOW, getSummaryReply = () => ({ text: 'The summary.' }) } = {},
) {
  const queue = [...replies]
  const server = await startModelServer((request) => (isSummary(request) ? getSummaryReply(request) : queue.shift()), {
    contextWindow: WINDOW,
  })
  onTestFinished(() => server.close())
  const { ctx, createAgent } = await startHarness()
  const models = [{ id: 'small', contextWindow: configured, maxTokens: 64_000 }]
  await ctx.plugin(Credentials, { home: createTempDirectory() })
  await ctx.plugin(deepseek, { apiKey: 'key', baseURL: server.url, models })
  await ctx.plugin(tokenMeter)
  await ctx.plugin(compaction)
  const output = { schema: {}, render: (_, text) => [createTextBlock(text)] }
  ctx.tools.register({
    name: 'dump',
    description: '',
    parameters: { type: 'object' },
    output,
    execute: ({ tokens }) => `${createFiller(tokens)}END`,
  })
  const agent = await createAgent({ agentOptions: { provider: 'deepseek-official', model: 'small' } })
  return { ctx, agent, server, listSummaryRequests: () => server.requests.filter(isSummary) }
}

const repeatReply = (count, reply) => Array.from({ length: count }, () => reply)
const verboseReply = { text: createFiller(1500), ...createDumpReply(10, 10, 10) }
const COMPLETED = { kind: 'completed' }

test("the token meter tracks the server's count", async () => {
  const { ctx, agent } = await createFixture([createDumpReply(5000)])
  await ask(agent)
  const { usage } = eventsOf(agent.session, 'assistant/message').at(-1)
  const counted = usage.inputTokens + usage.cacheReadTokens
  expect(ctx.tokenMeter.measure(agent.session) - counted).toBeGreaterThan(0)
  expect(ctx.tokenMeter.measure(agent.session) - counted).toBeLessThan(30)
})

test('old results are pruned in requests but not in the log when pruning suffices', async () => {
  const { agent, server, listSummaryRequests } = await createFixture(repeatReply(12, createDumpReply(3000)))
  expect(await ask(agent)).toEqual(COMPLETED)
  expect([server.rejections, listSummaryRequests()]).toEqual([[], []])
  const results = server.requests.at(-1).messages.filter(({ role }) => role === 'tool')
  expect(results[0].content).toMatch(/^word.*left out.*END$/s)
  expect(results.at(-1).content).not.toContain('left out')
  expect(JSON.stringify(eventsOf(agent.session, 'tool/result')[0])).not.toContain('left out')
})

test('a summary precedes any overflow, reuses the cached prefix and retains required content', async () => {
  const { ctx, agent, server, listSummaryRequests } = await createFixture(repeatReply(40, verboseReply))
  ctx.systemPrompt.context({ name: 'fact', order: 0, text: 'A standing fact.' })
  expect(await ask(agent, 'The one request.')).toEqual(COMPLETED)
  expect(server.rejections).toEqual([])
  expect(listSummaryRequests().length).toBeGreaterThanOrEqual(2)
  expect(listSummaryRequests().length).toBeLessThanOrEqual(4)
  for (const { usage } of eventsOf(agent.session, 'usage/spent'))
    expect(usage.cacheReadTokens).toBeGreaterThan(10 * usage.inputTokens)
  for (const { raw } of server.requests.filter((request) => !isSummary(request))) {
    expect([raw.split('A standing fact.').length, raw.split('The one request.').length]).toEqual([2, 2])
  }
  expect(server.requests.at(-1).raw).toContain('The summary.')
})

test('a tool result larger than the window is truncated', async () => {
  const { agent, server } = await createFixture([createDumpReply(40_000)])
  expect([await ask(agent), server.rejections]).toEqual([COMPLETED, []])
  expect(server.requests.at(-1).messages.at(-1).content).toMatch(/left out.*END$/s)
})

test('a tool call larger than the window is truncated', async () => {
  const { agent, server } = await createFixture([
    { calls: [{ name: 'dump', args: { tokens: 3, content: createFiller(40_000) } }] },
  ])
  expect([await ask(agent), server.rejections]).toEqual([COMPLETED, []])
})

test('a truncated summary is discarded', async () => {
  const { agent, server } = await createFixture(repeatReply(20, verboseReply), {
    getSummaryReply: () => ({ text: 'The user as', finish: 'length' }),
  })
  expect(await ask(agent)).toEqual(COMPLETED)
  expect(server.requests.at(-1).raw).not.toContain('The user as')
})

test('an incorrect configured window causes one rejected request', async () => {
  const { agent, server, listSummaryRequests } = await createFixture(repeatReply(25, verboseReply), {
    configured: 1_000_000,
  })
  expect([await ask(agent), server.rejections.length]).toEqual([COMPLETED, 1])
  expect(listSummaryRequests().length).toBeGreaterThan(0)
})

test('the session recovers from an overflow error that states no size', async () => {
  const overflowResponse = {
    status: 400,
    json: { error: { message: 'Your input exceeds the context window of this model.' } },
  }
  const { agent, listSummaryRequests } = await createFixture([...repeatReply(10, verboseReply), overflowResponse])
  expect([await ask(agent), listSummaryRequests().length]).toEqual([COMPLETED, 1])
})

test('oversized input fails only its turn', async () => {
  const { agent, server } = await createFixture([])
  expect((await ask(agent, createFiller(50_000))).error.message).toContain('does not fit')
  expect([await ask(agent, 'Never mind.'), server.rejections.length]).toEqual([COMPLETED, 1])
})

test('the session continues if the model returns no summary', async () => {
  const { agent, server } = await createFixture(repeatReply(20, verboseReply), {
    getSummaryReply: () => createDumpReply(1),
  })
  expect([await ask(agent), server.rejections]).toEqual([COMPLETED, []])
})

test('a failed summary preserves the history and is retried in the next turn', async () => {
  const outcomes = [{ status: 402, json: {} }, { text: 'The summary.' }]
  const { agent } = await createFixture(repeatReply(20, verboseReply), { getSummaryReply: () => outcomes.shift() })
  expect((await ask(agent)).error.code).toBe('QUOTA')
  expect(agent.session.surface.replaceGeneration).toBe(0)
  expect(await ask(agent)).toEqual(COMPLETED)
})

test('HTTP 413 evicts the older images', async () => {
  const sizeError = { error: { code: 'CONTEXT_WINDOW_EXCEEDED', message: '', status: 413 } }
  const listImageMessages = ({ messages }) => messages.filter(({ content }) => content[0].type === 'image')
  const { ctx, model, createAgent } = await startHarness((request) =>
    listImageMessages(request).length > 10 ? sizeError : undefined,
  )
  await ctx.plugin(tokenMeter)
  await ctx.plugin(compaction)
  const agent = await createAgent()
  for (let index = 0; index < 40; index++) {
    agent.inject(
      createUserMessage({
        content: [{ type: 'image', attachment: { attachmentId: `${index}` } }],
        source: { kind: 'user' },
      }),
    )
  }
  expect(await ask(agent)).toEqual(COMPLETED)
  expect(
    listImageMessages(model.requests.at(-1)).map(({ content }) => Number(content[0].attachment.attachmentId)),
  ).toEqual([30, 31, 32, 33, 34, 35, 36, 37, 38, 39])
})

test('manual compaction runs between turns', async () => {
  const { ctx, agent, server } = await createFixture(repeatReply(5, verboseReply))
  await ask(agent)
  const before = ctx.tokenMeter.measure(agent.session)
  await agent.runMaintenance((signal) => ctx.compaction.compact(agent, signal))
  expect(ctx.tokenMeter.measure(agent.session)).toBeLessThan(before / 3)
  expect([await ask(agent), server.rejections]).toEqual([COMPLETED, []])
})

test('every turn completes without an overflow for any step sizes', async () => {
  const size = fc.oneof(fc.nat(500), fc.nat(45_000))
  const reply = fc.record({ text: fc.nat(4000), results: fc.array(size, { maxLength: 3 }) })
  const property = fc.property(fc.array(reply, { minLength: 5, maxLength: 25 }), async (plan) => {
    const { agent, server } = await createFixture(
      plan.map(({ text, results }) => ({ text: `${createFiller(text)}.`, ...createDumpReply(...results) })),
    )
    for (const _ of [0, ...plan.filter(({ results }) => !results.length)]) expect(await ask(agent)).toEqual(COMPLETED)
    expect(server.rejections).toEqual([])
  })
  await fc.assert(property, { seed: 1, numRuns: 25 })
})

test.each([
  [
    "This model's maximum context length is 1048576 tokens. However, you requested 1174018 tokens (1042946 in the messages, 131072 in the completion).",
    1_048_576,
    1_042_946,
  ],
  ['prompt is too long: 213,462 tokens > 200,000 maximum', 200_000, 213_462],
  ['The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)', 1_048_575, 1_196_265],
  ['request (9000 tokens) exceeds the available context size (8192 tokens)', 8192, 9000],
  ["This model's maximum prompt length is 131072 but the request contains 537812 tokens", 131_072, 537_812],
  ['Range of input length should be [1, 30720]', 30_720, undefined],
  ['prompt token count of 9000 exceeds the limit of 8192', 8192, 9000],
  ['Prompt has 9000 tokens, but the configured context size is 8192 tokens', 8192, 9000],
  ['Input token exceed the limit', undefined, undefined],
])('sizes are parsed from "%s"', (message, contextWindow, promptTokens) => {
  expect(parseOverflow(message)).toEqual({ contextWindow, promptTokens })
})

test('the fallback model writes the summary if the selected model is unavailable', async () => {
  const quotaError = { status: 402, json: { error: { message: 'Insufficient Balance' } } }
  const { ctx, agent, listSummaryRequests } = await createFixture(repeatReply(24, verboseReply), {
    getSummaryReply: ({ model }) => (model === 'small' ? quotaError : { text: 'The summary.' }),
  })
  await ctx.plugin(fallback, { model: 'deepseek-flash' })
  expect(await ask(agent)).toEqual(COMPLETED)
  expect(
    listSummaryRequests()
      .map(({ model }) => model)
      .slice(0, 2),
  ).toEqual(['small', 'deepseek-flash'])
})
