import { join } from 'node:path'
import { browserTest, Machine, openPage, startModelServer, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

const KEY = 'sk-right-0123456789abcdef'
const INVALID_KEY = 'sk-wrong-0123456789abcdef'

function createKeylessEnvironment() {
  const testEnvironment = new Machine()
  delete testEnvironment.env.DEEPSEEK_API_KEY
  return testEnvironment
}

browserTest('onboarding rejects an invalid key, and stores a valid key with the default model', async () => {
  const testEnvironment = createKeylessEnvironment()
  const model = await testEnvironment.play([{ text: 'OK' }], { apiKey: KEY })
  const { page, errors, runAxe } = await openPage((await startWeb(testEnvironment)).link)
  const bodies = []
  page.on('response', (response) => bodies.push(response.text().catch(() => '')))
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => bodies.push(String(payload))))
  await page.reload()
  const form = page.getByRole('region', { name: 'Connect a model' })
  const credentialsPath = join(testEnvironment.dshHome, '.credentials.yaml')

  await form.getByLabel('Model').selectOption('deepseek-v4-pro')
  await form.getByLabel('API key').fill(INVALID_KEY)
  await form.getByRole('button', { name: 'Test and use' }).click()
  await form.getByText('The API key was rejected').waitFor()
  expect(testEnvironment.read(credentialsPath)).not.toContain(INVALID_KEY)
  expect(await runAxe()).toEqual([])

  await form.getByLabel('API key').fill(KEY)
  await page.keyboard.press('Enter')
  await form.waitFor({ state: 'detached' })
  expect(testEnvironment.read(credentialsPath)).toContain(KEY)
  expect(testEnvironment.read(join(testEnvironment.dshHome, 'settings.yaml'))).toContain('model: deepseek-v4-pro')
  expect(model.requests).toMatchObject([{ model: 'deepseek-v4-pro', max_tokens: 16 }])

  const received = (await Promise.all(bodies)).join()
  expect(received).toContain('DEEPSEEK_API_KEY')
  expect(received).not.toContain('0123456789abcdef')
  expect(errors).toEqual([])
})

browserTest("another provider's key skips onboarding, and the picker finds one of its models", async () => {
  const testEnvironment = createKeylessEnvironment()
  const model = await testEnvironment.play([], { dialect: 'openrouter' })
  Object.assign(testEnvironment.env, { OPENROUTER_API_KEY: KEY, OPENROUTER_BASE_URL: model.url })
  const { page, errors } = await openPage((await startWeb(testEnvironment)).link)
  await page.getByRole('button', { name: /DeepSeek Flash Latest/ }).click()
  await page.keyboard.type('claude-opus-5.6')
  await page.getByRole('option', { name: /Claude Opus 5.6/ }).waitFor()
  expect(await page.getByRole('region', { name: 'Connect a model' }).count()).toBe(0)
  expect(errors).toEqual([])
})

browserTest('the example runs without a key, and the next session still prompts for one', async () => {
  const testEnvironment = createKeylessEnvironment()
  const { page, errors } = await openPage((await startWeb(testEnvironment)).link)
  await page.getByText('The replies are scripted').waitFor()
  await page.getByRole('button', { name: 'Watch the example' }).click()
  await page.waitForURL('**/s/*')
  await page.getByText('Both tests now pass.').first().waitFor()
  expect(testEnvironment.read('dsh-example/median.mjs')).toContain('a - b')

  await page.goBack()
  await page.getByRole('region', { name: 'Connect a model' }).waitFor()
  expect(errors).toEqual([])
})

browserTest('onboarding connects to a local server without a key', async () => {
  const testEnvironment = createKeylessEnvironment()
  const model = await testEnvironment.play(() => ({ text: 'Served locally.' }), { dialect: 'local' })
  testEnvironment.env.OLLAMA_BASE_URL = model.url
  const stopped = await startModelServer()
  await stopped.close()
  testEnvironment.env.VLLM_BASE_URL = stopped.url
  const { page, errors } = await openPage((await startWeb(testEnvironment)).link)
  const form = page.getByRole('region', { name: 'Connect a model' })
  async function connectProvider(provider) {
    await form.getByLabel('Provider').selectOption(provider)
    await form.getByLabel('Model').fill('qwen3:8b')
    await page.keyboard.press('Enter')
  }
  await connectProvider('vllm')
  await form.getByText('The server is not running').waitFor()
  await connectProvider('ollama')
  await form.waitFor({ state: 'detached' })
  await page.getByRole('button', { name: 'Model: qwen3:8b' }).waitFor()
  await page.getByLabel('Message', { exact: true }).fill('Hello')
  await page.keyboard.press('Enter')
  await page.getByRole('article', { name: 'Agent' }).getByText('Served locally.').waitFor()
  expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set(['qwen3:8b']))
  expect(errors).toEqual([])
})
