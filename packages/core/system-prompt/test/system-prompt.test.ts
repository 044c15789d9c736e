import { getText } from '@dsh/llm'
import { ask, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('sections are sorted, interpolated and shadowed per agent', async () => {
  const { ctx, model, createAgent } = await startHarness()
  ctx.systemPrompt.section({ name: 'late', order: 200, text: 'In {{cwd}} on {{model}}; {{ is literal.' })
  ctx.systemPrompt.section({ name: 'empty', order: 150, text: () => '' })
  const agent = await createAgent({ meta: { cwd: '/a{{b}}' } })
  agent.ctx.systemPrompt.section({ name: 'persona', order: 0, text: 'Be brief.' })
  await ask(agent)
  await ask(await createAgent({ meta: { cwd: '/c' } }))
  expect(model.requests[0].system).toMatch(
    /^You are dsh.*\n\nBe brief\.\n\nIn \/a\{\{b\}\} on model; \{\{ is literal\.$/,
  )
  expect(model.requests[1].system).not.toContain('Be brief.')
})

test('a complete section excludes all other sections', async () => {
  const { ctx } = await startHarness()
  ctx.systemPrompt.section({ name: 'only', order: 5, text: 'Just this.', complete: true })
  expect((await ctx.systemPrompt.assemble()).sections).toEqual([{ name: 'only', text: 'Just this.' }])
})

test('an unknown variable fails the turn and names the section', async () => {
  const { ctx, model, createAgent } = await startHarness()
  ctx.systemPrompt.section({ name: 'mine', order: 1, text: '{{constructor}}' })
  expect((await ask(await createAgent())).error.message).toMatch(/"mine" uses \{\{constructor\}\}/)
  expect(model.requests).toEqual([])
})

test('invalid registrations are rejected', async () => {
  const { ctx } = await startHarness()
  expect(() => ctx.systemPrompt.section({ name: 'persona', order: 1, text: '' })).toThrow('already registered')
  expect(() => ctx.systemPrompt.section({ name: 'a', order: NaN, text: '' })).toThrow('finite order')
  expect(() => ctx.systemPrompt.variable('Bad Name', () => '')).toThrow('must match')
})

test('context is appended to the history only on change, never to the system prompt', async () => {
  const { ctx, model, createAgent } = await startHarness()
  let weather = 'rain'
  ctx.systemPrompt.context({ name: 'weather', order: 0, text: () => weather })
  const agent = await createAgent()
  await ask(agent, 'one')
  await ask(agent, 'two')
  weather = 'sun'
  await ask(agent, 'three')
  const { messages, system } = model.requests.at(-1)
  const userTexts = messages.filter(({ role }) => role === 'user').map(({ content }) => getText(content))
  expect(userTexts).toEqual(['<context>\nrain\n</context>', 'one', 'two', '<context>\nsun\n</context>', 'three'])
  expect(system).toBe(model.requests[0].system)
})
