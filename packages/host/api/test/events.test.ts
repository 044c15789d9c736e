import { once } from 'node:events'
import { waitUntil } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { EventStream } from '../src/events.ts'

const createFrame = (sessionId, text = '') => ({
  type: 'session',
  sessionId,
  changes: [{ index: 0, text, reasoning: '' }],
})

async function startStream() {
  const stream = new EventStream()
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  server.on('connection', (socket) => stream.accept(socket))
  onTestFinished(() => (server.clients.forEach((socket) => socket.terminate()), server.close()))
  await once(server, 'listening')
  async function connectClient(watch) {
    const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`)
    const frames = []
    socket.on('message', (data) => frames.push(JSON.parse(data)))
    await once(socket, 'open')
    socket.send(JSON.stringify(watch))
    await waitUntil(() => frames.length > 0 || socket.readyState > WebSocket.OPEN)
    return { socket, frames }
  }
  return { stream, server, connectClient }
}

test('a socket resumes from its cursor, and receives only the sessions that it watches', async () => {
  const { stream, connectClient } = await startStream()
  stream.publish(createFrame('a'))
  const after = stream.cursor
  for (const body of [createFrame('a'), createFrame('b'), { type: 'changed', topic: 'sessions' }]) stream.publish(body)
  const { frames } = await connectClient({ sessionIds: ['a'], after })
  stream.publish(createFrame('a'))
  await expect.poll(() => frames.map(({ seq }) => seq)).toEqual([2, 4, 5])
})

test('an evicted or foreign cursor receives a reset, and an invalid message receives no frames', async () => {
  const { stream, connectClient } = await startStream()
  const after = stream.cursor
  for (let index = 0; index < 10; index++) stream.publish(createFrame('a', 'x'.repeat(2 ** 20)))
  for (const cursor of [after, { ...stream.cursor, epoch: 'other' }]) {
    expect((await connectClient({ sessionIds: ['a'], after: cursor })).frames).toEqual([
      { type: 'reset', cursor: stream.cursor },
    ])
  }
  expect((await connectClient('nonsense')).frames).toEqual([])
})

test('a stalled client has a bounded buffer, blocks no other client, and receives a reset when it resumes', async () => {
  const { stream, server, connectClient } = await startStream()
  const [stalled, reader] = [await connectClient({ sessionIds: ['a'] }), await connectClient({ sessionIds: ['a'] })]
  stalled.socket.pause()
  for (let count = 1; count <= 100; count++) {
    stream.publish(createFrame('a', 'x'.repeat(2 ** 18)))
    await waitUntil(() => reader.frames.length > count)
    for (const client of server.clients) expect(client.bufferedAmount).toBeLessThan(1.5 * 2 ** 20)
  }
  stalled.socket.resume()
  await expect.poll(() => stalled.frames.at(-1)).toEqual({ type: 'reset', cursor: stream.cursor })
})

test('a client receives a complete backlog of large frames on one connection', async () => {
  const { stream, connectClient } = await startStream()
  const after = stream.cursor
  for (const size of [7.9 * 2 ** 20, 1, 1]) stream.publish(createFrame('a', 'x'.repeat(size)))
  const { frames } = await connectClient({ sessionIds: ['a'], after })
  await expect.poll(() => frames.map(({ seq }) => seq)).toEqual([1, 2, 3])
})
