import { ask, Machine, resultsOf, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as plugin from '../src/index.ts'

// The model's replies, one per step. Only the model is mocked.
const script = [{ calls: [{ name: 'my_bundle_greet', args: { name: 'Ada' } }] }, { text: 'Greeted.' }]

test('the greeting comes from the config', async () => {
  const { ctx, createAgent } = await startHarness(script)
  await ctx.plugin(plugin, { greeting: 'Ahoy' })
  const agent = await createAgent()
  await ask(agent, 'Greet Ada.')
  expect(resultsOf(agent.session)).toEqual(['Ahoy, Ada!'])
})

test('the built bundle runs in dsh', async () => {
  const machine = new Machine()
  await machine.install('.')
  await machine.play(script)
  expect(await machine.headless('Greet Ada.')).toMatchObject({ code: 0, stdout: 'Greeted.\n', stderr: '' })
  expect(machine.results).toEqual(['Hello, Ada!'])
})
