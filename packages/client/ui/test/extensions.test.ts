import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

const createToolStep = (name, args) => ({ calls: [{ name, args }] })
const CODE = `// ${'A long line, <b>as text</b>. '.repeat(8)}
${'// More to read.\n'.repeat(60)}return {
  inject: ['commands'],
  apply(ctx) {
    ctx.commands.register({ name: 'ping', description: 'Ping', handler: () => ({ kind: 'success', text: 'Pong!' }) })
  },
}`

async function startApp(steps = []) {
  const testEnvironment = new Machine()
  testEnvironment.env.DSH_PERMISSION_MODE = 'danger-full-access'
  await testEnvironment.play(({ tools }) =>
    tools?.length ? (steps.shift() ?? { text: 'Finished.' }) : { text: 'Title' },
  )
  const { link, url } = await startWeb(testEnvironment)
  const browserPage = await openPage(link)
  const { page } = browserPage
  async function sendMessage(text, preset?) {
    if (preset) {
      await page.getByRole('button', { name: 'Preset:' }).click()
      await page.getByRole('menuitemradio', { name: new RegExp(`^${preset}`) }).click()
    }
    await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text)
    await page.getByRole('button', { name: 'Send', exact: true }).click()
  }
  const waitForText = (text) => page.getByRole('region', { name: 'Conversation' }).getByText(text).waitFor()
  return { ...browserPage, testEnvironment, url, sendMessage, waitForText }
}

browserTest('a plugin is displayed in full, runs after approval, and stops on /cordis stop', async () => {
  const { page, sendMessage, waitForText, runAxe, errors } = await startApp([
    createToolStep('cordis_define', { name: 'ping', description: 'Adds /ping', code: CODE }),
    createToolStep('cordis_run', { name: 'ping' }),
  ])
  await sendMessage('Add a ping command', 'Cordis')
  const card = page.getByRole('group', { name: /cordis_run/ })
  await expect.poll(() => card.locator('pre').textContent()).toBe(CODE)
  expect(await card.locator('.pending-buttons button').allInnerTexts()).toEqual(['Allow once', 'Deny'])
  expect(await runAxe()).toEqual([])
  await card.getByRole('button', { name: 'Allow once' }).click()
  await waitForText('Finished.')
  await sendMessage('/ping')
  await waitForText('Pong!')
  await sendMessage('/cordis stop')
  await waitForText('Stopped ping.')
  expect(errors).toEqual([])
})

browserTest('each built-in preset is selectable and provides its tools', async () => {
  const { page, testEnvironment, url, sendMessage, waitForText } = await startApp()
  const toolLists = []
  for (const preset of ['Standard', 'Minimal', 'Code', 'Cordis']) {
    await page.goto(url)
    await sendMessage('Hello', preset)
    await waitForText('Finished.')
    const names = testEnvironment.model.requests
      .findLast(({ tools }) => tools?.length)
      .tools.map((tool) => tool.function.name)
    toolLists.push(['cordis_run', 'read', 'run_code', 'write'].filter((name) => names.includes(name)).join())
  }
  expect(toolLists).toEqual(['read,write', 'read', 'run_code', 'cordis_run,read,write'])
})
