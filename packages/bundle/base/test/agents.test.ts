import { ask, eventsOf, waitUntil } from '@dsh/testkit'
import { expect, test, vi } from 'vitest'
import { recordEvents, createUserMessage, startHost } from './host.ts'

test('an agent is set up before agent/created, and is disposed with the plugin that created it', async () => {
  const { root, mountPlugin } = await startHost()
  const receivedEvents = recordEvents(root, 'agent/created', 'agent/session-start', 'agent/disposed')
  const { ctx, unloadPlugin } = await mountPlugin(['agents'])
  const setup = async () => void receivedEvents.push(['setup'])
  const { agent } = await ctx.agents.create({ sessionId: 'first', agentOptions: { maxTokens: 9 }, setup })
  const { agent: child } = await agent.ctx.agents.create({ sessionId: 'child', meta: agent.session.header })
  expect([agent.id, agent.status, agent.options, child.id]).toEqual([
    'first',
    'idle',
    { provider: expect.any(String), model: expect.any(String), maxTokens: 9 },
    'child',
  ])
  expect([ctx.agents.get('first'), ...ctx.agents.roots()].map(({ id }) => id)).toEqual(['first', 'first'])
  await ask(agent)
  await unloadPlugin()
  expect(root.agents.list()).toEqual([])
  await root.agents.resume({ resumeSessionId: 'first' })
  const parentEvents = receivedEvents.filter(([, payload]) => payload?.agent.id !== 'child')
  expect(parentEvents.map(([name, payload]) => payload?.source ?? name)).toEqual([
    'setup',
    'agent/created',
    'startup',
    'agent/disposed',
    'agent/created',
    'resume',
  ])
})

test('a throw in agent/created cancels the creation', async () => {
  const { root, createAgent } = await startHost()
  root.on('agent/created', () => JSON.parse('a fault'))
  await expect(createAgent()).rejects.toThrow('JSON')
  expect([root.agents.list(), root.sessions.list()]).toEqual([[], []])
})

test('listeners add input, select the model and request another step', async () => {
  const { mountPlugin, createAgent, model } = await startHost()
  const note = createUserMessage('a note', { kind: 'invented', by: 'me' })
  const { ctx } = await mountPlugin([], (pluginCtx) => {
    pluginCtx.on('agent/pre-step', async ({ step }, next) => {
      const { messages } = await next()
      return { kind: 'enter', messages: step === 1 ? [...messages, note] : messages }
    })
    pluginCtx.on('agent/request', async (_payload, next) => ({ ...(await next()), model: 'other', stop: ['x'] }))
    pluginCtx.once('agent/turn-stopping', ({ agent }) => agent.steer(createUserMessage('go on')))
  })
  const receivedEvents = recordEvents(ctx, 'agent/status', 'agent/inbox/inserted', 'agent/inbox/claimed')
  await ask(await createAgent())
  expect(model.requests).toMatchObject([{ model: 'other', stop: ['x'] }, {}])
  expect(model.requests[0].messages.at(-1)).toEqual(note)
  expect(receivedEvents.map(([, { status, turn }]) => status ?? turn ?? 'inserted')).toEqual([
    'inserted',
    'running',
    1,
    'inserted',
    1,
    'idle',
  ])
})

test('rejected input ends the turn before any model request', async () => {
  const { root, createAgent, model } = await startHost()
  root.on('agent/pre-step', () => ({ kind: 'reject' }))
  expect([await ask(await createAgent()), model.requests]).toEqual([{ kind: 'blocked' }, []])
})

test('agent/request-error carries the effective retry policy, and may retry', async () => {
  const failure = { message: 'No.', code: 'ODD' }
  const { root, createAgent } = await startHost({ script: [{ error: failure }] })
  const listener = vi.fn(() => ({ kind: 'retry' }))
  root.on('agent/request-error', listener)
  expect(await ask(await createAgent())).toEqual({ kind: 'completed' })
  const retryPolicy = { mode: 'normal', maxRetries: 5, initialDelayMs: 1, maxDelayMs: 10_000, jitterRatio: 0.1 }
  expect(listener.mock.calls[0][0]).toMatchObject({ turn: 1, step: 1, provider: 'scripted', failure, retryPolicy })
})

test('inject starts no turn, maintenance defers input, and cancel discards the queue', async () => {
  const { root, createAgent, model } = await startHost({ script: [{ hang: true }] })
  const receivedEvents = recordEvents(root, 'agent/inbox/discarded')
  const agent = await createAgent()
  agent.inject(createUserMessage('context'))
  expect([agent.status, agent.inbox.hasPending, agent.inbox.nextStep.length]).toEqual(['idle', true, 1])
  await agent.runMaintenance(async () => agent.send(createUserMessage('task'), 'next-turn', true))
  await waitUntil(() => expect(model.requests).toHaveLength(1))
  agent.followup(createUserMessage('queued'))
  const reason = { kind: 'hook', reason: 'enough' }
  agent.cancel(reason)
  await agent.whenIdle()
  expect(eventsOf(agent.session, 'turn/end')).toEqual([{ turn: 1, reason: { kind: 'aborted', reason } }])
  expect(receivedEvents).toHaveLength(1)
})
