import { browserTest, Machine } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSession } from './tab-page.ts'

const SOURCE = Array.from({ length: 60 }, (_, index) => `const line${index + 1} = true\n`).join('')
const createReadCall = (file_path) => ({ name: 'read', args: { file_path } })
const createEditCall = (file_path, old_string, new_string) => ({
  name: 'edit',
  args: { file_path, old_string, new_string },
})

browserTest('the changes tab displays the net diff of a session, with API keys redacted', async () => {
  const testEnvironment = new Machine({ 'src/flags.ts': SOURCE })
  const key = testEnvironment.env.DEEPSEEK_API_KEY!
  testEnvironment.write({ 'config.ini': `key=${key}\nport=80\n` })
  const replies = [
    { text: 'Hello.' },
    { calls: [createReadCall('src/flags.ts'), createReadCall('config.ini')] },
    {
      calls: [
        createEditCall('src/flags.ts', 'line20 = true', 'line20 = draft'),
        createEditCall('config.ini', 'port=80', 'port=81'),
      ],
    },
    {
      calls: [
        createEditCall('src/flags.ts', 'draft', 'false'),
        createEditCall('src/flags.ts', 'line50 = true', 'line50 = 50'),
      ],
    },
    { calls: [{ name: 'bash', args: { command: 'echo "<img src=x>" > notes.md' } }] },
  ]
  // A request without tools generates the title.
  await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Flags' }))
  const { id, callRemote, sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Hello.')
  const { page, errors, runAxe } = await openTab('Changes')
  await page.getByText('No changes yet').waitFor()

  await sendMessage('Change the flags.')
  await page.getByRole('button', { name: /notes\.md\s*Created/ }).waitFor()
  await page.getByRole('button', { name: /flags\.ts\s*Changed\s*Lines added: 2\. Lines removed: 2/ }).waitFor()
  for (const text of ['line20 = false', '<img src=x>', /key=\[redacted:\w{8}\]/]) await page.getByText(text).waitFor()
  expect(await page.getByRole('tabpanel').innerText()).not.toContain('draft')
  expect(await callRemote('sessions/export', { id, format: 'jsonl' })).not.toContain(key)

  testEnvironment.write({ 'src/flags.ts': 'rewritten by hand\n' })
  await page.getByRole('button', { name: 'Refresh the diff' }).click()
  await page.getByText('also changed outside this session').waitFor()
  expect(await page.getByText('rewritten by hand').count()).toBe(0)
  expect(await runAxe()).toEqual([])
  await page.getByRole('button', { name: 'Collapse all' }).click()
  expect(await page.getByText('line20').count()).toBe(0)
  expect(errors).toEqual([])
})
