import { ask } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createUserMessage, startHost } from './host.ts'

const header = { version: 0, id: 'imported', createdAt: 1 }
const events = [
  { type: 'turn/start', seq: 0, time: 1, data: { turn: 1 } },
  { type: 'user/message', seq: 1, time: 1, data: createUserMessage('from elsewhere'), surfaceOp: 'append' },
  { type: 'mine/note', seq: 2, time: 1, data: {}, ignorable: true },
]

test('a session that a plugin stores can be listed, read and resumed', async () => {
  const { root, model } = await startHost()
  const store = root.sessionPersistence
  await store.create(header)
  await Promise.all([store.append('imported', events.slice(0, 1)), store.append('imported', events.slice(1))])
  expect(await store.list()).toMatchObject([{ id: 'imported', version: 1 }])
  expect((await store.load('imported')).events.at(-1).data.reason).toEqual({ kind: 'interrupted' })
  expect((await store.readFrom('imported', 1)).events).toEqual(events.slice(1))
  await ask((await root.agents.resume({ resumeSessionId: 'imported' })).agent)
  expect(model.requests[0].messages[0]).toEqual(events[1].data)
})

test('an invalid write stores nothing', async () => {
  const { root } = await startHost()
  const store = root.sessionPersistence
  await store.create(header)
  await expect(store.create(header)).rejects.toMatchObject({ code: 'SESSION_EXISTS' })
  await expect(store.append('absent', events)).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
  await expect(store.append('imported', [events[0], events[2]])).rejects.toThrow('Expected event 1')
  await expect(store.append('imported', [{ seq: 0 }])).rejects.toThrow('type')
  expect((await store.inspect('imported')).events).toEqual([])
  await root.sessions.resume('imported')
  await expect(store.append('imported', events)).rejects.toMatchObject({ code: 'SESSION_IN_USE' })
})

test('load returns the events that an active session has just appended', async () => {
  const { root } = await startHost()
  const session = root.sessions.create()
  session.append('turn/start', { turn: 1 })
  expect(await root.sessionPersistence.load(session.id)).toEqual({ meta: session.header, events: session.events })
})
