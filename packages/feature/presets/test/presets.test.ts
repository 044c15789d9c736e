import { ask, startHarness, createTempDirectory, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { Loader } from '../../../boot/boot/src/loader.ts'
import { mountSessionPreset } from '../src/index.ts'
import * as local from '../src/local.ts'

const modules = {
  '@dsh/presets/persona': () => import('../src/persona.ts'),
  '@dsh/presets/restrict-tools': () => import('../src/restrict-tools.ts'),
}
const createPersonaRow = (text) => `- id: persona\n  name: '@dsh/presets/persona'\n  config:\n    text: ${text}\n`
const PROVIDER = { 'own/notes.mjs': `export const apply = (ctx) => void ctx.provide('notes', {})` }

async function createFixture(files) {
  const { ctx, model } = await startHarness()
  const root = createTempDirectory(files)
  ctx.provide('loader', new Loader(ctx, { modules, home: root, profileDir: root }))
  await ctx.plugin(local, { root })
  for (const name of ['read', 'write']) {
    ctx.tools.register({
      name,
      description: '',
      parameters: {},
      execute() {},
      output: { schema: {}, render: () => [] },
    })
  }
  const createPresetAgent = (agentPreset) => ctx.agents.create({ meta: { agentPreset }, setup: mountSessionPreset })
  const captureRequest = async ({ agent }) => (await ask(agent), model.requests.at(-1))
  return { ctx, root, createPresetAgent, captureRequest }
}

test('presets are listed in order, invalid ones with their error', async () => {
  const { ctx, root } = await createFixture({
    'a/agent.cordis.yml': '- id: x\n  nmae: y\n',
    'b/agent.cordis.yml': '',
    'b/preset.yml': '\uFEFFname: Bee\r\ndescription: Busy\r\norder: -1\r\n',
    'c/preset.yml': '',
    'My Own/agent.cordis.yml': '',
    'README.md': '',
  })
  expect(await ctx.agentPresets.list()).toMatchObject([
    { id: 'standard' },
    { id: 'minimal' },
    { id: 'code' },
    { id: 'cordis' },
    { id: 'b', name: 'Bee', description: 'Busy' },
    { id: 'My Own', problem: expect.stringContaining('lower-case') },
    { id: 'a', problem: expect.stringContaining(`${root}/a/agent.cordis.yml:2: row "x": unknown field "nmae"`) },
    { id: 'c', problem: expect.stringContaining('no such file') },
  ])
  expect(await ctx.agentPresets.resolve()).toMatchObject({ id: 'standard' })
  await expect(ctx.agentPresets.resolve('minmal')).rejects.toThrow('Did you mean "minimal"?')
  await expect(ctx.agentPresets.resolve('b/../b')).rejects.toMatchObject({ code: 'UNKNOWN_PRESET' })
})

test('a preset applies only to its agent, and an edit only to later agents', async () => {
  const deny = `- id: tools\n  name: '@dsh/presets/restrict-tools'\n  config: { deny: [write] }\n`
  const { root, createPresetAgent, captureRequest } = await createFixture({
    'own/agent.cordis.yml': createPersonaRow(`!!js "'Be ' + 'kind.'"`) + deny,
  })
  const [first, plain] = await Promise.all([createPresetAgent('own'), createPresetAgent()])
  writeFiles(root, { 'own/agent.cordis.yml': `${createPersonaRow('Be brief.')}    complete: true\n` })
  expect((await captureRequest(await createPresetAgent('own'))).system).toBe('Be brief.')
  expect(await captureRequest(first)).toMatchObject({
    system: expect.stringMatching(/^You are dsh.*Be kind\.$/s),
    tools: [{ name: 'read' }],
  })
  expect(await captureRequest(plain)).toMatchObject({ system: expect.stringContaining('senior'), tools: { length: 2 } })
})

test('each agent has an isolated service, and its rows are disposed with it', async () => {
  const group = '- id: group\n  group: true\n  isolate: { notes: true }\n  config: [{ id: notes, name: ./notes.mjs }]\n'
  const { ctx, createPresetAgent } = await createFixture({ ...PROVIDER, 'own/agent.cordis.yml': group })
  const size = ctx.registry.size
  const handles = await Promise.all([createPresetAgent('own'), createPresetAgent('own')])
  expect(ctx.get('notes')).toBeUndefined()
  for (const { dispose } of handles) await dispose()
  expect(ctx.registry.size).toBe(size)
})

test('a plugin can create an agent with a preset while it starts', async () => {
  const { ctx, createPresetAgent } = await createFixture({ 'own/agent.cordis.yml': createPersonaRow('Hi') })
  await ctx.plugin(async () => {
    await createPresetAgent('own')
  })
  expect(ctx.agents.list()).toHaveLength(1)
})

test.each([
  ['- id: x\n name: y\n', /:2: invalid YAML/],
  ['- id: x\n  name: ./gone.mjs\n', /:2: row "x": cannot find/],
  [createPersonaRow('[1]'), /:4: row "persona": config.text/],
  [`${createPersonaRow('Hi')}  inject: [nothing]\n`, /:5: .*"nothing"/],
  [`- id: x\n  name: '@dsh/presets/restrict-tools'\n  config: { deny: [wirte] }\n`, /:3: .*no tool "wirte"/],
  ['- id: x\n  name: ./notes.mjs\n', /:1: .*isolate/s],
])('an invalid preset fails agent creation with its line number: %j', async (rows, message) => {
  const { ctx, createPresetAgent } = await createFixture({ ...PROVIDER, 'own/agent.cordis.yml': rows })
  await expect(createPresetAgent('own')).rejects.toMatchObject({
    code: 'BROKEN_PRESET',
    message: expect.stringMatching(message),
  })
  expect([ctx.agents.list(), ctx.get('notes')]).toEqual([[], undefined])
})

test('without the service, only a standard session starts', async () => {
  const { createAgent } = await startHarness()
  await createAgent({ setup: mountSessionPreset })
  await expect(createAgent({ meta: { agentPreset: 'minimal' }, setup: mountSessionPreset })).rejects.toThrow('is off')
})
