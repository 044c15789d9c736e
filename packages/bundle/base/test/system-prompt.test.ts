import { ask } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { startHost } from './host.ts'

test('sections, contexts and variables reach the model until their plugin unloads', async () => {
  const { mountPlugin, createAgent, model } = await startHost()
  const { unloadPlugin } = await mountPlugin(['systemPrompt'], ({ systemPrompt }) => {
    systemPrompt.variable('mood', () => 'calm')
    systemPrompt.section({ name: 'mine', order: -200, text: ({ agent }) => `${agent.id}: {{mood}} {{model}} {{` })
    systemPrompt.context({ name: 'fact', order: 1, text: 'A fact.' })
  })
  const agent = await createAgent({ sessionId: 'first' })
  await ask(agent)
  await ask(agent)
  await unloadPlugin()
  await ask(agent)
  const [, second, third] = model.requests
  expect([second.system, third.system]).toEqual([
    `first: calm model {{\n\n${third.system}`,
    expect.not.stringContaining('calm'),
  ])
  expect(second.messages.filter(({ content }) => content[0].text.includes('A fact.'))).toHaveLength(1)
})

test("an agent's complete section replaces its entire prompt", async () => {
  const { root, createAgent } = await startHost()
  const agent = await createAgent()
  agent.ctx.systemPrompt.section({ name: 'persona', order: 0, text: 'Only this.', complete: true })
  expect((await root.systemPrompt.assemble({ agent })).sections).toEqual([{ name: 'persona', text: 'Only this.' }])
  expect((await root.systemPrompt.assemble()).sections.length).toBeGreaterThan(1)
})

test('a listener may mutate the assembly, and an unchanged tool list keeps its identity', async () => {
  const { root, createAgent, model } = await startHost()
  expect((await root.systemPrompt.assemble()).tools).toBe((await root.systemPrompt.assemble()).tools)
  root.on(
    'system-prompt/assemble',
    (assembly, _context, next) => {
      assembly.tools.splice(1)
      return next()
    },
    true,
  )
  await ask(await createAgent())
  expect(model.requests[0].tools).toHaveLength(1)
})

test('validation errors name the section', async () => {
  const { root, createAgent } = await startHost()
  expect(() => root.systemPrompt.section({ name: 'a', order: NaN, text: '' })).toThrow('"a" needs a finite order')
  expect(() => root.systemPrompt.section({ name: 'a', order: 1 })).toThrow(
    '"a" needs a string or a function as its text',
  )
  root.systemPrompt.section({ name: 'a', order: 1, text: '{{absent}}' })
  expect((await ask(await createAgent())).error.message).toContain('"a" uses {{absent}}')
})
