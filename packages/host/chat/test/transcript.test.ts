import { ask, startHarness } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Transcript } from '../src/transcript.ts'

const reply = fc.record(
  {
    text: fc.constantFrom('a', 'b c'),
    reasoning: fc.constant('hm'),
    calls: fc.array(fc.constant({ name: 'missing' }), { maxLength: 2 }),
    error: fc.constant({ code: 'SERVER', message: 'Overloaded' }),
  },
  { requiredKeys: [] },
)

test('applying the incremental changes yields the full transcript, whenever they are taken', async () => {
  const property = fc.property(fc.array(reply, { maxLength: 6 }), fc.iterator(fc.boolean()), async (script, takes) => {
    const { ctx, createAgent } = await startHarness(script)
    const agent = await createAgent()
    const transcript = new Transcript(agent.session, () => undefined)
    const items = []
    function applyChanges() {
      for (const change of JSON.parse(JSON.stringify(transcript.takeChanges()))) {
        if (change.item) items[change.item.index] = change.item
        else for (const field of ['text', 'reasoning']) items[change.index][field] += change[field]
      }
      expect(items).toEqual(new Transcript(agent.session, () => undefined).slice())
    }
    const failures = []
    ctx.logger.exporter({ export: ({ args }) => failures.push(args) })
    ctx.on('session/event', () => takes.next().value && applyChanges())
    await ask(agent)
    await ask(agent)
    applyChanges()
    expect([failures, items.filter(({ streaming, status }) => streaming || status === 'running')]).toEqual([[], []])
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})

test('a failed attempt leaves no text, and a presenter that throws yields a plain card', async () => {
  const { ctx, createAgent } = await startHarness([
    { text: 'half', error: { code: 'SERVER', message: '' } },
    { calls: [{ name: 'odd' }] },
  ])
  ctx.once('agent/request-error', async () => ({ kind: 'retry' }))
  const agent = await createAgent()
  await ask(agent)
  const items = new Transcript(agent.session, () => ({ presentCall: () => expect.unreachable() })).slice()
  expect(items).toMatchObject([
    { kind: 'user' },
    { kind: 'assistant', text: '' },
    { kind: 'tool', status: 'error', card: { card: 'generic', title: 'odd' } },
    { kind: 'assistant', text: 'done' },
    { kind: 'turn-end' },
  ])
})

test('presenters run only for the calls that are read', async () => {
  const { createAgent } = await startHarness([1, 2, 3].map((n) => ({ calls: [{ name: 'odd', args: { n } }] })))
  const agent = await createAgent()
  await ask(agent)
  const presented = []
  const presentCall = ({ n }) => ({ card: 'terminal', title: `call ${presented.push(n)}` })
  const transcript = new Transcript(agent.session, () => ({ presentCall }))
  expect(transcript.slice(2, 3)).toMatchObject([{ card: { title: 'call 1' } }])
  expect(transcript.slice(2, 3)).toMatchObject([{ card: { title: 'call 1' } }])
  expect(presented).toEqual([2])
})
