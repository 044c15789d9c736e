import { getText } from '@dsh/llm'
import { ask, eventsOf, resultsOf, startHarness, createTextMessage, waitUntil } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'
import { createTestTool } from './tool.ts'

const getMessageTexts = ({ messages }) => messages.map(({ content }) => getText(content) || content[0].type)
const getTurnEndReasons = (agent) => eventsOf(agent.session, 'turn/end').map(({ reason }) => reason.kind)
const ping = { calls: [{ name: 'ping' }] }

test('a turn logs its steps in order, and each request extends the last', async () => {
  const { ctx, model, createAgent } = await startHarness([ping])
  ctx.tools.register(createTestTool('ping', () => 'pong'))
  const agent = await createAgent()
  const statuses = []
  ctx.on('agent/status', ({ status }) => statuses.push(status))
  expect(await ask(agent)).toEqual({ kind: 'completed' })

  const eventTypes = agent.session.events.map(({ type }) => type).filter((type) => type !== 'assistant/chunk')
  expect(eventTypes.join(' ')).toBe(
    'inbox/inserted turn/start step/start user/message request/context request/header assistant/message ' +
      'tool/call tool/result step/end step/start assistant/message step/end turn/end',
  )
  const [first, second] = model.requests
  expect(second.messages[0]).toBe(first.messages[0])
  expect(second.tools).toBe(first.tools)
  expect([statuses, resultsOf(agent.session)]).toEqual([['running', 'idle'], ['pong']])
})

describe('input', () => {
  test('a follow-up starts a new turn, while steering and injected context enter the next step', async () => {
    const { ctx, model, createAgent } = await startHarness([ping])
    const agent = await createAgent()
    ctx.tools.register(
      createTestTool('ping', () => {
        agent.followup(createTextMessage('later'))
        agent.steer(createTextMessage('steer'))
        agent.inject(createTextMessage('context'))
        return ''
      }),
    )
    await ask(agent, 'task')
    expect(getMessageTexts(model.requests[2])).toEqual([
      'task',
      'tool-call',
      'tool-result',
      'steer',
      'context',
      'done',
      'later',
    ])
    expect(getTurnEndReasons(agent)).toEqual(['completed', 'completed'])
  })

  test('injected context does not start a turn, but steering does', async () => {
    const { model, createAgent } = await startHarness()
    const agent = await createAgent()
    agent.inject(createTextMessage('context'))
    await agent.whenIdle()
    expect(model.requests).toEqual([])
    agent.steer(createTextMessage('steer'))
    await agent.whenIdle()
    expect(model.requests.map(getMessageTexts)).toEqual([['context', 'steer']])
  })

  test('steering from turn-stopping causes another step', async () => {
    const { ctx, model, createAgent } = await startHarness()
    ctx.once('agent/turn-stopping', ({ agent }) => agent.steer(createTextMessage('check it')))
    const agent = await createAgent()
    await ask(agent)
    expect([model.requests.length, getTurnEndReasons(agent)]).toEqual([2, ['completed']])
  })

  test('pre-step rewrites or rejects input, and the original never reaches the model', async () => {
    const { ctx, model, createAgent } = await startHarness()
    ctx.on('agent/pre-step', async ({ messages: [{ content }] }) => {
      return getText(content) === 'reject'
        ? { kind: 'reject' }
        : { kind: 'enter', messages: [createTextMessage('redacted')] }
    })
    const agent = await createAgent()
    for (const text of ['reject', 'secret']) agent.followup(createTextMessage(text))
    await agent.whenIdle()
    expect(getTurnEndReasons(agent)).toEqual(['blocked', 'completed'])
    expect([model.requests.map(getMessageTexts), agent.inbox.hasPending]).toEqual([[['redacted']], false])
  })

  test('claimed input is immutable and is requeued after a pre-step error', async () => {
    const { ctx, model, createAgent } = await startHarness()
    const observed = []
    ctx.once('agent/pre-step', ({ agent, messages }) => {
      observed.push(agent.inbox.hasPending, agent.inbox.replace(messages[0].id, createTextMessage('edit')))
      throw new Error('broken')
    })
    const agent = await createAgent()
    expect([(await ask(agent, 'first')).kind, observed]).toEqual(['error', [false, false]])
    await ask(agent, 'second')
    expect(getMessageTexts(model.requests.at(-1))).toEqual(['first', 'done', 'second'])
  })

  test('a session/event listener can send input', async () => {
    const { ctx, createAgent } = await startHarness()
    const agent = await createAgent()
    ctx.on(
      'session/event',
      (_, { type, data }) => type === 'turn/end' && data.turn === 1 && agent.followup(createTextMessage('more')),
    )
    await ask(agent)
    expect(getTurnEndReasons(agent)).toEqual(['completed', 'completed'])
  })

  test('a maintenance task delays queued input', async () => {
    const { model, createAgent } = await startHarness()
    const agent = await createAgent()
    const observed = await agent.runMaintenance(async () => {
      agent.followup(createTextMessage('task'))
      await new Promise(setImmediate)
      return model.requests.length
    })
    await agent.whenIdle()
    expect([observed, model.requests.length]).toEqual([0, 1])
  })
})

