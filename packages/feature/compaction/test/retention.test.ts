import * as codeMode from '@dsh/code-runtime/code-mode'
import * as codeRuntime from '@dsh/code-runtime/process'
import { createUserMessage, listImages, createTextBlock, getText } from '@dsh/llm'
import * as todoTool from '@dsh/planning/tool-todo'
import Skills from '@dsh/skills'
import * as skillTool from '@dsh/skills/tool'
import LocalSubprocess from '@dsh/subprocess/local'
import { ask, eventsOf, startHarness, createTextMessage } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as compaction from '../src/basic.ts'
import { estimateContentTokens } from '../src/estimate.ts'
import * as tokenMeter from '../src/token-meter.ts'

const WINDOW = 32_000
const COMPLETED = { kind: 'completed' }

const createFiller = (tokens) => 'word '.repeat(tokens / 1.5)
const createCall = (name, args) => ({ calls: [{ name, args }] })
const repeatReply = (count, reply) => Array.from({ length: count }, () => reply)
const createVerboseReplies = (count) => repeatReply(count, { text: createFiller(1500), ...createCall('dump', {}) })
const createRequirements = (count) => Array.from({ length: count }, (_, index) => `Requirement ${index}.`).join(' ')
const countOccurrences = (request, text) => JSON.stringify(request.messages).split(text).length - 1

/** The model has no configured window, and rejects a request above `WINDOW` with `overflowMessage`. */
async function startSession(replies, { overflowMessage = `maximum context length is ${WINDOW} tokens` } = {}) {
  const queue = [...replies]
  const accepted = []
  const { ctx, model, createAgent } = await startHarness((request) => {
    if (estimateContentTokens(request.messages.flatMap(({ content }) => content)) > WINDOW)
      return { error: { code: 'CONTEXT_WINDOW_EXCEEDED', message: overflowMessage } }
    if (request.purpose) return { text: 'The summary.' }
    accepted.push(request)
    const reply = queue.shift()
    return typeof reply === 'function' ? reply() : reply
  })
  for (const plugin of [tokenMeter, compaction, Skills, skillTool, todoTool]) await ctx.plugin(plugin)
  ctx.tools.register({
    name: 'dump',
    description: '',
    parameters: { type: 'object' },
    output: { schema: {}, render: (_, text) => [createTextBlock(text)] },
    execute: ({ tokens = 3 }) => createFiller(tokens),
  })
  const addSkill = (name, tokens) => {
    const content = `${createFiller(tokens / 2)}Rule of ${name}.${createFiller(tokens / 2)}`
    ctx.skills.register({ name, description: name, content })
    return content
  }
  const countSummaries = () => model.requests.filter(({ purpose }) => purpose).length
  return { ctx, model, createAgent, agent: await createAgent(), accepted, addSkill, countSummaries }
}

test('every request holds the prompt, its attachment and its steering message exactly once', async () => {
  const steerAgent = () => {
    agent.steer(createTextMessage('Also use tabs.'))
    return createCall('dump', {})
  }
  const { agent, accepted, countSummaries } = await startSession([steerAgent, ...createVerboseReplies(40)])
  const prompt = createRequirements(1500)
  const attachment = { attachmentId: 'mockup', bytes: 10 }
  const content = [createTextBlock(prompt), { type: 'image', attachment }]
  agent.followup(createUserMessage({ content, source: { kind: 'user' } }))
  await agent.whenIdle()
  expect(countSummaries()).toBeGreaterThan(2)
  expect(accepted).toHaveLength(42)
  for (const request of accepted.slice(1)) {
    expect([countOccurrences(request, prompt), countOccurrences(request, 'Also use tabs.')]).toEqual([1, 1])
    expect(listImages(request.messages.flatMap((message) => message.content))).toEqual([attachment])
  }
})

test('a request above the threshold is not compacted at every step', async () => {
  const replies = repeatReply(40, { text: createFiller(150), ...createCall('dump', {}) })
  const { agent, accepted, countSummaries } = await startSession(replies)
  const prompt = createFiller(26_500)
  expect(await ask(agent, prompt)).toEqual(COMPLETED)
  expect(countOccurrences(accepted.at(-1), prompt)).toBe(1)
  expect(countSummaries()).toBeLessThan(6)
})

test.each([
  ['states the window', undefined, /about 400\d\d tokens.*the window is 32000.*put long text in a file/],
  ['states no size', 'Too long', /about 400\d\d tokens.*the provider returned "Too long"/],
])('an oversized request fails after one attempt if the provider %s', async (_, overflowMessage, expected) => {
  const { agent, model } = await startSession([], { overflowMessage })
  expect((await ask(agent, createFiller(40_000))).error.message).toMatch(expected)
  expect([model.requests.length, agent.session.surface.replaceGeneration]).toEqual([1, 0])
})

