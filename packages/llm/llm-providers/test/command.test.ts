import { Machine, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { READ, startMockServer } from './setup.ts'

const createTurnScript = (text) => [
  { reasoning: 'Look first.', calls: [READ] },
  { reasoning: 'Seen.', text },
]

test('a session switches between providers and sends each key only to its endpoint', async () => {
  const testEnvironment = new Machine({ a: 'the text of a' })
  const deepseek = await testEnvironment.play([...createTurnScript('one'), ...createTurnScript('five')], {
    apiKey: testEnvironment.env.DEEPSEEK_API_KEY,
  })
  const anthropic = await startMockServer('anthropic', [...createTurnScript('two'), ...createTurnScript('three')], {
    apiKey: 'key-of-anthropic',
  })
  const gemini = await startMockServer('gemini', createTurnScript('four'), { apiKey: 'key-of-gemini' })
  Object.assign(testEnvironment.env, {
    ANTHROPIC_BASE_URL: anthropic.url,
    ANTHROPIC_API_KEY: 'key-of-anthropic',
    GEMINI_BASE_URL: gemini.url,
  })
  writeFiles(testEnvironment.dshHome, { '.env': 'GEMINI_API_KEY=key-of-gemini\n' })

  const answers = [(await testEnvironment.headless('Read a.')).stdout]
  for (const model of ['anthropic/claude-opus-4-7', undefined, 'gemini/pro', 'deepseek-official/deepseek-flash']) {
    const { stdout, stderr } = await testEnvironment.headless(
      '--continue',
      ...(model ? ['--model', model] : []),
      'Again.',
    )
    answers.push(stdout || stderr)
  }
  expect(answers.join('')).toBe('one\ntwo\nthree\nfour\nfive\n')
  expect([deepseek, anthropic, gemini].flatMap(({ rejections }) => rejections)).toEqual([])
  expect(anthropic.requests[3].raw.match(/"signature"/g)).toHaveLength(3)
  expect(testEnvironment.results).toEqual(Array(5).fill(expect.stringContaining('the text of a')))
})

test('settings select the default model, and an invalid selection sends no request', async () => {
  const testEnvironment = new Machine()
  const deepseek = await testEnvironment.play()
  const localServer = await startMockServer('local')
  const formatSettings = (field) =>
    `providers:\n  box:\n    baseURL: ${localServer.url}\nagent-default-model:\n  ${field}: box\n  model: qwen\n`
  writeFiles(testEnvironment.dshHome, { 'settings.yaml': formatSettings('provider') })
  expect(await testEnvironment.headless('Hi')).toMatchObject({ code: 0, stdout: 'done\n' })

  writeFiles(testEnvironment.dshHome, { 'settings.yaml': formatSettings('provder') })
  const { code, stderr } = await testEnvironment.headless('Hi')
  expect([code !== 0, stderr]).toEqual([true, expect.stringMatching(/^dsh: \S+settings\.yaml:5.*provder/)])
  expect([localServer.requests.map(({ model }) => model), deepseek.requests]).toEqual([['qwen'], []])
})

test('the error for a stopped local server names its host', async () => {
  const testEnvironment = new Machine()
  const stopped = await startMockServer('local')
  await stopped.close()
  testEnvironment.env.OLLAMA_BASE_URL = stopped.url
  const { code, stderr } = await testEnvironment.headless('--model', 'ollama/qwen', 'Hi')
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining(`Nothing is listening at ${new URL(stopped.url).host}. Start Ollama`),
  ])
})