describe('cancelling', () => {
  async function startHangingTurn() {
    const harness = await startHarness([{ text: 'half', ...ping, hang: true }])
    const agent = await harness.createAgent()
    agent.followup(createTextMessage('task'))
    agent.followup(createTextMessage('queued'))
    await waitUntil(() => eventsOf(agent.session, 'assistant/chunk').length >= 4)
    return { ...harness, agent }
  }

  test('logs the partial reply without its tool calls and clears the inbox', async () => {
    const { agent, model } = await startHangingTurn()
    agent.cancel({ kind: 'user' })
    await ask(agent, 'next')
    expect(eventsOf(agent.session, 'turn/end')[0].reason).toEqual({ kind: 'aborted', reason: { kind: 'user' } })
    expect(eventsOf(agent.session, 'assistant/message')[0].interrupted).toBe(true)
    expect(getMessageTexts(model.requests[1])).toEqual(['task', 'half', 'next'])
  })

  test('keepInbox retains queued input, which is later delivered once', async () => {
    const { agent, model } = await startHangingTurn()
    agent.cancel({ kind: 'user' }, { keepInbox: true })
    await agent.whenIdle()
    expect([model.requests.length, agent.inbox.nextTurn.length]).toEqual([1, 1])
    await ask(agent, 'next')
    expect(getMessageTexts(model.requests.at(-1))).toEqual(['task', 'half', 'queued', 'done', 'next'])
  })

  test('input that was cancelled before its turn never runs', async () => {
    const { model, createAgent } = await startHarness()
    const agent = await createAgent()
    agent.followup(createTextMessage('cancelled'))
    agent.cancel({ kind: 'user' })
    await ask(agent, 'next')
    expect(model.requests.map(getMessageTexts)).toEqual([['next']])
  })

  test.each(['tool', 'model', 'listener'])(
    'a %s that ignores its abort signal does not block cancellation',
    async (component) => {
      const cancelAndHang = () => (agent.cancel({ kind: 'user' }), new Promise(() => {}))
      const { ctx, createAgent } = await startHarness(component === 'model' ? cancelAndHang : [ping])
      ctx.tools.register(createTestTool('ping', cancelAndHang))
      if (component === 'listener') ctx.on('agent/pre-step', cancelAndHang)
      const agent = await createAgent()
      expect((await ask(agent)).kind).toBe('aborted')
    },
  )

  test('disposing the root context aborts the turn first', async () => {
    const { ctx, agent } = await startHangingTurn()
    await ctx.fiber.dispose()
    expect(eventsOf(agent.session, 'turn/end')).toEqual([
      { turn: 1, reason: { kind: 'aborted', reason: { kind: 'disposed' } } },
    ])
  })
})

describe('the request', () => {
  const error = { code: 'SERVER', message: 'Overloaded' }

  test('a failed attempt logs its usage but adds no message to the history', async () => {
    const usage = { inputTokens: 5, outputTokens: 1 }
    const { ctx, model, createAgent } = await startHarness([{ text: 'half', error, usage }, { reasoning: 'only' }])
    const failures = []
    ctx.on(
      'agent/request-error',
      async ({ failure, attempt }) => (failures.push([attempt, failure.code]), { kind: 'retry' }),
    )
    const agent = await createAgent()
    await ask(agent, 'task')
    expect(failures).toEqual([
      [1, 'SERVER'],
      [2, 'EMPTY_RESPONSE'],
    ])
    expect(model.requests.map(getMessageTexts)).toEqual([['task'], ['task'], ['task']])
    expect(eventsOf(agent.session, 'usage/spent')).toEqual([{ purpose: 'failed-attempt', usage }])
  })

  test('a failure that is not retried ends only the current turn', async () => {
    const { createAgent } = await startHarness([{ error }])
    const agent = await createAgent()
    expect([await ask(agent), await ask(agent)]).toEqual([{ kind: 'error', error }, { kind: 'completed' }])
  })

  test('a reply truncated at the token limit retains its text and drops its tool calls', async () => {
    const { createAgent } = await startHarness([{ text: 'half', ...ping, finish: 'max-tokens' }])
    const agent = await createAgent()
    expect(await ask(agent)).toEqual({ kind: 'max-tokens' })
    expect(agent.session.deriveMessages().at(-1).content).toEqual([{ type: 'text', text: 'half' }])
  })

  test('a model override from agent/request applies to one step only', async () => {
    const { ctx, model, createAgent } = await startHarness([ping])
    ctx.once('agent/request', async (_, next) => ({ ...(await next()), model: 'cheap' }))
    await ask(await createAgent())
    expect(model.requests.map((request) => request.model)).toEqual(['cheap', 'model'])
  })

  test('a model change is logged and inherited by a seeded session', async () => {
    const { model, createAgent } = await startHarness()
    const agent = await createAgent()
    await ask(agent)
    await ask(agent)
    agent.options.model = 'other'
    await ask(agent)
    await ask(await createAgent({ seed: agent.session.events }))
    expect(eventsOf(agent.session, 'request/header').map(({ reason }) => reason)).toEqual(['initial', 'change'])
    expect(model.requests.map((request) => request.model)).toEqual(['model', 'model', 'other', 'other'])
  })
})
