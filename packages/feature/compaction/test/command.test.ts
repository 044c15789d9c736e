import Commands from '@dsh/interaction/commands'
import { ask, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as compaction from '../src/basic.ts'
import * as command from '../src/command.ts'
import * as tokenMeter from '../src/token-meter.ts'

const TURNS = 6

async function createFixture(getSummaryReply) {
  const harness = await startHarness((_, step) => (step < TURNS ? { text: 'word '.repeat(2000) } : getSummaryReply()))
  for (const plugin of [Commands, tokenMeter, compaction, command]) await harness.ctx.plugin(plugin)
  const agent = await harness.createAgent()
  const runTurns = async () => {
    for (let turn = 0; turn < TURNS; turn++) await ask(agent)
  }
  return { ...harness, agent, runTurns, runCompactCommand: () => harness.ctx.commands.execute(agent, '/compact') }
}

test('/compact reports the token counts before and after the summary', async () => {
  const { ctx, agent, runTurns, runCompactCommand } = await createFixture(() => ({ text: 'The summary.' }))
  expect(await runCompactCommand()).toMatchObject({ kind: 'success', text: 'There is nothing to compact.' })
  await runTurns()
  const before = ctx.tokenMeter.measure(agent.session)
  const { text } = await runCompactCommand()
  const after = ctx.tokenMeter.measure(agent.session)
  expect(text).toBe(`Compacted from about ${before} to ${after} tokens.`)
  expect(after).toBeLessThan(before / 2)
})

test('cancelling the agent aborts /compact and preserves the history', async () => {
  const { ctx, agent, runTurns, runCompactCommand } = await createFixture(() => agent.cancel({ kind: 'user' }))
  await runTurns()
  const before = ctx.tokenMeter.measure(agent.session)
  expect(await runCompactCommand()).toMatchObject({ kind: 'error', text: '/compact was cancelled.' })
  expect(ctx.tokenMeter.measure(agent.session)).toBe(before)
})
