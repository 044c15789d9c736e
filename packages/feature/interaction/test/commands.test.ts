import { ask, eventsOf, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import Commands from '../src/commands.ts'
import * as help from '../src/help.ts'

const echo = { name: 'echo', description: 'Repeat', handler: ({ rawInput }) => ({ kind: 'success', text: rawInput }) }
const image = { type: 'image', attachment: {} }

async function createFixture(command) {
  const harness = await startHarness()
  const { ctx } = harness
  await ctx.plugin(Commands)
  const agent = await harness.createAgent()
  ctx.commands.register({ ...echo, ...command })
  return { ...harness, agent, runCommand: (...args) => ctx.commands.execute(agent, ...args) }
}

test('an invocation is logged and not sent to the model', async () => {
  const { agent, model, runCommand } = await createFixture()
  const { commandId } = await runCommand('/echo  private\nwords')
  expect(eventsOf(agent.session, 'command/run')).toEqual([{ commandId, name: 'echo', args: '  private\nwords' }])
  expect(eventsOf(agent.session, 'command/done')).toEqual([{ commandId, kind: 'success', text: '  private\nwords' }])
  await ask(agent)
  expect(JSON.stringify(model.requests[0].messages)).not.toContain('private')
})

test('input can be kept out of the log', async () => {
  const { agent, runCommand } = await createFixture({ recordInput: false, handler: () => ({ kind: 'success' }) })
  expect(await runCommand('/echo secret')).toMatchObject({ kind: 'success' })
  expect(JSON.stringify(agent.session.events)).not.toContain('secret')
})

test.each(['/nope', 'echo', '/', '/echo/file.txt'])('%s is not a command', async (line) => {
  const { agent, runCommand } = await createFixture()
  expect([await runCommand(line), eventsOf(agent.session, 'command/run')]).toEqual([undefined, []])
})

test.each([
  ['broken', { handler: () => Promise.reject(new Error('broken')) }, []],
  ['/echo returned an invalid result.', { handler: () => {} }, []],
  ['/echo takes no images.', {}, [[image]]],
  ['/echo was cancelled.', {}, [[], AbortSignal.abort()]],
])('a failure is an error result: %s', async (text, command, args) => {
  const { agent, runCommand } = await createFixture(command)
  const result = await runCommand('/echo', ...args)
  expect(result).toMatchObject({ kind: 'error', text })
  expect(eventsOf(agent.session, 'command/done')).toEqual([result])
})

test('a command that accepts images receives them', async () => {
  const handler = ({ attachments }) => ({ kind: 'success', text: `${attachments.length}` })
  const { runCommand } = await createFixture({ input: { hint: '', images: true }, handler })
  expect(await runCommand('/echo', [image])).toMatchObject({ text: '1' })
})

test("an agent's commands are scoped to it and disposed with their plugin", async () => {
  const { ctx, agent, createAgent, runCommand } = await createFixture({ input: { hint: '<text>' } })
  let changeCount = 0
  ctx.on('commands/change', () => changeCount++)
  const fiber = await agent.ctx.plugin(help)
  expect((await runCommand('/help')).text).toBe('/echo <text>: Repeat\n/help: List the commands')
  expect(ctx.commands.list(await createAgent())).toEqual(ctx.commands.list())
  expect(ctx.commands.find(undefined, 'help')).toBeUndefined()
  await fiber.dispose()
  expect([await runCommand('/help'), changeCount]).toEqual([undefined, 2])
  expect(() => ctx.commands.register({ ...echo, name: '/echo' })).toThrow('must match')
})