test('a large request retained by an earlier summary is replaced by the next request', async () => {
  const { agent, accepted } = await startSession(createVerboseReplies(12))
  await ask(agent, createRequirements(3500))
  const prompt = createFiller(20_000)
  expect(await ask(agent, prompt)).toEqual(COMPLETED)
  expect([countOccurrences(accepted.at(-1), prompt), countOccurrences(accepted.at(-1), 'Requirement')]).toEqual([1, 0])
})

test('an interrupted request is retained after "Continue."', async () => {
  const failure = { error: { code: 'QUOTA', message: 'No credit.' } }
  const { agent, accepted } = await startSession([failure, ...createVerboseReplies(40)])
  const prompt = createRequirements(300)
  await ask(agent, prompt)
  expect(await ask(agent, 'Continue.')).toEqual(COMPLETED)
  expect(countOccurrences(accepted.at(-1), prompt)).toBe(1)
})

test('skills loaded by the model and by a slash command survive repeated summaries', async () => {
  const replies = [createCall('skill', { name: 'migrate' }), ...createVerboseReplies(50)]
  const { agent, accepted, addSkill, countSummaries } = await startSession(replies)
  const contents = [addSkill('migrate', 2000), addSkill('release', 2000), '</available_skills>']
  expect(await ask(agent, '/release now')).toEqual(COMPLETED)
  expect(countSummaries()).toBeGreaterThan(2)
  for (const request of accepted.slice(1))
    expect(contents.map((content) => countOccurrences(request, content))).toEqual([1, 1, 1])
})

test('a skill that a program loaded and returned survives summaries', async () => {
  const replies = [
    createCall('run_code', { code: "return tools.skill({ name: 'migrate' })" }),
    ...createVerboseReplies(30),
  ]
  const { ctx, agent, accepted, addSkill, countSummaries } = await startSession(replies)
  await ctx.plugin(LocalSubprocess)
  await ctx.plugin(codeRuntime)
  await ctx.plugin(codeMode, codeMode.Config.parse({ mode: 'both' }))
  const content = addSkill('migrate', 2000)
  await ask(agent)
  expect(countSummaries()).toBeGreaterThan(0)
  expect(countOccurrences(accepted.at(-1), content)).toBe(1)
})

test('pruning skips a loaded skill', async () => {
  const replies = [createCall('skill', { name: 'migrate' }), ...repeatReply(14, createCall('dump', { tokens: 3000 }))]
  const { agent, accepted, addSkill, countSummaries } = await startSession(replies)
  const content = addSkill('migrate', 2000)
  await ask(agent)
  expect(countOccurrences(accepted.at(-1), 'left out')).toBeGreaterThan(0)
  expect([countSummaries(), countOccurrences(accepted.at(-1), content)]).toEqual([0, 1])
})

test('the oldest skills are dropped and named when not all fit', async () => {
  const names = ['first', 'second', 'third']
  const replies = [...names.map((name) => createCall('skill', { name })), ...createVerboseReplies(30)]
  const { agent, accepted, addSkill } = await startSession(replies)
  const contents = names.map((name) => addSkill(name, 4000))
  await ask(agent)
  expect(contents.map((content) => countOccurrences(accepted.at(-1), content))).toEqual([0, 1, 1])
  expect(getText(accepted.at(-1).messages[0].content)).toMatch(/skill "first" .* was dropped.*load it again/)
})

test('a skill larger than the window is replaced by a notice', async () => {
  const { agent, accepted, addSkill } = await startSession([createCall('skill', { name: 'huge' })])
  addSkill('huge', 40_000)
  expect(await ask(agent)).toEqual(COMPLETED)
  expect(countOccurrences(accepted.at(-1), 'was dropped')).toBe(1)
})

test('a resumed session retains the request, skills and unfinished to-dos in a manual compaction', async () => {
  const todos = [
    { content: 'Inspect the parser', status: 'completed' },
    { content: 'Update the changelog', status: 'pending' },
  ]
  const calls = [createCall('skill', { name: 'migrate' }), createCall('todo_write', { todos })]
  const { ctx, agent, createAgent, addSkill } = await startSession([...calls, ...createVerboseReplies(30)])
  const content = addSkill('migrate', 1000)
  const prompt = createRequirements(300)
  await ask(agent, prompt)

  const resumed = await createAgent({ seed: JSON.parse(JSON.stringify(agent.session.events)) })
  await resumed.runMaintenance((signal) => ctx.compaction.compact(resumed, signal))
  const request = { messages: resumed.session.deriveMessages() }
  const texts = [prompt, content, '[ ] Update the changelog', 'Inspect the parser']
  expect(texts.map((text) => countOccurrences(request, text))).toEqual([1, 1, 1, 0])
  expect(eventsOf(resumed.session, 'compaction/end').at(-1).tokens).toBeLessThan(ctx.tokenMeter.measure(agent.session))
})
