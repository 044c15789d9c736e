import { getText } from '@dsh/llm'
import { ask, startHarness, createTextMessage } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { enforceLimits, parseModelName } from '../src/index.ts'

test('setup, lifecycle events and disposers run in order', async () => {
  const { ctx } = await startHarness()
  const receivedEvents = []
  for (const name of ['agent/created', 'agent/session-start', 'agent/disposed'])
    ctx.on(name, () => void receivedEvents.push(name))
  const { agent, dispose } = await ctx.agents.create({
    sessionId: 'mine',
    setup(agentCtx) {
      receivedEvents.push(`setup sees ${ctx.agents.list().length}`)
      agentCtx.effect(() => () => receivedEvents.push('undone'))
    },
  })
  expect(ctx.agents.get('mine')).toBe(agent)
  await dispose()
  expect(receivedEvents).toEqual(['setup sees 0', 'agent/created', 'agent/session-start', 'agent/disposed', 'undone'])
  expect([ctx.agents.list(), ctx.sessions.list()]).toEqual([[], []])
  expect(() => agent.followup(createTextMessage('late'))).toThrow('disposed')
})

test.each(['setup', 'listener'])('a %s that throws rolls back the creation', async (component) => {
  const { ctx } = await startHarness()
  const throwError = () => expect.unreachable('rejected')
  if (component === 'listener') ctx.on('agent/created', throwError)
  await expect(ctx.agents.create({ setup: component === 'setup' ? throwError : undefined })).rejects.toThrow('rejected')
  expect([ctx.agents.list(), ctx.sessions.list()]).toEqual([[], []])
})

test('a child agent is not a root and is disposed with its parent', async () => {
  const { ctx } = await startHarness()
  const parent = await ctx.agents.create()
  await parent.agent.ctx.agents.create()
  expect([ctx.agents.list().length, ctx.agents.roots()]).toEqual([2, [parent.agent]])
  await parent.dispose()
  expect(ctx.agents.list()).toEqual([])
})

test('inbox edits are validated and replayed from the log', async () => {
  const { createAgent } = await startHarness()
  const agent = await createAgent()
  const [a, b, c] = ['a', 'b', 'c'].map(createTextMessage)
  agent.inbox.append('next-turn', a)
  agent.inbox.append('next-turn', b)
  agent.inbox.prepend('next-turn', c)
  expect([
    agent.inbox.replace(a.id, createTextMessage('A')),
    agent.inbox.remove(b.id),
    agent.inbox.remove(b.id),
  ]).toEqual([true, true, false])
  expect(() => agent.followup('text')).toThrow('createUserMessage')
  const copy = await createAgent({ seed: agent.session.events })
  expect(copy.inbox.nextTurn.map(({ content }) => getText(content))).toEqual(['c', 'A'])
})

const usage = { inputTokens: 90, outputTokens: 10, costUsd: 0.25 }
test.each([
  [{ maxSteps: 4 }, usage, 4, '4 steps', { kind: 'steps', value: 4 }],
  [{ maxTokens: 250 }, usage, 3, '250 tokens', { kind: 'tokens', value: 250 }],
  [{ maxCostUsd: 0.5 }, usage, 2, '$0.5', { kind: 'costUsd', value: 0.5 }],
  [{ maxCostUsd: 0.5 }, { ...usage, costUsd: undefined }, 1, 'prices or usage are not known', undefined],
])('an infinite tool loop stops at %j', async (limits, stepUsage, requestCount, expectedReason, limit) => {
  const { model, createAgent } = await startHarness((_, step) => ({
    calls: [{ name: 'x', args: { step } }],
    usage: stepUsage,
  }))
  const agent = await createAgent()
  enforceLimits(agent, limits)
  expect(await ask(agent)).toEqual({
    kind: 'aborted',
    reason: { kind: 'limit', reason: expect.stringContaining(expectedReason), limit },
  })
  expect(model.requests).toHaveLength(requestCount)
})

test('timeoutMs aborts a request that hangs', async () => {
  const { createAgent } = await startHarness([{ hang: true }])
  const agent = await createAgent()
  enforceLimits(agent, { timeoutMs: 5 })
  expect((await ask(agent)).reason.kind).toBe('limit')
})

test('only a known provider is split from a model name', () => {
  expect(parseModelName('replay/a/b.yml', ['replay'])).toEqual({ provider: 'replay', model: 'a/b.yml' })
  expect(parseModelName('meta/llama', ['replay'])).toEqual({ model: 'meta/llama' })
})
