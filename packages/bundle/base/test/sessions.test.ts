import { ask } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { recordEvents, createUserMessage, startHost } from './host.ts'

test('a log can be read in full, by range, and without the events that a fork inherited', async () => {
  const { root, createAgent } = await startHost()
  const agent = await createAgent()
  await ask(agent)
  const { session } = agent
  expect(session.events).toBe(session.events)
  expect(session.requestHeader().config).toEqual({ provider: 'scripted', model: 'model' })
  expect(session.snapshotEvents(1, 3)).toEqual([session.eventAt(1), session.events[2]])
  const fork = root.sessions.fork(session.id, undefined, 'fork')
  const forkEvent = fork.append('mine/note', { n: 1 })
  expect([fork.ownEvents(), session.ownEvents()]).toEqual([[forkEvent], session.events])
  expect(fork.header).toMatchObject({ id: 'fork', parentSession: session.id, seedLength: session.seq })
  expect(() => root.sessions.fork(session, session.seq)).toThrow('no event')
  expect(() => root.sessions.fork(session, session.seq - 2)).toThrow('between turns')
})

test('a replacement changes the history, and a session is disposed with its plugin', async () => {
  const { root, mountPlugin } = await startHost()
  root.on('session/event', () => JSON.parse('a fault'))
  const receivedEvents = recordEvents(root, 'session/created', 'session/event', 'session/flush', 'session/disposed')
  const { ctx, unloadPlugin } = await mountPlugin(['sessions'])
  const session = ctx.sessions.create()
  session.append('user/message', createUserMessage('old'), { surfaceOp: 'append' })
  const { data } = session.append('user/message', createUserMessage('new'), {
    surfaceOp: { op: 'replace', start: 0, end: 0 },
    sourceEventSeqs: [0],
  })
  expect([session.deriveMessages(), session.surface.nodes, session.surface.replaceGeneration]).toEqual([[data], [1], 1])
  await ctx.sessions.flush(session)
  await unloadPlugin()
  expect(receivedEvents.map(([name]) => name.slice(8))).toEqual(['created', 'event', 'event', 'flush', 'disposed'])
})

test('a projection folds the log until its plugin unloads', async () => {
  const { root, mountPlugin, createAgent } = await startHost()
  const { unloadPlugin } = await mountPlugin(['sessionProjections'], (ctx) =>
    ctx.sessionProjections.register({
      key: 'mine',
      stateVersion: 1,
      stateSchema: z.number(),
      init: () => 0,
      apply: (count, { type }) => count + Number(type === 'turn/end'),
      wire: { viewSchema: z.string(), view: (count) => `${count} turn` },
    }),
  )
  const agent = await createAgent()
  await ask(agent)
  const takeSnapshot = () => root.sessionProjections.snapshot(agent.session)
  expect(takeSnapshot()).toMatchObject({ asOfSeq: agent.session.seq - 1, values: { mine: '1 turn' } })
  await unloadPlugin()
  expect(takeSnapshot().values.mine).toBeUndefined()
})
