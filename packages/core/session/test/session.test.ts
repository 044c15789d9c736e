import { createAssistantMessage, getText, getToolCalls } from '@dsh/llm'
import { ask, eventsOf, startHarness, createTextMessage } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { closeTurn, createVisibleMessageLookup, position, Session } from '../src/index.ts'

const APPEND = { surfaceOp: 'append' }
const appendUserText = (session, text, intent = APPEND) =>
  session.append('user/message', createTextMessage(text), intent)
const getHistoryTexts = (session) => session.deriveMessages().map(({ content }) => getText(content))

test('an event is a frozen copy whose seq is its index', () => {
  const session = Session.create('s')
  const data = { list: [1] }
  const event = session.append('mine', data)
  data.list.push(2)
  expect(event).toMatchObject({ type: 'mine', seq: 0, data: { list: [1] } })
  expect(() => event.data.list.push(3)).toThrow(TypeError)
  expect(session.events).toBe(session.events)
})

test.each([
  ['NaN', { a: [NaN] }, 'NaN at a.0'],
  ['a class instance', { when: new Date() }, 'a Date at when'],
  ['a cycle', ((loop) => Object.assign(loop, { loop }))({}), 'circular'],
])('data with %s is rejected and not logged', (_, data, message) => {
  const session = Session.create('s')
  expect(() => session.append('mine', data)).toThrow(message)
  expect(session.seq).toBe(0)
})

test('a message event requires a well-formed message and a valid surfaceOp', () => {
  const session = Session.create('s')
  expect(() => session.append('user/message', createTextMessage('a'))).toThrow('surfaceOp')
  expect(() => session.append('user/message', { ...createTextMessage('a'), content: 'a' }, APPEND)).toThrow(
    'well-formed',
  )
  expect(() => appendUserText(session, 'a', { surfaceOp: { op: 'replace', start: 4, end: 5 } })).toThrow('surface')
  expect(session.seq).toBe(0)
})

test('a replacement changes the derived history, not the log', () => {
  const session = Session.create('s')
  const findLastB = createVisibleMessageLookup(({ content }) => getText(content) === 'b')
  for (const text of 'abcd') appendUserText(session, text)
  expect(getHistoryTexts(session)).toEqual(['a', 'b', 'c', 'd'])
  expect(findLastB(session)).toBeDefined()
  appendUserText(session, 'summary', { surfaceOp: { op: 'replace', start: 0, end: 2 } })
  appendUserText(session, 'e')
  expect(getHistoryTexts(session)).toEqual(['summary', 'd', 'e'])
  expect(findLastB(session)).toBeUndefined()
  expect(getHistoryTexts(new Session(session.header, session.events))).toEqual(['summary', 'd', 'e'])
})

test('a fold applies each event once', () => {
  const session = Session.create('s')
  const appliedSeqs = []
  const count = { init: () => 0, apply: (total, { seq }) => (appliedSeqs.push(seq), total + 1) }
  appendUserText(session, 'a')
  session.fold(count)
  appendUserText(session, 'b')
  expect([session.fold(count), session.fold(count), appliedSeqs]).toEqual([2, 2, [0, 1]])
})

test('a listener that throws or appends does not affect other listeners', async () => {
  const { ctx } = await startHarness()
  const receivedEvents = []
  ctx.on('session/event', (session) => session.append('nested', {}))
  ctx.on('session/event', (_, { type }) => receivedEvents.push(type))
  const session = ctx.sessions.create()
  session.append('mine', {})
  expect([receivedEvents, session.seq]).toEqual([['mine'], 1])
})

test('a fork copies only complete turns', async () => {
  const { ctx, createAgent } = await startHarness()
  const agent = await createAgent({ meta: { cwd: '/project' } })
  await ask(agent, 'first')
  const endOfFirst = agent.session.seq - 1
  await ask(agent, 'second')
  const fork = ctx.sessions.fork(agent.session, endOfFirst)
  expect(getHistoryTexts(fork)).toEqual(['first', 'done'])
  expect(fork.header).toMatchObject({ parentSession: agent.id, seedLength: endOfFirst + 1, cwd: '/project' })
  expect(() => ctx.sessions.fork(agent.session, endOfFirst - 1)).toThrow('between turns')
})

test('repair of a log truncated at any index is idempotent and adds a result for every call', async () => {
  const calls = [{ name: 'a' }, { name: 'b' }, { name: 'c' }]
  const { createAgent } = await startHarness([{ calls }, { calls }, { text: 'done' }, { calls }])
  const agent = await createAgent()
  await ask(agent)
  await ask(agent)
  const { header, events } = agent.session

  const property = fc.property(fc.nat(events.length), (length) => {
    const session = new Session(header, events.slice(0, length))
    closeTurn(session, { kind: 'interrupted' })
    const repaired = session.seq
    closeTurn(session, { kind: 'interrupted' })
    const messages = session.deriveMessages()
    const callIds = messages.flatMap(({ content }) => getToolCalls(content).map(({ id }) => id))
    const resultCallIds = messages.flatMap(({ source }) => source.callId ?? [])
    expect(resultCallIds).toEqual(callIds)
    expect(session.fold(position)).toMatchObject({ inTurn: false, inStep: false })
    expect(session.seq).toBe(repaired)
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

test('repair distinguishes started calls from unstarted calls', () => {
  const session = Session.create('s')
  const stepRef = { turn: 1, step: 1 }
  const content = ['x', 'y'].map((id) => ({ type: 'tool-call', id, name: 'bash', arguments: '{}' }))
  session.append('turn/start', { turn: 1 })
  session.append('step/start', stepRef)
  session.append('assistant/message', { ...stepRef, message: createAssistantMessage({ content, source: {} }) }, APPEND)
  session.append('tool/call', { ...stepRef, callId: 'x', name: 'bash', arguments: '{}' })
  closeTurn(session, { kind: 'interrupted' })
  expect(eventsOf(session, 'tool/result').map(({ error }) => error.code)).toEqual([
    'TOOL_OUTCOME_UNKNOWN',
    'TOOL_NOT_STARTED',
  ])
})
