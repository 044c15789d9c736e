import { getText } from '@dsh/llm'
import Skills, { BUNDLED_SKILL_RANK, renderSkillContent } from '@dsh/skills'
import * as commands from '@dsh/skills/commands'
import * as tool from '@dsh/skills/tool'
import Commands from '@dsh/interaction/commands'
import { ask, eventsOf, resultsOf, startHarness } from '@dsh/testkit'
import { expect, test, vi } from 'vitest'

const createSkill = (name, overrides = {}) => ({
  name,
  description: `About ${name}`,
  content: `Do ${name}.`,
  ...overrides,
})
const createLoadCall = (name) => ({ calls: [{ name: 'skill', args: { name } }] })
const listUserTexts = (agent) => eventsOf(agent.session, 'user/message').map(({ content }) => getText(content))

async function createFixture(script?) {
  const harness = await startHarness(script)
  for (const plugin of [Skills, tool]) await harness.ctx.plugin(plugin)
  return harness
}

function createProviderFactory(name, list) {
  return () => ({ name, list, get: async (candidate) => ({ ...candidate, content: `From ${name}.` }) })
}

test('the lowest rank wins a name, and a repeated registration changes nothing', async () => {
  const { ctx } = await createFixture()
  const createRankedList = (rank) => async () => [{ name: 'a', description: 'A', rank, locator: 1 }]
  ctx.skills.registerProvider(createProviderFactory('bundle', createRankedList(BUNDLED_SKILL_RANK)))
  expect(await ctx.skills.list()).toEqual([
    {
      name: 'a',
      description: 'A',
      provider: 'bundle',
      source: 'bundle',
      invocation: { modelInvocable: true, userInvocable: true },
    },
  ])
  ctx.skills.register(createSkill('a'))
  ctx.skills.register(createSkill('a', { content: 'Second.' }))()
  expect((await ctx.skills.get('a')).content).toBe('Do a.')
  ctx.skills.registerProvider(createProviderFactory('project', createRankedList(100)))
  expect((await ctx.skills.get('a')).content).toBe('From project.')
  expect(await ctx.skills.get('b')).toBeUndefined()
  expect(() => ctx.skills.register(createSkill('Not Kebab'))).toThrow('kebab-case')
})

test('a failing or incomplete provider keeps its skills until its plugin is disposed', async () => {
  const { ctx } = await createFixture()
  const createCandidate = (name) => ({ name, description: name, rank: 600 })
  const list = vi.fn().mockResolvedValueOnce([createCandidate('a'), createCandidate('Bad Name')])
  list
    .mockRejectedValueOnce(new Error('offline'))
    .mockResolvedValue({ candidates: [createCandidate('b')], complete: false })
  let control
  const fiber = await ctx.inject(['skills'], (inner) => {
    inner.skills.registerProvider(
      (providerControl) => ((control = providerControl), createProviderFactory('remote', list)()),
    )
  })
  const listNames = async () => (await ctx.skills.list()).map(({ name }) => name)
  expect([await listNames(), await listNames(), await listNames()]).toEqual([['a'], ['a'], ['a', 'b']])

  const onChange = vi.fn()
  ctx.on('skills/change', onChange)
  control.invalidate()
  expect(onChange).toHaveBeenCalledOnce()
  await fiber.dispose()
  expect([control.signal.aborted, await listNames()]).toEqual([true, []])
})

test('the tool is added with the first skill, and the catalogue is resent only when it changes', async () => {
  const { ctx, model, createAgent } = await createFixture(() => ({ text: 'ok' }))
  const agent = await createAgent()
  ctx.skills.register(createSkill('private', { invocation: { modelInvocable: false } }))
  await ask(agent)
  const remove = ctx.skills.register(createSkill('a', { description: 'Uses {{braces}}' }))
  await ask(agent)
  await ask(agent)
  remove()
  await ask(agent)
  expect(model.requests.map(({ tools }) => tools?.length ?? 0)).toEqual([0, 1, 1, 1])
  expect(listUserTexts(agent).filter((text) => text.includes('skills'))).toEqual([
    expect.stringContaining('<available_skills>\n- a: Uses {{braces}}\n</available_skills>'),
    expect.stringContaining('no longer available'),
  ])
})

test("an agent loads its own skills and the global ones, but not another's or the user's", async () => {
  const { ctx, createAgent } = await createFixture([
    createLoadCall('a'),
    createLoadCall('b'),
    createLoadCall('private'),
    { text: 'ok' },
  ])
  const [agent, other] = [await createAgent(), await createAgent()]
  ctx.skills.register(createSkill('a'))
  ctx.skills.register(createSkill('private', { invocation: { modelInvocable: false } }))
  agent.ctx.get('skills').register(createSkill('a', { content: 'Mine.' }))
  other.ctx.get('skills').register(createSkill('b'))
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual([
    renderSkillContent({ name: 'a', content: 'Mine.' }),
    expect.stringContaining('There is no skill "b"'),
    expect.stringContaining('Only the user'),
  ])
})

test("a skill is a command unless it opts out or the name is another command's", async () => {
  const { ctx, createAgent } = await createFixture([{ text: 'ok' }])
  await ctx.plugin(Commands)
  const fiber = await ctx.plugin(commands)
  const agent = await createAgent()
  ctx.commands.register({ name: 'help', description: 'Built in', handler: () => ({ kind: 'success' }) })
  ctx.skills.register(createSkill('help'))
  ctx.skills.register(createSkill('quiet', { invocation: { userInvocable: false } }))
  ctx.skills.register(createSkill('ship', { content: 'Ship $ARGUMENTS now.' }))
  const listDescriptions = () => ctx.commands.list(agent).map(({ description }) => description)
  await expect.poll(listDescriptions).toEqual(['Built in', 'About ship'])

  await ctx.commands.execute(agent, '/ship v2 $&')
  await agent.whenIdle()
  expect(listUserTexts(agent).slice(-2)).toEqual([expect.stringContaining('Ship v2 $& now.'), '/ship v2 $&'])
  await fiber.dispose()
  expect(listDescriptions()).toEqual(['Built in'])
})
