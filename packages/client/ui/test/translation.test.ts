import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

/** Opens the app in Chinese. Requests without tools generate the title, and do not consume `steps`. */
async function openChinesePage(testEnvironment, steps) {
  await testEnvironment.play((request) => (request.tools?.length ? steps.shift() : { text: 'Title' }))
  const { page } = await openPage((await startWeb(testEnvironment)).link, { locale: 'zh-CN' })
  async function sendMessage(text) {
    await page.getByLabel('消息', { exact: true }).fill(text)
    await page.keyboard.press('Enter')
  }
  return { page, sendMessage }
}

browserTest('an approval reason is displayed in Chinese', async () => {
  const testEnvironment = new Machine()
  const directory = join(testEnvironment.root, 'outside')
  mkdirSync(directory)
  const args = { command: 'true', writable_dir: directory, justification: 'Save a report' }
  const { page, sendMessage } = await openChinesePage(testEnvironment, [{ calls: [{ name: 'bash', args }] }])
  await sendMessage('Start')
  expect(await page.locator('.pending-reason').textContent()).toBe(`请求 ${directory} 的写入权限。 理由：Save a report`)
})

browserTest('a turn failure is displayed in Chinese', async () => {
  const { page, sendMessage } = await openChinesePage(new Machine(), [
    { status: 401, json: { error: { message: 'Invalid key' } } },
  ])
  await sendMessage('Start')
  expect(await page.locator('.chat-detail').textContent()).toMatch(/返回状态码 401：Invalid key$/)
})

browserTest('a remote call failure is displayed in Chinese', async () => {
  const { page, sendMessage } = await openChinesePage(new Machine(), [])
  const file = { name: 'data.bin', mimeType: 'application/octet-stream', buffer: Buffer.from([0, 1]) }
  await page.locator('input[type=file]').setInputFiles(file)
  await page.getByText('data.bin').waitFor()
  await sendMessage('Start')
  expect(await page.getByRole('alert').filter({ hasText: 'data.bin' }).textContent()).toContain('既不是图片')
})
