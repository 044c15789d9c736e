import { expect, test } from 'vitest'
import { recordEvents, startHost } from './host.ts'

const createEchoCommand = (prefix) => ({
  name: 'echo',
  description: 'Says it back.',
  input: { hint: '<text>' },
  handler: ({ rawInput }) => ({ kind: 'success', text: prefix + rawInput }),
})

test('a command is logged, is not sent to the model, and is unregistered with its plugin', async () => {
  const { root, mountPlugin, createAgent } = await startHost()
  const receivedEvents = recordEvents(root, 'commands/change')
  const { unloadPlugin } = await mountPlugin(['commands'], (ctx) => ctx.commands.register(createEchoCommand('all')))
  const agent = await createAgent()
  expect(root.commands.list(agent)).toContainEqual({
    name: 'echo',
    description: 'Says it back.',
    input: { hint: '<text>' },
  })
  expect(await root.commands.execute(agent, '/echo  a', [])).toMatchObject({ kind: 'success', text: 'all  a' })
  expect([agent.session.events.map(({ type }) => type), agent.session.deriveMessages()]).toEqual([
    ['command/run', 'command/done'],
    [],
  ])
  await unloadPlugin()
  expect([await root.commands.execute(agent, '/echo', []), receivedEvents.length]).toEqual([undefined, 2])
})

test("a command registered through an agent's context is scoped to that agent", async () => {
  const { root, createAgent } = await startHost()
  root.commands.register(createEchoCommand('all'))
  const agent = await createAgent({ setup: (agentCtx) => agentCtx.commands.register(createEchoCommand('own')) })
  const runEcho = async (targetAgent) => (await root.commands.execute(targetAgent, '/echo')).text
  expect([await runEcho(agent), await runEcho(await createAgent())]).toEqual(['own', 'all'])
})

test("a plugin under an agent's context owns its commands", async () => {
  const { root, createAgent } = await startHost()
  const agent = await createAgent()
  const fiber = await agent.ctx.inject(['commands'], (ctx) => void ctx.commands.register(createEchoCommand('own')))
  expect(root.commands.find(agent, 'echo')).toBeDefined()
  await fiber.dispose()
  expect(root.commands.find(agent, 'echo')).toBeUndefined()
})
