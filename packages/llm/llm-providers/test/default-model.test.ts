import { Machine, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { startMockServer } from './setup.ts'

const OPENROUTER_KEY = 'OPENROUTER_API_KEY=key-of-openrouter\n'

/** Creates an environment without a DeepSeek key, in which both providers are mock servers. */
async function createEnvironment(homeFiles, workspaceFiles = {}) {
  const testEnvironment = new Machine(workspaceFiles)
  const deepseek = await testEnvironment.play()
  const openrouter = await startMockServer('openrouter')
  Object.assign(testEnvironment.env, { DEEPSEEK_API_KEY: '', OPENROUTER_BASE_URL: openrouter.url })
  writeFiles(testEnvironment.dshHome, homeFiles)
  return { testEnvironment, deepseek, openrouter }
}

test("the default model follows the user's key, with one notice, despite a workspace's DeepSeek key", async () => {
  const workspaceFiles = { '.env': 'DEEPSEEK_API_KEY=key-of-workspace\n' }
  const { testEnvironment, deepseek } = await createEnvironment({ '.env': OPENROUTER_KEY }, workspaceFiles)
  const { stdout, stderr } = await testEnvironment.headless('Hi')
  expect([stdout, stderr.match(/Using openrouter\//g).length, deepseek.requests]).toEqual(['done\n', 1, []])
})

test('DeepSeek stays the default if the user has its key', async () => {
  const { testEnvironment, openrouter } = await createEnvironment({
    '.env': `${OPENROUTER_KEY}DEEPSEEK_API_KEY=key-of-deepseek\n`,
  })
  expect([(await testEnvironment.headless('Hi')).stdout, openrouter.requests]).toEqual(['done\n', []])
})

const SELECTION = '{ provider: deepseek-official, model: deepseek-flash }'
test.each([
  ['the settings select DeepSeek', { 'settings.yaml': `agent-default-model: ${SELECTION}` }, {}, []],
  ['a patch selects DeepSeek', { 'cordis.patch.yml': `- { id: agent-default-model, config: ${SELECTION} }` }, {}, []],
  ['--model names a DeepSeek model', {}, {}, ['--model', 'deepseek-v4-pro']],
  ["its key is only in the workspace's .env", { '.env': '' }, { '.env': OPENROUTER_KEY }, []],
])('another provider is not used if %s', async (_, homeFiles, workspaceFiles, flags) => {
  const { testEnvironment, openrouter } = await createEnvironment(
    { '.env': OPENROUTER_KEY, ...homeFiles },
    workspaceFiles,
  )
  const { stderr } = await testEnvironment.headless(...flags, 'Hi')
  expect([stderr, openrouter.requests]).toEqual([expect.stringContaining('no DeepSeek API key'), []])
})

test("a gateway's model id that starts with the id of a provider without a key stays with the gateway", async () => {
  const settings = 'providers: { openrouter: { models: [{ id: minimax/m }] } }'
  const { testEnvironment, openrouter } = await createEnvironment({ '.env': OPENROUTER_KEY, 'settings.yaml': settings })
  await testEnvironment.headless('--model', 'minimax/m', 'Hi')
  expect(openrouter.requests[0].model).toBe('minimax/m')
})

test('dsh models lists the matching models of providers with a key, or of all providers with --all', async () => {
  const { testEnvironment } = await createEnvironment({ '.env': OPENROUTER_KEY })
  const listProviders = async (...flags) => {
    const { stdout } = await testEnvironment.dsh(['models', 'Claude', 'opus', '--json', ...flags])
    return [...new Set(JSON.parse(stdout).map(({ provider }) => provider))]
  }
  expect([await listProviders(), await listProviders('--all')]).toEqual([['openrouter'], ['anthropic', 'openrouter']])
})
